import type { Event, EventOf } from '../../../../core/events';
import type { Violation } from '../../../../core/evidence';
import { addRuling, type Mission } from '../../../../core/mission';
import { openOutOfScopePaths, pathAccessIn } from './policy';

/** Tracks the scope, violations of it, and the owner's answers about paths and commands. */
export function applyFence(mission: Mission, event: Event): void {
  const { seq, at } = event;
  switch (event.type) {
    case 'scope_changed':
      changeScope(mission, event);
      break;
    case 'literal_paths_found':
      mission.fence.literalPaths = [...mission.fence.literalPaths, ...event.paths];
      break;
    case 'violation_recorded':
      recordViolation(mission, event.violation);
      break;
    case 'changes_set_aside':
      mission.fence.reverted.set(event.evidence, { before: event.before, after: event.after, paths: event.paths });
      break;
    case 'change_accepted':
      mission.fence.reverted.delete(event.evidence);
      break;
    case 'files_churned':
      for (const path of event.paths) mission.fence.generatedPaths.add(path);
      break;
    case 'files_skipped':
      mission.fence.skipped = event.files;
      break;
    case 'saves_awaited':
      mission.fence.awaitedSaves = event.paths;
      break;
    case 'runner_started':
    case 'slice_finished':
    case 'mission_paused':
    case 'mission_blocked':
    case 'mission_stopped':
      mission.fence.awaitedSaves = [];
      break;
    case 'exception_requested':
      mission.question = { seq, kind: 'exception', paths: event.paths, text: event.text };
      break;
    case 'exception_refused': {
      const text = `No exception is made for ${event.paths.join(', ')}: ${event.text}`;
      addRuling(mission, { seq, at }, text);
      mission.question = undefined;
      break;
    }
    case 'strays_found':
      mission.question = { seq, kind: 'strays', paths: event.paths };
      mission.validation.fixAttempts.unfixed = undefined;
      break;
    case 'mission_resumed':
      // The owner may have fixed these by hand, so the gate checks again.
      if (mission.question?.kind === 'strays' || mission.question?.kind === 'objections') mission.question = undefined;
      break;
    case 'command_asked':
      mission.question = { seq, kind: 'command', by: event.by, command: event.command, prefixes: event.prefixes };
      break;
    case 'command_answered':
      answerCommand(mission, event);
      break;
    case 'command_started':
    case 'command_refused':
      mission.fence.permit = undefined;
      break;
    case 'model_called':
      if (mission.fence.permit?.by === event.role) mission.fence.permit = undefined;
      break;
    default:
  }
}

function changeScope(mission: Mission, { seq, at, change, scope, grants }: EventOf<'scope_changed'>): void {
  mission.plan = { ...mission.plan, goal: { ...mission.plan.goal, scope } };
  mission.planning.given.scope = scope;
  mission.fence.grants = grants;
  const text = [
    ...(change.allow.length > 0 ? [`These may now change: ${change.allow.join(', ')}.`] : []),
    ...(change.forbid.length > 0 ? [`These must not change from now on: ${change.forbid.join(', ')}.`] : []),
  ].join(' ');
  addRuling(mission, { seq, at }, text);
  // A change that is now allowed stays the mission's own work, even if the scope is narrowed later.
  const open = new Set(openOutOfScopePaths(mission));
  for (const path of mission.fence.outOfScope.keys()) if (!open.has(path)) mission.fence.outOfScope.delete(path);
  narrowQuestion(mission);
}

function recordViolation(mission: Mission, violation: Violation): void {
  const { path, outcome, before } = violation;
  mission.fence.violations.push(violation);
  if (outcome === 'kept' && before && !mission.fence.outOfScope.has(path)) mission.fence.outOfScope.set(path, before);
  if (outcome !== 'reverted') return;
  mission.fence.outOfScope.delete(path);
  narrowQuestion(mission);
}

/** Removes the resolved paths from the open question, and closes the question when none is left. */
function narrowQuestion(mission: Mission): void {
  const {
    question,
    fence: { outOfScope },
  } = mission;
  if (question?.kind !== 'exception' && question?.kind !== 'strays') return;
  const accessOf = pathAccessIn(mission);
  const paths = question.paths.filter((path) =>
    question.kind === 'strays' ? outOfScope.has(path) : accessOf(path) !== 'allowed',
  );
  mission.question = paths.length > 0 ? { ...question, paths } : undefined;
}

function answerCommand(mission: Mission, { refusal, always }: EventOf<'command_answered'>): void {
  const { question, options } = mission;
  if (question?.kind !== 'command') return;
  const { by, command, prefixes } = question;
  const added = prefixes.length > 0 ? prefixes : [command];
  if (always) mission.options = { ...options, allowCommands: [...options.allowCommands, ...added] };
  mission.fence.permit = { by, command, refusal };
  mission.question = undefined;
}
