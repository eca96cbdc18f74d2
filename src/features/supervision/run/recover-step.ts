import { assertDefined, openSlice } from '../../../core/mission';
import type { StepContext } from '../../../engine/step-context';
import { outputOf } from '../../../platform/store/evidence-files';
import { jobsOf } from '../../scope/run/shell/jobs';
import { closeSlice } from '../../scope/run/snapshots/slice-end';
import { blockerOf } from '../model/patrol/escalation';
import { askAdvisor, askCommittee } from './advice';
import { replan } from './replan';
import { stallSummary } from './work-summaries';

/** Carries out a recovery action that needs a step of its own: advisor, committee, replanning or giving up. */
export async function recover(context: StepContext, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission } = session;
  const { seq, rung, stall } = assertDefined(mission.patrol.recovering, 'recovery action in progress');
  const open = openSlice(mission);
  if (rung === 'blocker' && open) return endSlice(context, 'blocked', blockerOf(mission, 'development', stall));
  const id = `R${seq}`;
  const digest = stallSummary(mission, stall, (evidence) => outputOf(session.store, evidence));
  if (rung === 'advisor' || rung === 'committee') {
    const advice = await (rung === 'advisor' ? askAdvisor : askCommittee)(context, id, digest, signal);
    return session.record({ type: 'advice_given', ...advice });
  }
  const plan = open && (await replan(context, id, open.feature, digest, signal));
  if (plan) {
    await endSlice(context, 'cut', '');
    session.record({ type: 'features_replanned', ...plan });
  }
  session.record({ type: 'advice_given', text: plan?.reason ?? '', models: [] });
}

async function endSlice({ session }: StepContext, outcome: 'blocked' | 'cut', summary: string): Promise<void> {
  await jobsOf(session).stopAll('development');
  await closeSlice(session, assertDefined(openSlice(session.mission), 'open slice'), {
    outcome,
    summary,
    failures: [],
  });
}
