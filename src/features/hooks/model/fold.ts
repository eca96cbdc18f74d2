import { keepsSilent } from '../../../addons/threads/schema/state';
import type { Event } from '../../../core/events';
import { type Mission, openSlice } from '../../../core/mission';
import type { Question } from '../../../core/question';
import { anywhere, fenceOf } from '../../../core/scope';
import { guardsHandoff, type Hook, type Moment, notifies } from '../schema/hook';
import type { HookRun, HookTrigger } from '../schema/state';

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
  trackRuns(mission, event);
  enqueueForWork(mission, event);
  enqueueForOwner(mission, event, questions);
}

function trackRuns({ hooks }: Mission, event: Event): void {
  const evidence = event.type === 'evidence_recorded' ? event.evidence : undefined;
  // Development's command may have changed an ignored file, which no event shows.
  if (['files_changed', 'runner_started'].includes(event.type) || evidence?.by === 'development')
    hooks.currentRuns.clear();
  if (evidence?.by === 'runner' && !evidence.disturbed) hooks.currentRuns.add(evidence.id);
  if (event.type === 'hook_started') {
    for (const hookRun of hooks.pendingRuns) if (hookRun.id === event.id) hookRun.hasStarted = true;
    hooks.hasAgentActed = false;
  }
  if (event.type !== 'hook_finished' && event.type !== 'hook_interrupted') return;
  hooks.pendingRuns = hooks.pendingRuns.filter(({ id }) => id !== event.id);
  hooks.outcomes.set(event.name, event.type === 'hook_finished' ? event : { passed: false, ending: 'was interrupted' });
}

function enqueueForWork(mission: Mission, event: Event): void {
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
      return drop(mission, event.outcome === 'blocked' ? isSliceHook : guardsHandoff);
    // The handoff that requested the `slice` hooks ended with its runner, or with the link to its machine.
    case 'runner_started':
    case 'machine_lost':
      return drop(mission, isSliceHook);
    case 'validation_finished': {
      const { milestone } = event;
      if (mission.validation.history.at(-1) === mission.proof) return enqueueAll(mission, 'end', event);
      if (milestone !== null && mission.validation.sealed.has(milestone))
        enqueueAll(mission, 'milestone', event, { milestone });
      return;
    }
    case 'mission_stopped':
      return enqueueAll(mission, 'end', event);
    // The owner has just resumed the mission, so notifications queued while no runner was alive are obsolete.
    case 'mission_resumed':
      return drop(mission, notifies);
    default:
  }
}

/** Queues the `owner` hooks once for each halt, parked feature or question that needs the owner. */
function enqueueForOwner(mission: Mission, event: Event, questions: Questions): void {
  const { hooks } = mission;
  const halt = mission.proof ? undefined : mission.halt;
  const isNeeded = halt?.status === 'blocked' || (halt?.status === 'paused' && halt.cause !== 'owner');
  if (isNeeded && !hooks.notifiedFor.halt) enqueueAll(mission, 'owner', event, { reason: halt.reason });
  hooks.notifiedFor.halt = isNeeded;

  // When work continues past a stuck feature, the mission may not halt for hours, so notify the owner now.
  const feature = event.type === 'slice_started' ? mission.slices.at(-2)?.feature : undefined;
  const why = feature === undefined ? undefined : mission.patrol.parked.get(feature);
  if (why !== undefined)
    enqueueAll(mission, 'owner', event, { feature, reason: `Development cannot finish ${feature}: ${why}` });

  const question = questions.questionForOwner(mission);
  if (!question || question.seq === hooks.notifiedFor.question) return;
  hooks.notifiedFor.question = question.seq;
  enqueueAll(mission, 'owner', event, { reason: questions.describeQuestion(question), question: question.kind });
}

function noteAction({ hooks }: Mission, { at }: Event): void {
  hooks.hasAgentActed = true;
  for (const hookRun of hooks.pendingRuns) if (hookRun.dueAt === Infinity) hookRun.dueAt = Date.parse(at) + DEBOUNCE_MS;
}

function noteChange(mission: Mission, event: Event, changed: string[]): void {
  for (const hook of hooksOn(mission, 'change')) {
    const paths = pathsFor(mission, hook, changed);
    if (paths.length === 0) continue;
    const hookRun = queuedRun(mission, hook) ?? enqueue(mission, hook, event, sliceOf(mission), Infinity);
    hookRun.trigger.paths = [...new Set([...(hookRun.trigger.paths ?? []), ...paths])];
    if (mission.hooks.hasAgentActed) hookRun.dueAt = Date.parse(event.at) + DEBOUNCE_MS;
  }
}

/**
 * Queues the hooks for a handoff. A hook that last failed runs again whatever its paths, except a `change` hook that
 * failed on the very tree that is being handed off.
 */
function beginHandoff(mission: Mission, event: Event): void {
  const { hooks } = mission;
  const touched = [...(openSlice(mission)?.touched ?? [])];
  hooks.hasAgentActed = false;
  drop(mission, isSliceHook);
  for (const hookRun of hooks.pendingRuns) hookRun.dueAt = 0;
  for (const hook of [...hooksOn(mission, 'change'), ...hooksOn(mission, 'slice')]) {
    const paths = pathsFor(mission, hook, touched);
    const last = hooks.outcomes.get(hook.name);
    const isCurrent = hooks.currentRuns.has(last?.evidence ?? '');
    const isDue = isSliceHook(hook)
      ? hook.paths.length === 0 || paths.length > 0 || last?.passed === false
      : last?.passed === false && !isCurrent && !hooks.pendingRuns.some((each) => each.hook.name === hook.name);
    if (isDue) enqueue(mission, hook, event, { ...sliceOf(mission), paths });
  }
}

function enqueueAll(mission: Mission, moment: Moment, event: Event, trigger: Partial<HookTrigger> = {}): void {
  if (notifies({ on: moment }) && keepsSilent(mission.threads)) return;
  for (const hook of hooksOn(mission, moment)) enqueue(mission, hook, event, trigger);
}

function enqueue(
  { hooks, options }: Mission,
  hook: Hook,
  { seq, at }: Event,
  details: Partial<HookTrigger>,
  dueAt = 0,
): HookRun {
  const hookRun = { id: `H${seq}.${options.hooks.indexOf(hook) + 1}`, hook, trigger: { at, ...details }, dueAt };
  hooks.pendingRuns.push(hookRun);
  return hookRun;
}

function queuedRun({ hooks }: Mission, { name }: Hook): HookRun | undefined {
  return hooks.pendingRuns.find(({ hook, hasStarted }) => hook.name === name && !hasStarted);
}

/** Cancels pending runs. A run that has started is kept, so that its outcome is always recorded. */
function drop({ hooks }: Mission, isStale: (hook: Hook) => boolean): void {
  hooks.pendingRuns = hooks.pendingRuns.filter(({ hook, hasStarted }) => hasStarted || !isStale(hook));
}

function hooksOn({ options }: Mission, moment: Moment): Hook[] {
  return options.hooks.filter(({ on }) => on === moment);
}

function isSliceHook({ on }: Hook): boolean {
  return on === 'slice';
}

function sliceOf(mission: Mission): Partial<HookTrigger> {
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
