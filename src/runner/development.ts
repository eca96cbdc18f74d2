import type { Ending, News } from '../agent/loop';
import { DEVELOPMENT_TOPIC } from '../domain/context/state';
import { recap } from '../roles/recap';
import { DEVELOPMENT } from '../roles/roles';
import { routedSpec } from '../roles/thread-briefs';
import { outputOf } from '../store/evidence-files';
import { deskFor } from './desk';
import { shellDesk } from './fence/agent-command';
import { fencedFiles } from './fence/fenced-file';
import { handoffDesk } from './handoff';
import { delegateDesk } from './helpers/delegates';
import { talk, type Turn } from './role-turn';
import type { Run } from './run';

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
