import type { Role } from '../../../core/conversation';
import type { Event, EventOf } from '../../../core/events';
import { assertDefined, type Mission } from '../../../core/mission';
import { reopen, unresolvedMerge } from '../../../core/queue';
import type { Received } from '../schema/state';
import { isForModels } from './arrival';
import { arrivalsToWorkOn } from './due-fix';

const HALTS: Event['type'][] = ['mission_paused', 'mission_blocked', 'mission_stopped', 'mission_discarded'];

/** The reducer for outside events, and for merges, commits and pushes of the mission's branch. */
export function applyThreads(mission: Mission, event: Event): void {
  applyArrivals(mission, event);
  applyBranch(mission, event);
  if (mission.threads.origin && HALTS.includes(event.type)) mission.threads.halted = { seq: event.seq, at: event.at };
  // Checked after every journal event, because a gate that was already running can pass just after an arrival.
  if (mission.proof && arrivalsToWorkOn(mission).length > 0) {
    mission.threads.reopenings++;
    reopen(mission, []);
  }
}

function applyArrivals(mission: Mission, event: Event): void {
  const among = (ids: string[]): Received[] => mission.threads.arrivals.filter(({ id }) => ids.includes(id));
  switch (event.type) {
    case 'event_arrived': {
      const { arrival, refusal } = event;
      const state = !isForModels(arrival) ? 'read' : refusal === undefined ? 'unread' : 'refused';
      mission.threads.arrivals.push({ ...arrival, isOpening: false, state, reason: refusal });
      return;
    }
    case 'events_told':
      for (const arrival of among(event.ids)) arrival.toldTo = event.role;
      return;
    case 'model_replied': {
      const conversation = mission.conversations.findLast(({ id }) => id === event.conversation);
      return conversation?.isSubagent ? undefined : markRead(mission, event.role);
    }
    // An outside agent's model replies are not recorded, so the end of its slice marks the events as read.
    case 'slice_finished':
      return event.outcome === 'cut' ? undefined : markRead(mission, 'development');
    case 'event_handed_back':
      for (const arrival of among([event.id])) Object.assign(arrival, { state: 'handed_back', reason: event.reason });
      return;
    case 'fix_planned': {
      const ids = event.failures.flatMap(({ kind, subject }) => (kind === 'event' ? subject : []));
      for (const arrival of among(ids)) arrival.feature = event.feature.id;
      if (ids.length > 0) reopen(mission, [event.feature]);
      return;
    }
    case 'overlap_noticed':
      mission.threads.overlaps.set(event.mission, event.paths);
      return;
    default:
  }
}

function markRead({ stage, threads: { arrivals } }: Mission, role: Role): void {
  for (const arrival of arrivals) {
    if (arrival.state !== 'unread' || arrival.toldTo !== role) continue;
    arrival.state = 'read';
    // Before approval, Master puts the request into the plan, so it needs no fix feature.
    if (stage !== 'approved') arrival.needsWork = false;
  }
}

function applyBranch(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'branch_merged':
      return takeMerge(mission, event);
    case 'fix_planned': {
      const merge = event.failures.some(({ kind }) => kind === 'conflict') ? unresolvedMerge(mission) : undefined;
      if (!merge) return;
      merge.feature = event.feature.id;
      return reopen(mission, [event.feature]);
    }
    case 'evidence_recorded':
      if (
        event.evidence.by === 'runner' &&
        !event.evidence.experiment &&
        event.evidence.command === mission.plan.project.commands.install
      )
        mission.threads.isInstallDue = false;
      return;
    case 'proof_committed': {
      const { snapshot, commit } = event;
      mission.threads.committed = {
        snapshot,
        commit,
        merges: mission.threads.merges.length,
        slices: mission.slices.length,
      };
      return;
    }
    case 'branch_pushed':
      mission.threads.pushed = { remote: event.remote, branch: event.branch, commit: event.commit };
      return;
    case 'mission_discarded':
      mission.threads.discarded = event.reason;
      if (!mission.proof) mission.halt = { status: 'stopped', reason: `Discarded: ${event.reason}` };
      return;
    default:
  }
}

/** Moves the baseline to include the target's changes, so no guard, review or diff attributes them to the mission. */
function takeMerge(mission: Mission, { seq, branch, commit, base, paths, conflicts }: EventOf<'branch_merged'>): void {
  const baseline = assertDefined(mission.validation.baseline, 'baseline');
  mission.threads.merges.push({
    seq,
    slices: mission.slices.length,
    branch,
    commit,
    conflicts,
    oldBase: base && baseline.snapshot,
  });
  if (base) baseline.snapshot = base;
  else for (const path of paths) mission.development.touched.add(path);
  if (paths.length + conflicts.length === 0) return;
  mission.threads.isInstallDue = true;
  // The pending failures were found on the tree before the merge.
  mission.validation.fixAttempts.unfixed = undefined;
  reopen(mission, []);
}
