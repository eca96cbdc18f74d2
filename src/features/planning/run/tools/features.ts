import * as z from 'zod';
import type { Plan } from '../../../../core/plan';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { someOf } from '../../../../lib/text';
import { UserError } from '../../../../lib/user-error';
import { readiness } from '../../model/readiness';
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
    const written = input.features.map((feature) => ({ ...feature, preconditions: [], status: 'pending' as const }));
    refuseUnlessReady({ ...plan, features: written });
    context.record({ type: 'features_written', features: written });
    return `The features are recorded. ${nextInPlan(context)}`;
  },
});

export function refuseUnlessReady(plan: Plan): void {
  const flaws = readiness({ assertions: plan.contract.assertions, features: plan.features }).map(
    (each) => each.message,
  );
  if (flaws.length > 0) throw new UserError(`The contract and the features do not fit:\n${someOf(flaws, 20, '\n')}`);
}
