import { keepsSilent } from '../../../addons/threads/schema/state';
import type { Event } from '../../../core/events';
import { runKey } from '../../../core/evidence';
import { type Mission, openSlice } from '../../../core/mission';
import type { Question } from '../../../core/question';
import { anywhere, fenceOf } from '../../../core/scope';
import { guardsHandoff, type Hook, type Moment, notifies } from '../schema/hook';
import type { Firing, Occasion } from '../schema/state';

/** How long Development must be idle before the `change` hooks run. */
const DEBOUNCE_MS = 2000;

/** What the hooks need to know about questions, whose declarations come from all features. */
interface Questions {
  questionForOwner(mission: Mission): Question | undefined;
  describeQuestion(question: Question): string;
}

/** Queues the hook runs that an event triggers. Hooks come from the repository, so none runs before plan approval. */
export function applyHooks(mission: Mission, event: Event, questions: Questions): void {
  if (mission.options.hooks.length === 0 || mission.stage !== 'approved') return;
  followRuns(mission, event);
  followWork(mission, event);
  followOwner(mission, event, questions);
}

function followRuns({ hooks }: Mission, event: Event): void {
  if (event.type === 'hook_started') {
    for (const firing of hooks.firings) if (firing.id === event.id) firing.hasStarted = true;
    hooks.hasAgentActed = false;
  }
  if (event.type !== 'hook_finished' && event.type !== 'hook_interrupted') return;
  hooks.firings = hooks.firings.filter(({ id }) => id !== event.id);
  const { on } = event;
  hooks.outcomes.set(
    event.name,
    event.type === 'hook_finished' ? event : { on, passed: false, ending: 'was interrupted' },
  );
}

function followWork(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'tool_called':
      return event.role === 'development' ? noteAction(mission, event) : undefined;
    case 'evidence_recorded':
      return event.evidence.by === 'development' ? noteAction(mission, event) : undefined;
    case 'files_changed':
      return noteChange(mission, event, event.paths);
    case 'hooks_requested':
      return beginHandoff(mission, event);
    case 'slice_finished':
      return drop(mission, event.outcome === 'blocked' ? isOfSlice : guardsHandoff);
    // The handoff that requested the `slice` hooks ended with its runner, or with the link to its machine.
    case 'runner_started':
    case 'machine_lost':
      return drop(mission, isOfSlice);
    case 'validation_finished': {
      const { milestone } = event;
      if (mission.validation.history.at(-1) === mission.proof) return oweAll(mission, 'end', event);
      if (milestone !== null && mission.validation.sealed.has(milestone))
        oweAll(mission, 'milestone', event, { milestone });
      return;
    }
    case 'mission_stopped':
      return oweAll(mission, 'end', event);
    // The owner has just resumed the mission, so notifications queued while no runner was alive are obsolete.
    case 'mission_resumed':
      return drop(mission, notifies);
    default:
  }
}

/** Queues the `owner` hooks once for each halt, parked feature or question that needs the owner. */
function followOwner(mission: Mission, event: Event, questions: Questions): void {
  const { hooks } = mission;
  const halt = mission.proof ? undefined : mission.halt;
  const isNeeded = halt?.status === 'blocked' || (halt?.status === 'paused' && halt.cause !== 'owner');
  if (isNeeded && !hooks.calledFor.halt) oweAll(mission, 'owner', event, { reason: halt.reason });
  hooks.calledFor.halt = isNeeded;

  // When work continues past a stuck feature, the mission may not halt for hours, so notify the owner now.
  const feature = event.type === 'slice_started' ? mission.slices.at(-2)?.feature : undefined;
  const why = feature === undefined ? undefined : mission.patrol.parked.get(feature);
  if (why !== undefined)
    oweAll(mission, 'owner', event, { feature, reason: `Development cannot finish ${feature}: ${why}` });

  const question = questions.questionForOwner(mission);
  if (!question || question.seq === hooks.calledFor.question) return;
  hooks.calledFor.question = question.seq;
  oweAll(mission, 'owner', event, { reason: questions.describeQuestion(question), question: question.kind });
}

function noteAction({ hooks }: Mission, { at }: Event): void {
  hooks.hasAgentActed = true;
  for (const firing of hooks.firings) if (firing.dueAt === Infinity) firing.dueAt = Date.parse(at) + DEBOUNCE_MS;
}

function noteChange(mission: Mission, event: Event, changed: string[]): void {
  for (const hook of hooksOn(mission, 'change')) {
    const paths = pathsFor(mission, hook, changed);
    if (paths.length === 0) continue;
    const firing = owedRun(mission, hook) ?? owe(mission, hook, event, sliceOf(mission), Infinity);
    firing.occasion.paths = [...new Set([...(firing.occasion.paths ?? []), ...paths])];
    if (mission.hooks.hasAgentActed) firing.dueAt = Date.parse(event.at) + DEBOUNCE_MS;
  }
}

/**
 * Queues the hooks for a handoff. A hook that last failed runs again whatever its paths, except a `change` hook that
 * failed on the very tree that is being handed off.
 */
function beginHandoff(mission: Mission, event: Event): void {
  const {
    hooks,
    validation: { reusable },
  } = mission;
  const touched = [...(openSlice(mission)?.touched ?? [])];
  hooks.hasAgentActed = false;
  drop(mission, isOfSlice);
  for (const firing of hooks.firings) firing.dueAt = 0;
  for (const hook of [...hooksOn(mission, 'change'), ...hooksOn(mission, 'slice')]) {
    const paths = pathsFor(mission, hook, touched);
    const last = hooks.outcomes.get(hook.name);
    const isCurrent = last?.evidence !== undefined && reusable.get(runKey({ command: hook.run }))?.id === last.evidence;
    const isDue = isOfSlice(hook)
      ? hook.paths.length === 0 || paths.length > 0 || last?.passed === false
      : last?.passed === false && !isCurrent && !hooks.firings.some((each) => each.hook.name === hook.name);
    if (isDue) owe(mission, hook, event, { ...sliceOf(mission), paths });
  }
}

function oweAll(mission: Mission, moment: Moment, event: Event, occasion: Partial<Occasion> = {}): void {
  if (notifies({ on: moment }) && keepsSilent(mission.threads)) return;
  for (const hook of hooksOn(mission, moment)) owe(mission, hook, event, occasion);
}

function owe({ hooks, options }: Mission, hook: Hook, { seq, at }: Event, told: Partial<Occasion>, dueAt = 0): Firing {
  const firing = { id: `H${seq}.${options.hooks.indexOf(hook) + 1}`, hook, occasion: { at, ...told }, dueAt };
  hooks.firings.push(firing);
  return firing;
}

function owedRun({ hooks }: Mission, { name }: Hook): Firing | undefined {
  return hooks.firings.find(({ hook, hasStarted }) => hook.name === name && !hasStarted);
}

/** Cancels pending runs. A run that has started is kept, so that its outcome is always recorded. */
function drop({ hooks }: Mission, isStale: (hook: Hook) => boolean): void {
  hooks.firings = hooks.firings.filter(({ hook, hasStarted }) => hasStarted || !isStale(hook));
}

function hooksOn({ options }: Mission, moment: Moment): Hook[] {
  return options.hooks.filter(({ on }) => on === moment);
}

function isOfSlice({ on }: Hook): boolean {
  return on === 'slice';
}

function sliceOf(mission: Mission): Partial<Occasion> {
  const open = openSlice(mission);
  return { slice: open?.id, feature: open?.feature };
}

function pathsFor({ runner }: Mission, hook: Hook, paths: string[]): string[] {
  const globs = anywhere(hook.paths);
  const allow = globs.filter((glob) => !glob.startsWith('!'));
  const forbid = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const accessOf = fenceOf({ allow, forbid, ignoresCase: runner?.ignoresCase });
  return paths.filter((path) => accessOf(path) === 'allowed');
}
