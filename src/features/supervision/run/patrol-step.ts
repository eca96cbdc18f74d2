import { courseDigest } from './recovery-brief';
import { PATROL } from './subagents';
import type { JudgeDesk } from './tools/judge';
import { consult } from './consult';
import type { Run } from '../../../engine/step-context';

/** Master's model judges Development's course from a short digest, beside the work. */
export async function patrol(run: Run, cause: 'suspicion' | 'interval', signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { mission } = session;
  let judgement: Parameters<JudgeDesk['judge']>[0] | undefined;
  const desk: JudgeDesk = { judge: (given) => (judgement = given) };
  const topic = `patrol:${mission.conversations.length}`;
  await consult(
    run,
    { spec: PATROL, role: 'master', topic, desk, brief: courseDigest(mission), effort: 'low' },
    signal,
  );
  session.record({ type: 'course_judged', cause, verdict: 'unknown', text: '', ...judgement });
}
