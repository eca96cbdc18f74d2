import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';

/** The fold of runners, options, messages and halts. */
export function applySteering(mission: Mission, event: Event): void {
  if (event.duringCommand !== undefined) mission.ownerCommands.set(event.duringCommand, {});
  switch (event.type) {
    case 'owner_command_finished':
      mission.ownerCommands.set(event.id, { reply: event.reply });
      break;
    case 'work_queued':
      mission.isQueued = true;
      break;
    case 'runner_started':
      mission.isQueued = false;
      mission.runner = {
        models: event.models,
        spare: event.spare,
        sandbox: event.sandbox,
        ignoresCase: event.ignoresCase,
        browser: event.browser,
      };
      mission.validation.reusable.clear();
      break;
    case 'window_learnt':
      if (mission.runner) mission.runner.window = event.tokens;
      break;
    case 'gate_requested':
      mission.validation.reusable.clear();
      break;
    case 'options_changed':
      mission.options = { ...mission.options, ...event.options };
      break;
    case 'message_sent':
      mission.instructions.push({ seq: event.seq, at: event.at, kind: 'message', text: event.text });
      break;
    case 'mission_paused':
      mission.halt = { status: 'paused', reason: event.reason, cause: event.cause };
      break;
    case 'mission_blocked':
      mission.halt = { status: 'blocked', reason: event.reason };
      break;
    case 'mission_stopped':
      mission.halt = { status: 'stopped', reason: event.reason };
      break;
    case 'mission_resumed':
      if (mission.halt?.status === 'blocked') mission.validation.fixAttempts = { fixRounds: 0 };
      // The owner may have mended things while it stood, so a failure is looked at again. A crash changes nothing.
      if (mission.halt || mission.question) mission.validation.fixAttempts.unfixed = undefined;
      mission.halt = undefined;
      break;
    default:
  }
}
