import type { Feature } from '../../../core/plan';
import type { StepContext } from '../../../engine/step-context';
import { waitingFeatures } from '../model/patrol/replan';
import { consult } from './consult';
import { replanBrief } from './subagent-briefs';
import { REPLANNER } from './subagents';
import type { ReplanContext } from './tools/replan';

/** `features` are all the planned features that are still waiting, in their new order. */
export interface NewPlan {
  features: Feature[];
  reason: string;
}

/**
 * Asks Master for a new plan that gets around a stuck feature. Returns undefined if it finds none, or if the feature is
 * a fix or a revision, which are not part of the plan.
 */
export async function replan(
  context: StepContext,
  id: string,
  feature: string,
  digest: string,
  signal: AbortSignal,
): Promise<NewPlan | undefined> {
  const { mission } = context.session;
  const stuck = waitingFeatures(mission).find((each) => each.id === feature);
  if (!stuck) return undefined;
  let plan: NewPlan | undefined;
  const toolContext: ReplanContext = { mission, adopt: (features, reason) => (plan = { features, reason }) };
  const brief = replanBrief(mission, stuck, digest);
  await consult(
    context,
    { spec: REPLANNER, context: toolContext, role: 'master', topic: `replan:${id}`, brief },
    signal,
  );
  return plan;
}
