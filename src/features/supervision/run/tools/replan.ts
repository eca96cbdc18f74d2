import * as z from 'zod';
import type { Mission } from '../../../../core/mission';
import type { Feature } from '../../../../core/plan';
import { toolFor } from '../../../../engine/agent/tool';
import { oneLine, someOf } from '../../../../lib/text';
import { UserError } from '../../../../lib/user-error';
import { WrittenFeature } from '../../../planning/run/tools/features';
import { replanned } from '../../model/patrol/replan';

export interface ReplanContext {
  mission: Readonly<Mission>;
  /** Receives all the waiting features, in their new order. */
  adopt(features: Feature[], reason: string): void;
}

export const replan = toolFor<ReplanContext>()({
  name: 'replan',
  description: 'Replace some of the waiting features. This ends your turn.',
  input: z.object({
    replace: z.array(z.string().trim()).describe('Ids of the features to take out'),
    features: z.array(WrittenFeature).describe('What takes their place, in order. An old id may be used again'),
    reason: z.string().trim().min(1).describe('Why this will get further, for the owner'),
  }),
  subject: ({ replace }) => replace.join(', '),
  run({ reason, ...change }, context) {
    const outcome = replanned(context.mission, change);
    if ('flaws' in outcome) throw new UserError(`The plan is unchanged:\n${someOf(outcome.flaws, 8, '\n')}`);
    context.adopt(outcome.features, oneLine(reason, 600));
    return { finished: 'The new plan is taken.' };
  },
});
