import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import type { ToolContext } from '../../../../engine/tools/tool-context';
import { UserError } from '../../../../lib/user-error';
import { unsettledDoubts } from '../../../supervision/schema/subagents/state';
import { refuseTrivialChecks, refuseUnlessReady } from '../../model/refusals';
import { nextInPlan } from './survey';

export interface ProposeContext extends ToolContext {
  /** Runs the plan's commands and checks. Returns the new problems that Master can mend, if there are any. */
  rehearse: (signal: AbortSignal) => Promise<string | undefined>;
}

export const propose = toolFor<ProposeContext>()({
  name: 'propose',
  description: "Rehearse the plan's commands, and hand it to the owner for approval. This ends your turn.",
  input: z.object({ summary: z.string().max(4000).describe('The approach and the reason for its order, briefly') }),
  async run({ summary }, context, signal) {
    const { plan } = context.mission;
    const doubts = unsettledDoubts(context.mission);
    if (doubts) throw new UserError(doubts);
    if (plan.contract.assertions.length === 0 || plan.features.length === 0) {
      throw new UserError(`The plan is not whole yet. ${nextInPlan(context)}`);
    }
    refuseUnlessReady(plan);
    if (!context.mission.planning.given.contract) refuseTrivialChecks(plan.contract.assertions);
    const served = plan.contract.assertions.find(
      ({ surface, check }) => !check && (surface === 'api' || surface === 'ui'),
    );
    if (served && !context.mission.planning.given.contract && plan.project.services.length === 0) {
      throw new UserError(
        `${served.id} is tried against a running service, and there is none. Declare one with project or, if a command can try it, give it the surface cli.`,
      );
    }
    const problems = await context.rehearse(signal);
    if (problems) {
      return `Not proposed yet. On today's files, in a clean checkout:\n${problems}\nCorrect a command with project, or a check with contract. Then call propose again, even if you change nothing.`;
    }
    context.record({ type: 'plan_proposed', summary });
    return { finished: 'The plan is with the owner.' };
  },
});
