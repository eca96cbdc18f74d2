import { applyMcp } from '../addons/mcp/model/fold';
import { initialMcpState } from '../addons/mcp/schema/state';
import { applyRemote } from '../addons/remote/model/fold';
import { initialRemoteState } from '../addons/remote/schema/state';
import { applyThreads } from '../addons/threads/model/fold';
import { initialThreadState } from '../addons/threads/schema/state';
import type { Event, EventOf } from '../core/events';
import { applyConversation, applyEvidence, applyRunner } from '../core/fold';
import type { Mission } from '../core/mission';
import { DEFAULT_OPTIONS } from '../core/options';
import { charge } from '../core/spending/fold';
import { nothingSpent } from '../core/spending/state';
import { applyContext } from '../features/context/model/fold';
import { initialContextState } from '../features/context/schema/state';
import { applyDelivery } from '../features/delivery/model/fold';
import { initialDeliveryState } from '../features/delivery/schema/state';
import { applyDevelopment } from '../features/development/model';
import { initialDevelopmentState } from '../features/development/schema/state';
import { applyHooks } from '../features/hooks/model/fold';
import { initialHookState } from '../features/hooks/schema/state';
import { applyNotes } from '../features/notes/model/fold';
import { initialNoteState } from '../features/notes/schema/state';
import { applyPitfalls } from '../features/pitfalls/model/fold';
import { initialPitfallState } from '../features/pitfalls/schema/state';
import { applyAmendments } from '../features/planning/model/amendment-fold';
import { applyDrafts } from '../features/planning/model/draft-fold';
import { applyPlanning } from '../features/planning/model/fold';
import { initialPlanningState } from '../features/planning/schema/state';
import { applyFindings } from '../features/review/model/findings-fold';
import { applyReview } from '../features/review/model/fold';
import { initialReviewState } from '../features/review/schema/state';
import { applyEdits } from '../features/scope/model/edits/fold';
import { applyFence } from '../features/scope/model/fence/fold';
import { applyHosts } from '../features/scope/model/hosts';
import { applyJobs } from '../features/scope/model/job-fold';
import { applyRepair } from '../features/scope/model/snapshots';
import { initialEditState } from '../features/scope/schema/edits/state';
import { initialFenceState } from '../features/scope/schema/fence/state';
import { initialJobState } from '../features/scope/schema/jobs/state';
import { applySteering } from '../features/steering/model/fold';
import { applyPatrol } from '../features/supervision/model/patrol/fold';
import { applyParking } from '../features/supervision/model/patrol/parking';
import { applySubagents } from '../features/supervision/model/subagents/fold';
import { initialPatrolState } from '../features/supervision/schema/patrol/state';
import { initialDelegateState } from '../features/supervision/schema/subagents/state';
import { applyResumedFixes, applyValidation } from '../features/validation/model/fold';
import { applyHunks } from '../features/validation/model/hunks-fold';
import { applyObjections } from '../features/validation/model/objections-fold';
import { applyRehearsal } from '../features/validation/model/rehearsal-fold';
import { applyRulings } from '../features/validation/model/rulings-fold';
import { initialValidationState } from '../features/validation/schema/state';
import { followActivity } from './activity';
import { describeQuestion, questionForOwner } from './questions';

/** Returns the state that a journal's events lead to. Throws unless the first event is `mission_started`. */
export function fold(events: readonly Event[]): Mission {
  const [first] = events;
  if (first?.type !== 'mission_started') throw new Error('The first event is not the start of a mission.');
  const mission = started(first);
  for (const event of events.slice(1)) apply(mission, event);
  return mission;
}

/**
 * Applies one event. It changes the mission in place, so an event costs the same however long the history is. Every
 * reducer sees every event, and their order matters: each reads what the earlier ones wrote, and those before
 * `applyRunner` need the state from before the event.
 */
export function apply(mission: Mission, event: Event): void {
  mission.updatedAt = event.at;
  charge(mission, event);
  applyPatrol(mission, event);
  applyResumedFixes(mission, event);
  applyRunner(mission, event);
  applySteering(mission, event);
  applyPlanning(mission, event);
  applyConversation(mission, event);
  applyContext(mission, event);
  applyEvidence(mission, event);
  applyRepair(mission, event);
  applyDevelopment(mission, event);
  applyRehearsal(mission, event);
  applyValidation(mission, event);
  applyHunks(mission, event);
  applyFindings(mission, event);
  applyAmendments(mission, event);
  applyRulings(mission, event);
  applyObjections(mission, event);
  applyEdits(mission, event);
  applyFence(mission, event);
  applyHosts(mission, event);
  applyParking(mission, event);
  applyDelivery(mission, event);
  applyDrafts(mission, event);
  applyReview(mission, event);
  applyThreads(mission, event);
  applyJobs(mission, event);
  applyRemote(mission, event);
  applyNotes(mission, event);
  applyPitfalls(mission, event);
  applySubagents(mission, event);
  applyMcp(mission, event);
  // Hooks come after every reducer that can ask a question or halt the mission, because they fire on both.
  applyHooks(mission, event, { questionForOwner, describeQuestion });
  followActivity(mission, event);
}

function started({
  id,
  worktree,
  place,
  startFolder = '',
  machine,
  at,
  plan,
  options,
  timings,
  origin,
  images = [],
  follows: after,
  imported,
}: EventOf<'mission_started'>): Mission {
  const planning = initialPlanningState(plan, after, imported);
  return {
    id,
    worktree,
    place,
    startFolder,
    startedAt: at,
    updatedAt: at,
    options: { ...DEFAULT_OPTIONS, ...options },
    stage: planning.given.contract && planning.given.features ? 'given' : 'drafting',
    plan,
    features: [],
    handedOver: new Set(),
    fixes: new Map(),
    slices: [],
    evidence: new Map(),
    lostSnapshots: new Set(),
    conversations: [],
    instructions: [],
    goalImages: images,
    ownerCommands: new Map(),
    activity: {},
    spent: nothingSpent(at),
    fence: initialFenceState(),
    edits: initialEditState(),
    jobs: initialJobState(),
    hooks: initialHookState(),
    planning,
    validation: { ...initialValidationState(timings), excluded: [...(after?.excludedTests ?? [])] },
    // The earlier mission has copied its facts to the project's facts file already.
    notes: { ...initialNoteState(), entries: (after?.notes ?? []).map((note) => ({ ...note, at, isKept: true })) },
    context: initialContextState(),
    patrol: initialPatrolState(),
    delegates: initialDelegateState(),
    pitfalls: initialPitfallState(),
    development: initialDevelopmentState(),
    delivery: initialDeliveryState(),
    review: initialReviewState(),
    mcp: initialMcpState(),
    remote: initialRemoteState(machine),
    threads: initialThreadState(origin),
  };
}
