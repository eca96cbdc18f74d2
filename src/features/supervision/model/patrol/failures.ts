import { describeEnding, type Evidence, succeeded } from '../../../../core/evidence';
import { oneLine } from '../../../../lib/text';
import { judgeCommand } from '../../../scope/model/shell/policy';
import type { Stall } from '../../schema/patrol/events';
import type { Failing, Watch } from '../../schema/patrol/state';

/** How often one command may fail on one tree in a whole mission. */
const MAX_FAILURES = 15;
/** How often a command may fail with the same output although the tree changes. */
const MAX_SAME_OUTPUT_RUNS = 15;

/** Strips the parts of a command that can vary while it does the same thing: comments, timeouts and output handling. */
export function normalizeCommand(command: string): string {
  const normalized = command
    .slice(0, 4000)
    .replace(/(^|\s)#[^\n'"]*$/gm, '')
    .replace(/\btimeout( -\S+)* [\d.]+[smh]? | ?\d?>&\d|\| *(tail|head|tee|cat)\b[^|;&\n]*/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  // Keep the redirection after `echo`, `printf` and `cat`, where the target is the point of the command.
  return /\b(echo|printf|cat)\b/.test(normalized) ? normalized : normalized.replace(/ ?[&\d]?>>? ?\S+$/, '');
}

export function hasFailed(evidence: Evidence): boolean {
  return !succeeded(evidence) || evidence.gist?.looksRed === true;
}

/**
 * Counts a command's failure, and returns a stall if it has failed too often. Failures are counted per tree, so a real
 * change starts a new count, while a change that is undone again does not.
 */
export function countFailure(watch: Watch, evidence: Evidence): Stall | undefined {
  const normalized = normalizeCommand(evidence.command);
  const failing: Failing = watch.failures.get(normalized) ?? {
    trees: new Map(),
    sameOutputRuns: 0,
    tree: '',
    edits: 0,
  };
  watch.failures.set(normalized, failing);
  const outputDigest = evidence.gist?.digest;
  const isEdited = failing.edits !== watch.edits;
  // A tree that differs only in the command's own logs counts as the same tree.
  if (isEdited || !failing.wroteScratch) failing.tree = evidence.snapshot;
  failing.sameOutputRuns = outputDigest === failing.outputDigest ? failing.sameOutputRuns + 1 : 1;
  Object.assign(failing, { outputDigest, edits: watch.edits, wroteScratch: watch.effect === 'scratch' });

  const tally = failing.trees.get(failing.tree) ?? { inAll: 0, inConversation: 0, hasStalled: false };
  failing.trees.set(failing.tree, tally);
  tally.inAll++;
  tally.inConversation++;
  const what = `\`${oneLine(evidence.command, 120)}\` ${describeEnding(evidence)} (${evidence.id})`;
  // After a recovery action the limit is lower, since one run is enough to see the failure.
  if (tally.inConversation >= (tally.hasStalled ? 2 : 3) || tally.inAll >= MAX_FAILURES) {
    watch.recurrence = tally.inAll >= MAX_FAILURES ? 'hopeless' : tally.hasStalled ? 'again' : undefined;
    tally.hasStalled = true;
    return { kind: 'failure', reason: `the same command failed ${tally.inAll} times on the same files: ${what}` };
  }
  if (failing.sameOutputRuns < MAX_SAME_OUTPUT_RUNS) return undefined;
  failing.sameOutputRuns = 0;
  return { kind: 'failure', reason: `its changes have not moved a failure in ${MAX_SAME_OUTPUT_RUNS} runs: ${what}` };
}

/** Whether a command may change something that no snapshot shows, as an install does. */
export function mayChangeEnvironment(command: string): boolean {
  return judgeCommand(command, []).kind !== 'safe';
}
