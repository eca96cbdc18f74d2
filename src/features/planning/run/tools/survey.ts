import * as z from 'zod';
import type { Survey } from '../../../../core/plan';
import { secretGlobs } from '../../../../core/scope';
import { toolFor } from '../../../../engine/agent/tool';
import { readablePath } from '../../../../engine/tools/read';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { plural } from '../../../../lib/text';
import { UserError } from '../../../../lib/user-error';
import { pathAccessIn } from '../../../scope/model/fence/policy';

export const survey = toolFor<ToolContext>()({
  name: 'survey',
  description: 'Record what you found in the repository. The owner reads it with the plan.',
  input: z.object({
    summary: z.string().describe('How things stand, with counts where the goal is about many places'),
    rows: z
      .array(z.object({ path: z.string(), finding: z.string() }))
      .default([])
      .describe('One for each file or folder that matters to the goal'),
    doubts: z.array(z.string()).default([]).describe('What you could not confirm, and what you assume'),
    sweeps: z
      .array(z.object({ pattern: z.string().min(1), path: z.string().default('.') }))
      .max(20)
      .default([])
      .describe('Searches that find the places to change, and must find nothing at the end'),
  }),
  async run(found, context) {
    const results = await Promise.all(found.sweeps.map((sweep) => counted(context, sweep).catch(asRefusal)));
    const sweeps = results.filter((result) => typeof result !== 'string');
    const refusals = results.filter((result) => typeof result === 'string');
    // The plan may be proposed in the same reply, so the owner is told too.
    context.record({ type: 'survey_recorded', survey: { ...found, sweeps, doubts: [...found.doubts, ...refusals] } });
    const counts = sweeps.map(({ pattern, count }) => `/${pattern}/ finds ${plural(count, 'line')}. `);
    return `The survey is recorded. ${counts.join('')}${refusals.map((each) => `${each} `).join('')}${nextInPlan(context)}`;
  },
});

function asRefusal(error: unknown): string {
  if (!(error instanceof UserError)) throw error;
  return `${error.message} It is left out.`;
}

async function counted(
  context: ToolContext,
  { pattern, path: written }: { pattern: string; path: string },
): Promise<Survey['sweeps'][number]> {
  const path = await readablePath(context, written);
  const exclude = secretGlobs(context.mission.options.secrets);
  const { matches } = await context.workspace.search({ pattern, path, exclude, limit: 10_000 });
  if (matches.length === 0)
    throw new UserError(`The sweep /${pattern}/ finds nothing today, so it would prove nothing.`);
  const accessOf = pathAccessIn(context.mission);
  const outOfScope = matches.find((match) => accessOf(match.path) !== 'allowed');
  if (outOfScope)
    throw new UserError(
      `The sweep /${pattern}/ also finds ${outOfScope.path}, which may not change, so its path is too wide.`,
    );
  return { pattern, path, count: matches.length };
}

/** Tells Master which tool to call next. */
export function nextInPlan({
  mission: {
    plan,
    planning: { survey },
  },
}: ToolContext): string {
  if (!survey) return 'Next, call survey.';
  if (plan.contract.assertions.length === 0) return 'Next, call contract.';
  return plan.features.length === 0 ? 'Next, call features.' : 'When the plan is whole, call propose.';
}
