import { describeOffline } from '../../addons/remote/schema/state';
import { Role } from '../../core/conversation';
import { describeFailure } from '../../core/evidence';
import { describeActivity } from '../../core/figures';
import { featuresOf, type Mission, openSlice } from '../../core/mission';
import { workerOf } from '../../core/models/role-models';
import { costCapOf, modelOutage, secondsAtWork, totalUsage, waitingFor } from '../../core/spending/budget';
import { forecastOf } from '../../core/spending/forecast';
import { assertionProof, assertionStatus, tally } from '../../core/status';
import { contextReport } from '../../features/context/model/due';
import { describeProof } from '../../features/validation/view/proof-words';
import { english } from '../../lib/text';
import { displayLine, displayText } from './display-text';
import type { AssertionRow, Parts, Progress, RoleState, Spending } from './state';

type Overview = Pick<Parts, 'heading' | 'progress' | 'spending' | 'roles'>;

/** Summarises the mission's current state for the dashboard. `isWorking` is true while a runner is working on it. */
export function overviewOf(mission: Mission, isWorking: boolean, now: number, t = english): Overview {
  const { id, plan, startedAt, updatedAt, proof, question, halt } = mission;
  const spending = spendingOf(mission, secondsAtWork(mission, isWorking, now));
  const roleOf = (role: Role): RoleState => {
    const doing = isWorking ? describeActivity(mission, role, now, t) : undefined;
    return { model: displayLine(workerOf(mission, role)), doing: doing && displayLine(doing) };
  };
  const isActive = isWorking || (question && !halt);
  const slice = openSlice(mission);
  return {
    heading: {
      id,
      title: displayLine(plan.goal.title),
      startedAt: Date.parse(startedAt),
      endedAt: isActive ? undefined : Date.parse(updatedAt),
      isDone: proof !== undefined,
    },
    progress: {
      ...healthOf(mission, spending, isWorking || question !== undefined),
      features: tally(mission).features,
      feature: slice && displayLine(slice.feature),
      context: contextReport(mission),
    },
    spending,
    roles: { master: roleOf('master'), development: roleOf('development'), acceptance: roleOf('acceptance') },
  };
}

export function assertionRowsOf(mission: Mission, t = english): AssertionRow[] {
  return mission.plan.contract.assertions.map(({ id, title, description, check }) => {
    const result = mission.validation.results.get(id);
    const reason = mission.validation.waivers.get(id) ?? result?.reason;
    const [kind, text] = [assertionProof(mission, id), describeProof(mission, id, t)];
    return {
      id,
      title: displayLine(title),
      description: displayText(description, 2000),
      status: assertionStatus(mission, id),
      proof: kind && text ? { kind, text } : undefined,
      reason: reason && displayText(reason, 2000),
      check: check && displayText(check, 2000),
      evidence: result?.evidence ?? [],
    };
  });
}

/** Returns the mission's health. If several states apply, the most serious one wins. */
function healthOf(mission: Mission, spending: Spending, isActive: boolean): Pick<Progress, 'health' | 'why'> {
  const {
    proof,
    halt,
    fixes,
    stage,
    patrol: { watches, recoveries, parked },
  } = mission;
  if (proof) return { health: 'proven' };
  if (halt || !isActive) return { health: 'halted' };
  const outage = describeOffline(mission.remote) ?? waitingFor(mission) ?? modelOutage(mission);
  if (outage) return { health: 'outage', why: displayLine(outage) };
  for (const role of Role.options) {
    const { stall, isRecovered } = watches[role];
    const trouble = stall ?? (isRecovered ? undefined : recoveries.findLast((each) => each.role === role)?.stall);
    if (trouble && trouble.kind !== 'owner') return { health: 'stalled', why: displayLine(trouble.reason) };
  }
  if (parked.size > 0) return { health: 'parked', why: displayLine([...parked.keys()].join(', ')) };
  if (mission.validation.fixAttempts.fixRounds > 0) {
    const [failure] = fixes.get(featuresOf(mission).findLast(({ id }) => fixes.has(id))?.id ?? '') ?? [];
    return { health: 'fixing', why: failure && displayLine(describeFailure(failure)) };
  }
  if (stage !== 'approved') return { health: 'planning' };
  const meters = [spending.seconds, spending.tokens, spending.cost ?? { used: 0 }];
  const isOverBudget = meters.some(
    ({ used, limit = Infinity, more }) => more && used + Math.sqrt(more.low * more.high) > limit,
  );
  return { health: isOverBudget ? 'over-budget' : 'on-course' };
}

function spendingOf(mission: Mission, seconds: number): Spending {
  const { spent, options } = mission;
  const [total, more] = [totalUsage(mission), forecastOf(mission)];
  return {
    byRole: spent.byRole,
    editorRequests: spent.editorRequests,
    total,
    seconds: { used: Math.round(seconds), limit: options.maxMinutes * 60, more: more?.seconds },
    tokens: { used: total.inputTokens + total.outputTokens, limit: options.maxTokens, more: more?.tokens },
    steps: { used: spent.steps, limit: options.maxSteps },
    cost: total.cost === undefined ? undefined : { used: total.cost, limit: costCapOf(mission), more: more?.cost },
  };
}
