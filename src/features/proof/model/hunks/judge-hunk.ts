import type { HunkResult } from '../../schema/hunk';
import type { TestRun } from '../../schema/test-run';
import { hasPassed } from '../compare-runs';
import { isFailed, whyUnusable } from '../match-tests';

const BROKEN_CODE =
  /\b(Syntax|Reference|Name|UnboundLocal|Import|Indentation)Error\b|\berror TS\d|\[build failed\]|could not compile|COMPILATION ERROR/;

/**
 * Compares a run that failed without a hunk to the same run with it. Returns undefined if the command shows nothing on
 * either tree. A failure to compile or load is `unknown`, since it would happen whatever the tests assert.
 */
export function judgeHunk(without: TestRun, whole: TestRun): HunkResult['outcome'] | undefined {
  const failedAnyway = new Set(whole.tests.filter(isFailed).map(({ name }) => name));
  if (!hasPassed(whole) && (whyUnusable(whole) !== undefined || failedAnyway.size === 0)) return undefined;
  if (BROKEN_CODE.test(without.output) && !BROKEN_CODE.test(whole.output)) return 'unknown';
  const known = new Set(whole.tests.map(({ name }) => name));
  const failed = without.tests.filter((test) => isFailed(test) && !failedAnyway.has(test.name));
  // A file that fails to load is reported under a name that no test has.
  if (failed.some(({ name }) => known.has(name)) || known.size === 0) return 'pinned';
  if (without.problem?.kind === 'timed_out') return 'pinned';
  return failed.length === 0 && failedAnyway.size > 0 && whyUnusable(without) === undefined ? 'unpinned' : 'unknown';
}
