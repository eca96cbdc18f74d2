import type { Plan, Scope, Survey } from '../../../core/plan';
import type { Amendment } from './events';

export interface PlanningState {
  /** The parts of the plan that are the owner's, which Master may not rewrite. */
  given: { contract: boolean; features: boolean; commands: string[]; scope: Scope };
  /** The detected commands that Master has put others in place of, by name. */
  replaced: Record<string, string>;
  survey?: Survey;
  summary?: string;
  /** True if `--yes` approved the plan, so that no person has read it. */
  isUnread?: boolean;
  /** An edit to the approved plan's files that waits for the owner's answer. */
  amendment?: Amendment & { seq: number };
  /** The amendments that the owner declined, oldest first. */
  declined: Amendment[];
}

export function initialPlanningState(plan: Plan): PlanningState {
  return {
    given: {
      contract: plan.contract.assertions.length > 0,
      features: plan.features.length > 0,
      commands: Object.keys(plan.project.commands),
      scope: plan.goal.scope,
    },
    replaced: {},
    declined: [],
  };
}
