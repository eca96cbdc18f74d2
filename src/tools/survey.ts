import * as z from 'zod';
import { toolFor } from '../agent/tool';
import type { Desk } from './desk';

export const survey = toolFor<Desk>()({
  name: 'survey',
  description: 'Record what you found in the repository. The owner reads it with the plan.',
  input: z.object({
    summary: z.string().describe('How things stand, with counts where the goal is about many places'),
    rows: z
      .array(z.object({ path: z.string(), finding: z.string() }))
      .default([])
      .describe('One for each file or folder that matters to the goal'),
    doubts: z.array(z.string()).default([]).describe('What you could not confirm, and what you assume'),
  }),
  run(found, desk) {
    desk.record({ type: 'survey_recorded', survey: found });
    return `The survey is recorded. ${nextInPlan(desk)}`;
  },
});

/** What the plan still lacks, as an instruction. */
export function nextInPlan({ mission: { survey, plan } }: Desk): string {
  if (!survey) return 'Next, call survey.';
  if (plan.contract.assertions.length === 0) return 'Next, call contract.';
  return plan.features.length === 0 ? 'Next, call features.' : 'When the plan is whole, call propose.';
}
