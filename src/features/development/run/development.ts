import type { Ending, News } from '../../../engine/agent/loop';
import { DEVELOPMENT_TOPIC } from '../../context/schema/state';
import { recap } from '../../context/run/recap';
import { DEVELOPMENT } from './roles';
import { routedSpec } from '../../../addons/threads/run/thread-briefs';
import { outputOf } from '../../../platform/store/evidence-files';
import { deskFor } from '../../../engine/open-tool-context';
import { shellDesk } from '../../scope/run/agent-command';
import { fencedFiles } from '../../scope/run/fenced-file';
import { handoffDesk } from './handoff';
import { delegateDesk } from '../../supervision/run/delegates';
import { talk, type Turn } from '../../../engine/role-turn';
import type { Run } from '../../../engine/step-context';

export type Part = Pick<Turn<unknown>, 'lateNews' | 'givesWay' | 'interlude'> & { briefs: News[] };

/** One turn in Development's conversation. A new conversation opens with where the mission stands. */
export function talkToDevelopment(run: Run, part: Part, signal: AbortSignal): Promise<Ending> {
  const { session } = run;
  const desk = {
    ...deskFor(run, 'development'),
    ...fencedFiles(session, signal),
    ...shellDesk(run, 'development'),
    ...delegateDesk(run, 'development'),
    ...handoffDesk(run),
  };
  const opening = recap(session.mission, (id) => outputOf(session.store, id));
  return talk(
    run,
    {
      ...part,
      spec: routedSpec(session.mission, DEVELOPMENT),
      topic: DEVELOPMENT_TOPIC,
      desk,
      briefs: [...opening, ...part.briefs],
    },
    signal,
  );
}
