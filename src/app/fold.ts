import { applyContext } from '../features/context/model/fold';
import { freshContext } from '../features/context/schema/state';
import { applyEdits } from '../features/scope/model/edit-fold';
import { noEdits } from '../features/scope/schema/edit-state';
import type { Event, EventOf } from '../core/events';
import { followActivity } from './activity';
import { applyExtensions } from '../addons/mcp/model/fold';
import { noExtensions } from '../addons/mcp/schema/state';
import { applyConversation } from '../core/conversation-fold';
import { applyFence } from '../features/scope/model/fold';
import { applyFindings } from '../features/review/model/findings-fold';
import { applyPlanning } from '../features/planning/model/fold';
import { applyProof } from '../features/validation/model/fold';
import { applyReview } from '../features/review/model/fold';
import { applyRulings } from '../features/validation/model/rulings-fold';
import { applySteering } from '../features/steering/model/fold';
import { applyWork } from '../features/development/model';
import { applySubagents } from '../features/supervision/model/subagent-fold';
import { noSubagents } from '../features/supervision/schema/subagent-state';
import { applyHooks } from '../features/hooks/model/fold';
import { noHooks } from '../features/hooks/schema/state';
import { applyJobs } from '../features/scope/model/job-fold';
import { noJobs } from '../features/scope/schema/job-state';
import { applyMachine } from '../addons/remote/model/fold';
import { applyNotes } from '../features/notes/model/fold';
import { noNotes } from '../features/notes/schema/state';
import { applyPitfalls } from '../features/pitfalls/model/fold';
import { noPitfalls } from '../features/pitfalls/schema/state';
import type { Mission } from '../core/mission';
import { DEFAULT_OPTIONS } from '../core/options';
import { charge } from '../core/spending/fold';
import { nothingSpent } from '../core/spending/state';
import { applyPatrol } from '../features/supervision/model/patrol-fold';
import { applyParking } from '../features/supervision/model/parking';
import { freshPatrol } from '../features/supervision/schema/patrol-state';
import { applyThreads } from '../addons/threads/model/fold';
import { threadsFrom } from '../addons/threads/schema/state';

/** The state that a journal's events lead to. */
export function fold(events: readonly Event[]): Mission {
  const [first] = events;
  if (first?.type !== 'mission_started') throw new Error('The first event is not the start of a mission.');
  const mission = started(first);
  for (const event of events.slice(1)) apply(mission, event);
  return mission;
}

/** One step of the fold. It changes the mission in place, so that an event costs the same however long the history. */
export function apply(mission: Mission, event: Event): void {
  mission.updatedAt = event.at;
  charge(mission, event);
  applyPatrol(mission, event);
  applySteering(mission, event);
  applyPlanning(mission, event);
  applyConversation(mission, event);
  applyContext(mission, event);
  applyWork(mission, event);
  applyProof(mission, event);
  applyFindings(mission, event);
  applyRulings(mission, event);
  applyEdits(mission, event);
  applyFence(mission, event);
  applyParking(mission, event);
  applyReview(mission, event);
  applyThreads(mission, event);
  applyJobs(mission, event);
  applyMachine(mission, event);
  applyNotes(mission, event);
  applyPitfalls(mission, event);
  applySubagents(mission, event);
  applyExtensions(mission, event);
  // After all that can ask a question or halt the mission.
  applyHooks(mission, event);
  followActivity(mission, event);
}

function started({
  id,
  worktree,
  place,
  machine,
  at,
  plan,
  options,
  timings,
  origin,
}: EventOf<'mission_started'>): Mission {
  const given = {
    contract: plan.contract.assertions.length > 0,
    features: plan.features.length > 0,
    commands: Object.keys(plan.project.commands),
    scope: plan.goal.scope,
  };
  return {
    id,
    worktree,
    place,
    machine,
    cuts: 0,
    startedAt: at,
    updatedAt: at,
    options: { ...DEFAULT_OPTIONS, ...options },
    stage: given.contract && given.features ? 'given' : 'drafting',
    plan,
    given,
    grants: [],
    literalPaths: [],
    timings: new Map(Object.entries(timings)),
    features: [],
    handedOver: new Set(),
    fixes: new Map(),
    slices: [],
    reviews: [],
    revisions: new Map(),
    undos: [],
    touched: new Set(),
    ignored: new Set(),
    churn: new Set(),
    validations: [],
    sealed: new Set(),
    results: new Map(),
    waivers: new Map(),
    excluded: { names: [], faults: new Set() },
    accepted: new Map(),
    flaky: new Set(),
    findings: [],
    fixAttempts: { fixRounds: 0 },
    evidence: new Map(),
    reusable: new Map(),
    violations: [],
    setAside: new Map(),
    lostSnapshots: new Set(),
    skipped: [],
    strays: new Map(),
    awaitedSaves: [],
    conversations: [],
    instructions: [],
    ownerCommands: new Map(),
    activity: {},
    spent: nothingSpent(at),
    ...noEdits(),
    ...freshContext(),
    ...freshPatrol(),
    ...noJobs(),
    ...noNotes(),
    ...noHooks(),
    ...threadsFrom(origin),
    ...noPitfalls(),
    ...noSubagents(),
    ...noExtensions(),
  };
}
