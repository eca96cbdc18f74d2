import { openSlice, sure } from '../../../core/mission';
import { blockerOf } from '../model/escalation';
import { troubleDigest } from './recovery-brief';
import { outputOf } from '../../../platform/store/evidence-files';
import { askAdvisor } from './advisor';
import { askCommittee } from './committee';
import { replan } from './replan';
import type { Run } from '../../../engine/step-context';
import { closeSlice } from '../../development/run/slice-end';

/** Carries out a rung of the ladder that takes more than a decision. */
export async function recover(run: Run, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { mission } = session;
  const { seq, rung, stall } = sure(mission.recovering, 'rung under way');
  const open = openSlice(mission);
  if (rung === 'blocker' && open) return endSlice(run, 'blocked', blockerOf(mission, 'development', stall));
  const id = `R${seq}`;
  const digest = troubleDigest(mission, stall, (evidence) => outputOf(session.store, evidence));
  if (rung === 'advisor' || rung === 'committee') {
    const counsel = await (rung === 'advisor' ? askAdvisor : askCommittee)(run, id, digest, signal);
    return session.record({ type: 'advice_given', ...counsel });
  }
  const plan = open && (await replan(run, id, open.feature, digest, signal));
  if (plan) {
    await endSlice(run, 'cut', '');
    session.record({ type: 'features_replanned', ...plan });
  }
  session.record({ type: 'advice_given', text: plan?.reason ?? '', models: [] });
}

async function endSlice({ session, jobs }: Run, outcome: 'blocked' | 'cut', summary: string): Promise<void> {
  await jobs.stopAll();
  await closeSlice(session, sure(openSlice(session.mission), 'open slice'), { outcome, summary, failures: [] });
}
