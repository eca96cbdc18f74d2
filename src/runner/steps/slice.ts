import type { News } from '../../agent/loop';
import { compactionStart } from '../../domain/context/compaction';
import { DEVELOPMENT_TOPIC } from '../../domain/context/state';
import { careOf } from '../../domain/due-steps';
import { openDoubts } from '../../domain/findings';
import { featureById, openSlice, type Slice, sure } from '../../domain/mission';
import { outsideAgent } from '../../domain/outside/agents';
import { outsideBrief } from '../../roles/outside-brief';
import { describeDoubts, sliceBrief } from '../../roles/slice-brief';
import { outputOf } from '../../store/evidence-files';
import { talkToDevelopment } from '../development';
import { noticeHabits } from '../habits';
import { workOutside } from '../outside/work';
import { pitfallNews } from '../pitfalls/pitfall-news';
import { closeConversation } from '../role-turn';
import type { Run } from '../run';
import { tidySnapshots } from '../slice-end';

/** Development works on one feature until it hands off, or until its context needs care. */
export async function slice(run: Run, featureId: string, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { mission } = session;
  const feature = featureById(mission, featureId);
  const open = openSlice(mission) ?? (await begin(run, featureId));
  const [talk, brief] = outsideAgent(mission) ? [workOutside, outsideBrief] : [talkToDevelopment, sliceBrief];
  const ending = await talk(
    run,
    {
      briefs: [{ key: open.id, text: () => brief(mission, feature, (id) => outputOf(session.store, id)) }],
      lateNews: () => [...pitfallNews(run, open), ...doubtsFor(run)],
      givesWay: () => careOf(mission) !== undefined,
    },
    signal,
  );
  const compaction = ending.kind === 'full' && compactionStart(mission, 'full');
  if (compaction) session.record(compaction);
  if (ending.kind === 'stuck') closeConversation(run, DEVELOPMENT_TOPIC, ending);
  if (open.handoff) await noticeHabits(session, { ...open, handoff: open.handoff });
}

/** Findings reach Development between its steps, once each. */
function doubtsFor({ session }: Run): News[] {
  const unheard = openDoubts(session.mission).filter(({ state }) => state === 'new');
  const ids = unheard.map(({ id }) => id);
  const onTold = (): void => session.record({ type: 'findings_sent', ids });
  return ids.length > 0 ? [{ key: ids.join(), text: () => describeDoubts(unheard), onTold }] : [];
}

async function begin({ session }: Run, feature: string): Promise<Slice> {
  const { mission, workspace } = session;
  const snapshot = await workspace.snapshot();
  session.record({ type: 'slice_started', id: `S${mission.slices.length + 1}`, feature, snapshot });
  await tidySnapshots(session);
  return sure(openSlice(mission), 'open slice');
}
