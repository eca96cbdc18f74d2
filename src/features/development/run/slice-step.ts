import { dueMaintenance } from '../../../app/due-steps';
import { doubtsToSend } from '../../../core/findings';
import { assertDefined, featureById, openSlice, type Slice } from '../../../core/mission';
import { overlappedValidation } from '../../../core/queue';
import type { PendingMessage } from '../../../engine/agent/agent';
import { closeConversation } from '../../../engine/role-turn';
import type { StepContext } from '../../../engine/step-context';
import { outputOf } from '../../../platform/store/evidence-files';
import { compactionStart } from '../../context/model/due';
import { DEVELOPMENT_TOPIC } from '../../context/schema/state';
import { pitfallMessages } from '../../pitfalls/run/pitfall-messages';
import { pruneSnapshots } from '../../scope/run/snapshots/slice-end';
import { noticeHabits } from '../../supervision/run/habits';
import { inTurn } from '../../validation/run/checkout-turns';
import { installInWorkTree } from '../../validation/run/run-check';
import { talkToDevelopment } from './development';
import { missingToolMessages } from './missing-tools';
import { describeNewFindings, sliceBrief } from './slice-brief';

/** Lets Development work on one feature until it hands off, or until a compaction or a recovery interrupts it. */
export async function slice(context: StepContext, featureId: string, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission } = session;
  const feature = featureById(mission, featureId);
  // A branch that was brought in may need other packages. If the install fails, Development will meet that itself.
  if (mission.threads.isInstallDue && !openSlice(mission)) await installInWorkTree(context, signal);
  const open = openSlice(mission) ?? (await begin(context, featureId, signal));
  const ending = await talkToDevelopment(
    context,
    {
      briefs: [{ key: open.id, text: () => sliceBrief(mission, feature, (id) => outputOf(session.store, id)) }],
      lateMessages: () => [
        ...pitfallMessages(context, open),
        ...missingToolMessages(mission, open.commands, (id) => outputOf(session.store, id)),
        ...newFindingMessages(context),
      ],
      shouldYield: () => dueMaintenance(mission) !== undefined,
    },
    signal,
  );
  const compaction = ending.kind === 'full' && compactionStart(mission, 'full');
  if (compaction) session.record(compaction);
  if (ending.kind === 'stuck') closeConversation(context, DEVELOPMENT_TOPIC, ending);
  if (open.handoff) await noticeHabits(session, { ...open, handoff: open.handoff });
}

/** Returns a message with the review findings that Development has not been sent yet. */
function newFindingMessages({ session }: StepContext): PendingMessage[] {
  const unsent = doubtsToSend(session.mission);
  const ids = unsent.map(({ id }) => id);
  const onTold = (): void => session.record({ type: 'findings_sent', ids });
  return ids.length > 0 ? [{ key: ids.join(), text: () => describeNewFindings(unsent), onTold }] : [];
}

async function begin({ session }: StepContext, feature: string, signal: AbortSignal): Promise<Slice> {
  const { mission, workspace } = session;
  const snapshot = await workspace.snapshot();
  // A validation may have failed meanwhile, and its fix comes first.
  signal.throwIfAborted();
  session.record({ type: 'slice_started', id: `S${mission.slices.length + 1}`, feature, snapshot });
  // Pruning would remove the trees of a hunk or a milestone that is being tried. A later slice prunes instead.
  if (!overlappedValidation(mission)) await inTurn(session, () => pruneSnapshots(session));
  return assertDefined(openSlice(mission), 'open slice');
}
