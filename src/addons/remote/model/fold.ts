import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';

export function applyMachine(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'machine_lost':
      if (!mission.remote.offline && mission.jobs.openCommands.size > 0) mission.remote.cuts++;
      mission.remote.offline = { since: mission.remote.offline?.since ?? event.at, reason: event.reason };
      mission.activity = {};
      break;
    case 'machine_reached':
      mission.remote.offline = undefined;
      // The owner may have changed an ignored file meanwhile, on which a check depends.
      mission.validation.reusable.clear();
      break;
    // Neither comes before the machine has answered.
    case 'runner_started':
    case 'gate_requested':
      mission.remote.offline = undefined;
      break;
    case 'evidence_recorded':
    case 'mission_resumed':
      mission.remote.cuts = 0;
      break;
    default:
  }
}
