import * as z from 'zod';
import { assertDefined } from '../../../../core/mission';
import type { Feature } from '../../../../core/plan';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { someOf } from '../../../../lib/text';
import { UserError } from '../../../../lib/user-error';
import { withTasks } from '../../model/imported/merge';
import { refuseUnlessReady } from '../../model/refusals';
import { nextInPlan } from './survey';

const name = z
  .string()
  .trim()
  .min(1)
  .max(60)
  .regex(/^[^\n\r\t]*$/, 'must be on one line');
const list = z.array(z.string().trim().min(1)).default([]);

/** A feature as Master writes it. */
export const WrittenFeature = z.object({
  id: name.describe('Short, such as cart-v2'),
  milestone: name.describe('The group that it is validated with'),
  description: z.string().trim().min(1).describe('What to do and in which files'),
  dependsOn: list.describe('Ids of features that must come first'),
  expectedBehavior: list,
  verificationSteps: list,
  fulfills: list.describe('Ids of the assertions that become true with this feature'),
});

export const features = toolFor<ToolContext>()({
  name: 'features',
  description: 'Write the work, in order, after the contract. It replaces an earlier list.',
  input: z.object({ features: z.array(WrittenFeature).min(1).max(2000) }),
  run(input, context) {
    recordFeatures(context, input.features.map(pending));
    return `The features are recorded. ${nextInPlan(context)}`;
  },
});

/** The tool for a plan from another tool, whose tasks Master groups into features. */
export const importedFeatures = toolFor<ToolContext>()({
  name: features.name,
  description: features.description,
  input: z.object({
    features: z
      .array(WrittenFeature.extend({ tasks: list.describe("Ids of the plan's tasks that it does") }))
      .max(2000),
  }),
  run(input, context) {
    const imported = assertDefined(context.mission.planning.imported, 'imported plan');
    const { features, unplaced } = withTasks(imported, input.features.map(pending));
    recordFeatures(context, features);
    const placed =
      unplaced.length > 0 ? `You left out the tasks ${someOf(unplaced, 20)}, so each joined a related feature. ` : '';
    return `The features are recorded. ${placed}${nextInPlan(context)}`;
  },
});

function pending<Written>(feature: Written): Written & Pick<Feature, 'preconditions' | 'status'> {
  return { ...feature, preconditions: [], status: 'pending' };
}

function recordFeatures(context: ToolContext, features: Feature[]): void {
  const {
    plan,
    planning: { given },
  } = context.mission;
  if (given.features)
    throw new UserError(`The owner wrote the features, and they stay as they are. ${nextInPlan(context)}`);
  if (plan.contract.assertions.length === 0) {
    throw new UserError(
      `The contract comes before the features, so that the work cannot bend it. ${nextInPlan(context)}`,
    );
  }
  refuseUnlessReady({ ...plan, features });
  context.record({ type: 'features_written', features });
}
