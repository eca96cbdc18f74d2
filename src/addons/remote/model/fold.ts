import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';

export function applyRemote(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'machine_lost':
      if (!mission.remote.offline && (mission.jobs.openCommands.size > 0 || mission.remote.isChecking))
        mission.remote.drops++;
      mission.remote.isChecking = false;
      mission.remote.offline = { since: mission.remote.offline?.since ?? event.at, reason: event.reason };
      mission.activity = {};
      break;
    case 'machine_reached':
      mission.remote.offline = undefined;
      break;
    // Both events are recorded only after the machine has answered, so it must be online.
    case 'runner_started':
    case 'gate_requested':
      mission.remote.offline = undefined;
      break;
    case 'command_started':
      mission.remote.isChecking ||= event.by === 'runner';
      break;
    case 'evidence_recorded':
    case 'mission_resumed':
      mission.remote.drops = 0;
      mission.remote.isChecking = false;
      break;
    default:
  }
}
