import type { Received } from '../addons/threads/schema/state';
import { questionOf } from '../app/questions';
import { isInterrupted, isReadyToResume, statusOf } from '../app/status';
import type { Role, Usage } from '../core/conversation';
import type { RaisedFinding, Violation } from '../core/evidence';
import { openFindings } from '../core/findings';
import { featuresOf, type Mission } from '../core/mission';
import type { FeatureStatus, Scope } from '../core/plan';
import type { Question } from '../core/question';
import { totalUsage, waitingFor, waitingUntil } from '../core/spending/budget';
import type { Forecast } from '../core/spending/events';
import { forecastOf } from '../core/spending/forecast';
import { assertionProof, type AssertionStatus, assertionStatus, type Status } from '../core/status';
import { contextReport } from '../features/context/model/due';
import type { SliceOutcome } from '../features/development/schema/events';
import { openOutOfScopePaths } from '../features/scope/model/fence/policy';
import type { Recovery } from '../features/supervision/schema/patrol/state';
import { decidedHunks, unpinnedHunks } from '../features/validation/model/hunks';
import type { AssertionProof } from '../features/validation/schema/state';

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
  assertions: {
    id: string;
    title: string;
    status: AssertionStatus;
    proof: AssertionProof | null;
    evidence: string[];
  }[];
  findings: RaisedFinding[];
  flaky: string[];
  /** The changes that were taken back. `onlyRan` is null if the whole suite missed the change. */
  hunks: {
    tried: number;
    pinned: number;
    unpinned: { path: string; line: number; endLine: number; onlyRan: string[] | null }[];
  };
  question: Question | null;
  scope: Scope & { grants: string[] };
  violations: Violation[];
  /** The out-of-scope changes that remain. They keep the gate from passing. */
  strays: string[];
  slices: { id: string; feature: string; outcome: SliceOutcome | null; undone: boolean; paths: string[] }[];
  skipped: { path: string; why: string }[];
  /** The mission's own worktree, if it has one. */
  worktree: string | null;
  /** The machine that has the code, unless it is this one. `offline` is set while a runner waits for it. */
  machine: { name: string; root: string; offline: { since: string; reason: string } | null } | null;
  /** Null unless the router started the mission. */
  origin: { key: string; thread: string; branch: string; target: string; pushed: string | null } | null;
  events: Pick<Received, 'id' | 'key' | 'state' | 'reason' | 'feature'>[];
  context: { tokens: number; window: number; compactsOver: number };
  /** The features that wait for a person while others go on. */
  parked: { feature: string; reason: string }[];
  /** The recovery actions that have been taken on the current work. */
  recoveries: Recovery[];
  forecast: Forecast | null;
  /** When the wait for a rate limit or an outage ends. */
  waitingUntil: string | null;
  /** Why the mission waits for an editor window, if it does. */
  waitingFor: string | null;
  usage: Usage & { steps: number; editorRequests: number; seconds: number; byRole: Record<Role, Usage> };
}

/** Returns the status in words. A mission with no runner is never called running. */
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
      proof: assertionProof(mission, id) ?? null,
      evidence: mission.validation.results.get(id)?.evidence ?? [],
    })),
    findings: openFindings(mission),
    flaky: [...mission.validation.flaky],
    hunks: hunksReport(mission),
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

function hunksReport(mission: Mission): StatusReport['hunks'] {
  const tried = decidedHunks(mission).length;
  const unpinned = unpinnedHunks(mission).map(({ path, line, lines, onlyRan = null }) => ({
    path,
    line,
    endLine: line + lines.length - 1,
    onlyRan,
  }));
  return { tried, pinned: tried - unpinned.length, unpinned };
}
