import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { Changes } from '../../../planning/model/draft';
import { WrittenFeature } from '../../../planning/run/tools/features';

export interface AmendContext {
  /** Throws a UserError if the changes cannot be made. */
  draft(changes: Changes): void;
}

const { id, milestone, description } = WrittenFeature.shape;
const list = z.array(z.string().trim().min(1));

export const amend = toolFor<AmendContext>()({
  name: 'amend',
  description: 'Draft an amendment for the owner to confirm. This ends your turn.',
  input: z.object({
    summary: z.string().trim().min(1).describe('What holds now in place of what, in a sentence for the owner'),
    contract: z
      .array(z.object({ old: z.string(), new: z.string() }))
      .default([])
      .describe('Replacements in the text of the contract. Each "old" must occur once. An empty one appends'),
    features: z
      .array(
        z.object({
          id,
          milestone: milestone.optional(),
          description: description.optional(),
          expectedBehavior: list.optional(),
          verificationSteps: list.optional(),
          dependsOn: list.optional(),
          fulfills: list.optional(),
          status: z.literal('cancelled').optional(),
        }),
      )
      .default([])
      .describe('Only the fields that change, or a new feature. One whose work changes is done again'),
    testsMayChange: list.default([]).describe('Existing test files that expect the old behaviour'),
  }),
  run(changes, context) {
    context.draft(changes);
    return { finished: 'The draft is with the owner.' };
  },
});
