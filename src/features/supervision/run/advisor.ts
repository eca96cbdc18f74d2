import { otherModels } from '../../../core/models/role-models';
import type { StepContext } from '../../../engine/step-context';
import { type Advice, askForAdvice } from './counsel';
import { advisorBrief } from './subagent-briefs';
import { ADVISOR } from './subagents';

/** Gets one second opinion on the problem in `digest`, from a model other than Development's if there is one. */
export function askAdvisor(context: StepContext, id: string, digest: string, signal: AbortSignal): Promise<Advice> {
  const { mission } = context.session;
  const [model] = otherModels(mission, 'development');
  return askForAdvice(
    context,
    { spec: ADVISOR, topic: `advisor:${id}`, brief: advisorBrief(mission, digest), model },
    signal,
  );
}
