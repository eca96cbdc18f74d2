import { describeEnding, type Evidence, succeeded } from '../../../../core/evidence';
import { oneLine } from '../../../../lib/text';
import { judgeCommand } from '../../../scope/model/shell/policy';
import type { Stall } from '../../schema/patrol/events';
import type { Failing, Watch } from '../../schema/patrol/state';

/** How often one command may fail on one tree in a whole mission. */
const MAX_FAILURES = 15;
/** How often a command may fail in the very same words although the tree changes. */
const MAX_UNMOVED = 15;

/** What a command is, without what can vary while it does the same: comments, limits, and where its output goes. */
export function essenceOf(command: string): string {
  const essence = command
    .slice(0, 4000)
    .replace(/(^|\s)#[^\n'"]*$/gm, '')
    .replace(/\btimeout( -\S+)* [\d.]+[smh]? | ?\d?>&\d|\| *(tail|head|tee|cat)\b[^|;&\n]*/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  // What `echo` and `cat` write to is their whole point.
  return /\b(echo|printf|cat)\b/.test(essence) ? essence : essence.replace(/ ?[&\d]?>>? ?\S+$/, '');
}

export function hasFailed(evidence: Evidence): boolean {
  return !succeeded(evidence) || evidence.gist?.looksRed === true;
}

/** A failure counts against the tree that it ran on, so a real change starts it anew and a change undone does not. */
export function countFailure(watch: Watch, evidence: Evidence): Stall | undefined {
  const essence = essenceOf(evidence.command);
  const failing: Failing = watch.failures.get(essence) ?? { trees: new Map(), unmoved: 0, tree: '', edits: 0 };
  watch.failures.set(essence, failing);
  const gist = evidence.gist?.digest;
  const isEdited = failing.edits !== watch.edits;
  // A command's own logs make no other tree.
  if (isEdited || !failing.wroteJunk) failing.tree = evidence.snapshot;
  failing.unmoved = gist === failing.gist ? failing.unmoved + 1 : 1;
  Object.assign(failing, { gist, edits: watch.edits, wroteJunk: watch.effect === 'junk' });

  const tally = failing.trees.get(failing.tree) ?? { inAll: 0, inConversation: 0, hasStalled: false };
  failing.trees.set(failing.tree, tally);
  tally.inAll++;
  tally.inConversation++;
  const what = `\`${oneLine(evidence.command, 120)}\` ${describeEnding(evidence)} (${evidence.id})`;
  // After a rung, one run to see the failure is enough.
  if (tally.inConversation >= (tally.hasStalled ? 2 : 3) || tally.inAll >= MAX_FAILURES) {
    watch.standing = tally.inAll >= MAX_FAILURES ? 'hopeless' : tally.hasStalled ? 'again' : undefined;
    tally.hasStalled = true;
    return { kind: 'failure', reason: `the same command failed ${tally.inAll} times on the same files: ${what}` };
  }
  if (failing.unmoved < MAX_UNMOVED) return undefined;
  failing.unmoved = 0;
  return { kind: 'failure', reason: `its changes have not moved a failure in ${MAX_UNMOVED} runs: ${what}` };
}

/** Such as an install, which changes what no snapshot shows. */
export function mayChangeSurroundings(command: string): boolean {
  return judgeCommand(command, []).kind !== 'safe';
}
