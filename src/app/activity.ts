import type { Role } from '../core/conversation';
import type { Event } from '../core/events';
import { type Mission, openSlice } from '../core/mission';
import { overlappedValidation } from '../core/queue';

/** Folds what each role is doing now, for the status displays. */
export function followActivity(mission: Mission, event: Event): void {
  const since = event.at;
  switch (event.type) {
    case 'model_called':
      mission.activity[event.role] = { text: 'thinking', since };
      break;
    case 'model_retried': {
      const text = `trying the model again in ${Math.ceil(event.waitSeconds)} s: ${event.reason}`;
      mission.activity[event.role] = { text, since };
      break;
    }
    case 'model_awaited':
      mission.activity[event.role] = { text: `waiting for the editor: ${event.reason}`, since };
      break;
    case 'model_wait_ended':
      delete mission.activity[event.role];
      break;
    case 'tool_called':
      mission.activity[event.role] = { text: `${event.tool} ${event.subject}`.trim(), since };
      break;
    case 'command_started': {
      if (event.by !== 'runner') break;
      const text = `waiting for ${mission.validation.baseline ? 'the check' : 'the baseline of'} ${event.command}`;
      mission.activity[waiterOf(mission)] = { text, since };
      break;
    }
    case 'experiment_started':
      mission.activity[waiterOf(mission)] = { text: 'waiting for the clean checkout', since };
      break;
    case 'slice_finished':
      delete mission.activity.development;
      break;
    case 'course_judged':
    case 'advice_given':
    case 'amendment_not_drafted':
    case 'lesson_learnt':
    case 'lesson_skipped':
      delete mission.activity.master;
      break;
    case 'slice_inspected':
    case 'validation_finished':
      delete mission.activity.acceptance;
      break;
    case 'runner_started':
    case 'question_asked':
    case 'plan_proposed':
    case 'exception_requested':
    case 'hosts_requested':
    case 'amendment_drafted':
    case 'command_asked':
    case 'rehearsal_finished':
    case 'baseline_recorded':
    case 'mission_paused':
    case 'mission_blocked':
    case 'mission_stopped':
      mission.activity = {};
      break;
    default:
  }
}

/** Returns the role that waits for the runner's commands. */
function waiterOf(mission: Mission): Role {
  if (mission.stage !== 'approved') return 'master';
  // The commands of a milestone that is validated meanwhile outlast those of a handoff.
  const beside = overlappedValidation(mission);
  if (beside && !beside.experiments) return 'acceptance';
  return openSlice(mission) || !mission.validation.baseline ? 'development' : 'acceptance';
}
