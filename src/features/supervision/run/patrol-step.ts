import type { StepContext } from '../../../engine/step-context';
import { consult } from './consult';
import { PATROL } from './subagents';
import type { JudgeContext } from './tools/judge';
import { courseSummary } from './work-summaries';

/** Has Master's model judge from a short summary whether Development is on course. Development works meanwhile. */
export async function patrol(
  context: StepContext,
  cause: 'suspicion' | 'interval',
  signal: AbortSignal,
): Promise<void> {
  const { session } = context;
  const { mission } = session;
  let judgement: Parameters<JudgeContext['judge']>[0] | undefined;
  const toolContext: JudgeContext = { judge: (given) => (judgement = given) };
  const topic = `patrol:${mission.conversations.length}`;
  await consult(
    context,
    { spec: PATROL, role: 'master', topic, context: toolContext, brief: courseSummary(mission), effort: 'low' },
    signal,
  );
  session.record({ type: 'course_judged', cause, verdict: 'unknown', text: '', ...judgement });
}
