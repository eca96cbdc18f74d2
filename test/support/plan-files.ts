import assert from 'node:assert/strict';
import { readPlanFiles } from '../../src/features/planning/model/files/plan-files';
import { describeProblem, type SourceFile } from '../../src/lib/source-file';

type Kind = 'goal' | 'contract' | 'features' | 'services';

export function file(name: string, content: string | Uint8Array): SourceFile {
  return { name, bytes: typeof content === 'string' ? new TextEncoder().encode(content) : content };
}

export function read(kind: Kind, content: string | Uint8Array): ReturnType<typeof readPlanFiles> {
  return readPlanFiles({ [kind]: file(kind, content) });
}

/** Reads a file that must have no problem. */
export function readClean(kind: Kind, content: string | Uint8Array): ReturnType<typeof readPlanFiles> {
  const result = read(kind, content);
  assert.deepEqual(result.problems.map(describeProblem), []);
  return result;
}

/** The one problem of a file, as it is shown. */
export function problemOf(kind: Kind, content: string | Uint8Array): string {
  const problems = read(kind, content).problems.map(describeProblem);
  assert.equal(problems.length, 1, problems.join('\n'));
  return problems[0] ?? '';
}
