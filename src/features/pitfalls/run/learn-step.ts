import { assertDefined, sliceById } from '../../../core/mission';
import { share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { messageOf } from '../../../lib/user-error';
import { outputOf } from '../../../platform/store/evidence-files';
import { consult } from '../../supervision/run/consult';
import { diffForReview, missionChanges } from '../../validation/run/work';
import type { Lesson } from '../schema/state';
import { dropExample, keepExample } from './example';
import { relevantPitfalls } from './known-pitfalls';
import { LESSON, lessonBrief, type LessonContext } from './lesson';

/** Bounds how long the runner of a finished mission stays alive for its last lesson. */
const DEADLINE_MS = 120_000;

/** Asks Master to record a pitfall from a failure that was overcome. Any error only skips the lesson. */
export async function learn(context: StepContext, id: string, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const lesson = assertDefined(
    session.mission.pitfalls.lessons.find((each) => each.id === id),
    `lesson ${id}`,
  );
  const toolContext: LessonContext = { learn: (learnt) => session.record({ type: 'lesson_learnt', id, ...learnt }) };
  const deadline = AbortSignal.timeout(DEADLINE_MS);
  let why: string;
  try {
    await keepExample(session, lesson);
    const brief = await briefOf(session, lesson);
    const answer = await consult(
      context,
      { spec: LESSON, context: toolContext, role: 'master', topic: `lesson:${id}`, brief, effort: 'low' },
      AbortSignal.any([signal, deadline]),
    );
    why = 'failure' in answer ? answer.failure : 'Master found none';
  } catch (error) {
    signal.throwIfAborted();
    why = deadline.aborted ? 'it took too long' : messageOf(error);
  }
  if (!lesson.isDue) return;
  session.record({ type: 'lesson_skipped', id, why });
  dropExample(session, lesson);
}

async function briefOf(session: Session, lesson: Lesson): Promise<string> {
  const { mission, store } = session;
  const { slice, runs, trees } = lesson;
  const { before, handoff, touched } = sliceById(mission, slice);
  const diffOf = async (from: string, to: string): Promise<string> => {
    const paths = (await missionChanges(session, to, from)).map(({ path }) => path);
    return diffForReview(session, { from, to, paths }, share(mission, 0.25));
  };
  const ofSlice = (): Promise<string> => diffOf(before, assertDefined(handoff, 'handoff').after);
  const diff = await (trees ? diffOf(trees.mistake, trees.fix).catch(ofSlice) : ofSlice());
  const output = runs[0] ? outputOf(store, runs[0].id) : '';
  const query = { text: output.slice(-2000), paths: [...touched], commands: runs.map(({ command }) => command) };
  return lessonBrief(mission, lesson, { output, diff, known: relevantPitfalls(session, query) });
}
