import { applyContext } from './context/fold';
import { freshContext } from './context/state';
import { applyEdits } from './edits/fold';
import { noEdits } from './edits/state';
import type { Event, EventOf } from './events';
import { followActivity } from './activity';
import { applyExtensions } from './extensions/fold';
import { noExtensions } from './extensions/state';
import { applyConversation } from './fold/conversations';
import { applyFence } from './fold/fence';
import { applyFindings } from './fold/findings';
import { applyPlanning } from './fold/planning';
import { applyProof } from './fold/proof';
import { applyReview } from './fold/review';
import { applyRulings } from './fold/rulings';
import { applySteering } from './fold/steering';
import { applyWork } from './fold/work';
import { applyHelpers } from './helpers/fold';
import { noHelpers } from './helpers/state';
import { applyHooks } from './hooks/fold';
import { noHooks } from './hooks/state';
import { applyJobs } from './jobs/fold';
import { noJobs } from './jobs/state';
import { applyMachine } from './machine/fold';
import { applyNotes } from './notes/fold';
import { noNotes } from './notes/state';
import { applyPitfalls } from './pitfalls/fold';
import { noPitfalls } from './pitfalls/state';
import type { Mission } from './mission';
import { DEFAULT_OPTIONS } from './options';
import { charge } from './spending/fold';
import { nothingSpent } from './spending/state';
import { applyPatrol } from './patrol/fold';
import { applyParking } from './patrol/parking';
import { freshPatrol } from './patrol/state';
import { applyThreads } from './threads/fold';
import { threadsFrom } from './threads/state';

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
  applyHelpers(mission, event);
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
    setbacks: { fixRounds: 0 },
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
    ...noHelpers(),
    ...noExtensions(),
  };
}
