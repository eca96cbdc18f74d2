import type { StepContext } from '../../../engine/step-context';
import { consult } from './consult';
import { courseDigest } from './recovery-brief';
import { PATROL } from './subagents';
import type { JudgeContext } from './tools/judge';

/** Master's model judges Development's course from a short digest, beside the work. */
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
    { spec: PATROL, role: 'master', topic, context: toolContext, brief: courseDigest(mission), effort: 'low' },
    signal,
  );
  session.record({ type: 'course_judged', cause, verdict: 'unknown', text: '', ...judgement });
}
