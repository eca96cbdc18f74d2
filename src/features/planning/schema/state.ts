import type { Plan, Scope, Survey } from '../../../core/plan';
import type { Amendment, Draft } from './events';
import type { Inheritance } from './follow-up';
import type { ImportedPlan } from './imported';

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
  /** What the owner has said since the plan was made, and since they last answered a draft. Oldest first. */
  requests: OwnerRequest[];
  /** Master's draft of an amendment, while it waits for the owner's answer. */
  draft?: Draft;
  /** The `seq` of each message that led to a draft which the owner declined. */
  overruled: number[];
  hasDeclinedDraft?: boolean;
  /** The globs of tests that may change, from the drafts that the owner confirmed. */
  confirmedTests: string[];
  /** Set if the mission is a follow-up. */
  after?: Inheritance;
  /** Set if the mission started from another tool's plan. */
  imported?: ImportedPlan;
}

/** A message or a review's comments, which may ask for something that the plan rules out. */
export interface OwnerRequest {
  seq: number;
  text: string;
  /** False while a check that begins to fail is reason to have Master compare it with the plan. */
  isWeighed: boolean;
  /** The subjects of the failures that were known when it was sent, which it cannot have caused. */
  failing: string[];
}

export function initialPlanningState(plan: Plan, after?: Inheritance, imported?: ImportedPlan): PlanningState {
  return {
    given: {
      contract: plan.contract.assertions.length > 0,
      features: plan.features.length > 0,
      commands: Object.keys(plan.project.commands),
      scope: plan.goal.scope,
    },
    replaced: {},
    declined: [],
    requests: [],
    overruled: [],
    confirmedTests: [],
    after,
    imported,
  };
}
