import { describeOffline } from '../addons/remote/schema/state';
import type { Received } from '../addons/threads/schema/state';
import { describeQuestion, isLeftToYes, questionOf } from '../app/questions';
import { compactionLimit } from '../features/context/model/due';
import { DEVELOPMENT_TOPIC } from '../features/context/schema/state';
import type { SliceOutcome } from '../features/development/schema/events';
import { describeAwaitedSaves, openOutOfScopePaths } from '../features/scope/model/fence';
import type { Recovery } from '../features/supervision/schema/patrol-state';
import type { Role, Usage } from './conversation';
import type { Violation } from './evidence';
import { openFindings } from './findings';
import { featuresOf, type Mission, openConversation, windowOf } from './mission';
import type { FeatureStatus, Scope } from './plan';
import type { Question } from './question-kinds';
import type { RaisedFinding } from './raised-finding';
import { totalUsage, waitingFor, waitingUntil } from './spending/budget';
import type { Forecast } from './spending/events';
import { forecastOf } from './spending/forecast';

export type Status = 'planning' | 'running' | 'waiting' | 'paused' | 'blocked' | 'stopped' | 'done';
export type AssertionStatus = 'pending' | 'passed' | 'failed' | 'waived';

export function statusOf(mission: Mission): { status: Status; reason?: string } {
  if (mission.proof) return { status: 'done' };
  if (mission.halt) return { status: mission.halt.status, reason: mission.halt.reason };
  if (mission.question) return { status: 'waiting', reason: describeQuestion(mission.question) };
  const reason = describeOffline(mission.remote) ?? describeAwaitedSaves(mission.fence.awaitedSaves);
  if (mission.stage === 'approved') return { status: 'running', ...(reason && { reason }) };
  return { status: 'planning', reason: reason ?? 'Master is writing the plan.' };
}

/** As `statusOf`, but a question that `--yes` answers is no wait: the runner answers it in its next step. */
export function unattendedStatusOf(mission: Mission): ReturnType<typeof statusOf> {
  const { question } = mission;
  const standing = statusOf(mission);
  return standing.status === 'waiting' && question && isLeftToYes(mission, question) ? { status: 'running' } : standing;
}

export function isWorkDue(mission: Mission): boolean {
  return ['planning', 'running'].includes(statusOf(mission).status);
}

/** The runner ended in the middle of its work. */
export function isInterrupted(mission: Mission, runnerPid: number | null): boolean {
  return runnerPid === null && isWorkDue(mission) && !mission.isQueued;
}

/** The owner answered, or asked for more work, when no runner was alive. */
export function isReadyToResume(mission: Mission, runnerPid: number | null): boolean {
  return runnerPid === null && isWorkDue(mission) && !isInterrupted(mission, runnerPid);
}

/** It is done or stopped, so no model reads on unless it is reopened. */
export function hasEnded({ proof, halt }: Mission): boolean {
  return proof !== undefined || halt?.status === 'stopped';
}

export function assertionStatus(mission: Mission, id: string): AssertionStatus {
  if (mission.validation.waivers.has(id)) return 'waived';
  const result = mission.validation.results.get(id);
  if (!result) return 'pending';
  return result.passed ? 'passed' : 'failed';
}

export function tally(mission: Mission): Record<'features' | 'assertions', { finished: number; total: number }> {
  const features = featuresOf(mission).filter(({ status }) => status !== 'cancelled');
  const { assertions } = mission.plan.contract;
  return {
    features: { finished: features.filter(({ status }) => status === 'completed').length, total: features.length },
    assertions: {
      finished: assertions.filter(({ id }) => assertionStatus(mission, id) === 'passed').length,
      total: assertions.length,
    },
  };
}

/** What `status --json` prints. Scripts rely on it: add fields, and change none. */
export interface StatusReport {
  id: string;
  title: string;
  status: Status;
  reason?: string;
  runnerPid: number | null;
  interrupted: boolean;
  readyToResume: boolean;
  features: { id: string; milestone: string; status: FeatureStatus }[];
  assertions: { id: string; title: string; status: AssertionStatus; evidence: string[] }[];
  findings: RaisedFinding[];
  flaky: string[];
  question: Question | null;
  scope: Scope & { grants: string[] };
  violations: Violation[];
  /** Changes outside the scope that are still there, and hold the gate. */
  strays: string[];
  slices: { id: string; feature: string; outcome: SliceOutcome | null; undone: boolean; paths: string[] }[];
  skipped: { path: string; why: string }[];
  /** The mission's own worktree, if it has one. */
  worktree: string | null;
  /** The machine that has the code, unless it is this one. `offline` is set while a runner waits for it. */
  machine: { name: string; root: string; offline: { since: string; reason: string } | null } | null;
  /** Only of a mission that the router started. */
  origin: { key: string; thread: string; branch: string; target: string; pushed: string | null } | null;
  events: Pick<Received, 'id' | 'key' | 'state' | 'reason' | 'feature'>[];
  context: { tokens: number; window: number; compactsOver: number };
  /** The features that wait for a person while others go on. */
  parked: { feature: string; reason: string }[];
  /** The rungs of the ladder that have been taken on the present work. */
  recoveries: Recovery[];
  forecast: Forecast | null;
  /** When the wait for a rate limit or an outage ends. */
  waitingUntil: string | null;
  /** Why it waits for a window of the editor. */
  waitingFor: string | null;
  usage: Usage & { steps: number; editorRequests: number; seconds: number; byRole: Record<Role, Usage> };
}

/** The status in words. A mission is not called running while it has no runner. */
export function describeStatus({ status, interrupted, readyToResume }: StatusReport): string {
  return interrupted ? 'interrupted' : readyToResume ? 'ready to resume' : status;
}

export function statusReport(mission: Mission, runnerPid: number | null): StatusReport {
  const { steps, editorRequests, milliseconds, byRole } = mission.spent;
  const { machine } = mission.remote;
  const offline = runnerPid === null ? null : (mission.remote.offline ?? null);
  const { origin, pushed, arrivals } = mission.threads;
  return {
    id: mission.id,
    title: mission.plan.goal.title,
    ...statusOf(mission),
    runnerPid,
    interrupted: isInterrupted(mission, runnerPid),
    readyToResume: isReadyToResume(mission, runnerPid),
    features: featuresOf(mission).map(({ id, milestone, status }) => ({ id, milestone, status })),
    assertions: mission.plan.contract.assertions.map(({ id, title }) => ({
      id,
      title,
      status: assertionStatus(mission, id),
      evidence: mission.validation.results.get(id)?.evidence ?? [],
    })),
    findings: openFindings(mission),
    flaky: [...mission.validation.flaky],
    question: questionOf(mission) ?? null,
    scope: { ...mission.plan.goal.scope, grants: mission.fence.grants },
    violations: mission.fence.violations,
    strays: openOutOfScopePaths(mission),
    slices: mission.slices.map(({ id, feature, handoff, undone }) => ({
      id,
      feature,
      outcome: handoff?.outcome ?? null,
      undone,
      paths: handoff?.changes.map(({ path }) => path) ?? [],
    })),
    skipped: mission.fence.skipped,
    worktree: mission.place?.root ?? null,
    machine: machine ? { name: machine.name, root: machine.repository.root, offline } : null,
    origin: origin
      ? {
          key: origin.key,
          thread: origin.thread,
          branch: origin.branch,
          target: origin.target,
          pushed: pushed?.commit ?? null,
        }
      : null,
    events: arrivals.map(({ id, key, state, reason, feature }) => ({ id, key, state, reason, feature })),
    context: contextReport(mission),
    parked: [...mission.patrol.parked].map(([feature, reason]) => ({ feature, reason })),
    recoveries: mission.patrol.recoveries,
    forecast: forecastOf(mission) ?? null,
    waitingUntil: runnerPid === null ? null : (waitingUntil(mission) ?? null),
    waitingFor: runnerPid === null ? null : (waitingFor(mission) ?? null),
    usage: { ...totalUsage(mission), steps, editorRequests, seconds: Math.round(milliseconds / 1000), byRole },
  };
}

/** The size of Development's context as of its last reply, and its limits, in tokens. */
export function contextReport(mission: Mission): StatusReport['context'] {
  const tokens = openConversation(mission, DEVELOPMENT_TOPIC)?.tokens ?? 0;
  return { tokens, window: windowOf(mission), compactsOver: compactionLimit(mission) };
}
