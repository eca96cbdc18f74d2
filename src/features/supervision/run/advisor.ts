import { otherModels } from '../../../core/models/role-models';
import type { StepContext } from '../../../engine/step-context';
import { type Counsel, counsel } from './counsel';
import { advisorBrief } from './subagent-briefs';
import { ADVISOR } from './subagents';

/** One second opinion on the trouble in `digest`, from another model than Development's where there is one. */
export function askAdvisor(context: StepContext, id: string, digest: string, signal: AbortSignal): Promise<Counsel> {
  const { mission } = context.session;
  const [model] = otherModels(mission, 'development');
  return counsel(
    context,
    { spec: ADVISOR, topic: `advisor:${id}`, brief: advisorBrief(mission, digest), model },
    signal,
  );
}
