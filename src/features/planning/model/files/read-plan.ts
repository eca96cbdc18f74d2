import { PLAN_FILES } from '../../../../core/agent-folder';
import { assertDefined } from '../../../../core/mission';
import type { Contract, Plan } from '../../../../core/plan';
import { describeProblem, type Problem } from '../../../../lib/source-file';
import { someOf } from '../../../../lib/text';
import { UserError } from '../../../../lib/user-error';
import { readPlanFiles } from './plan-files';

export type PlanSources = Parameters<typeof readPlanFiles>[0];

/**
 * Parses a whole plan, using empty parts for missing files. Throws if the goal is missing or any file has a problem.
 */
export function readPlan(sources: PlanSources): Plan {
  const { goal, contract, features, project, problems } = readPlanFiles(sources);
  refuseProblems(problems);
  if (!goal) throw new UserError('The mission needs a goal.');
  return {
    goal,
    contract: contract ?? { text: '', assertions: [] },
    features: features ?? [],
    project: project ?? { commands: {}, services: [] },
  };
}

/** Parses a contract on its own. Throws if it has a problem. */
export function parseContract(text: string): Contract {
  const { contract, problems } = readPlanFiles({
    contract: { name: PLAN_FILES.contract, bytes: new TextEncoder().encode(text) },
  });
  refuseProblems(problems);
  return assertDefined(contract, 'contract');
}

export function refuseProblems(problems: Problem[]): void {
  if (problems.length > 0) throw new UserError(someOf(problems.map(describeProblem), 20, '\n'));
}
