import * as z from 'zod';
import type { Assertion } from '../../../core/plan';
import type { Problem } from '../../../lib/source-file';

/** What a host asks the CLI to read: a mission's plan or, with none named, the project's own files. */
export const ReadingRequest = z.object({
  mission: z.string().optional(),
  /** Texts that stand in for the files on the disk, by their paths from the folder that has `.agent/`. */
  typed: z.record(z.string(), z.string()),
});
export type ReadingRequest = z.infer<typeof ReadingRequest>;

export interface Reading {
  problems: Problem[];
  assertions: (Assertion & { line: number })[];
}

export interface PlanDocument {
  /** The folder that has `.agent/`. */
  root: string;
  /** From `root`, with forward slashes. */
  path: string;
  mission?: string;
}

const OURS =
  /^(.*[\\/])(\.agent[\\/](?:(?:services|config)\.yaml|missions[\\/]([^\\/]+)[\\/](?:GOAL\.md|validation-contract\.md|features\.json)))$/s;

/** Undefined for any file that Longhaul does not read a plan or settings from. */
export function planDocumentAt(file: string): PlanDocument | undefined {
  const [, root, path, mission] = OURS.exec(file) ?? [];
  return root && path ? { root, path: path.replaceAll('\\', '/'), mission } : undefined;
}

/** A verdict is about the words that were approved, and says nothing of others under the same id. */
export function isSameAssertion(a: Assertion, b: Assertion): boolean {
  return (['title', 'description', 'surface', 'kind', 'tool', 'evidence', 'check'] as const).every(
    (key) => a[key] === b[key],
  );
}
