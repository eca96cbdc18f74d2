import type { Event } from '../../../core/events';
import type { Evidence } from '../../../core/evidence';
import { isValidatorsTopic, type Mission } from '../../../core/mission';
import type { JobReport, OpenCommand } from '../schema/jobs/state';

export function applyJobs(mission: Mission, event: Event): void {
  const { openCommands } = mission.jobs;
  switch (event.type) {
    case 'runner_started':
    case 'machine_lost':
      for (const open of openCommands.values()) open.isOrphan = true;
      break;
    case 'command_started': {
      const { id, by, at, command, snapshot, confined, probe, inCheckout } = event;
      mission.jobs.commandsStarted++;
      if (probe) break;
      openCommands.set(id, { id, by, at, command, isOrphan: false, inCheckout });
      if (!inCheckout) mission.jobs.window = { snapshot, confined, at };
      break;
    }
    case 'watch_moved':
      mission.jobs.window = { snapshot: event.snapshot, confined: event.confined, at: event.at };
      break;
    case 'job_started': {
      const open = openCommands.get(event.id);
      if (open) open.job = 'command';
      break;
    }
    case 'evidence_recorded':
      return takeResult(mission, event.evidence);
    case 'children_ended':
      return close(mission, event.id, event.ending, event.notices);
    case 'command_interrupted':
      for (const id of event.id ? [event.id] : [...openCommands.keys()]) close(mission, id, 'interrupted', []);
      break;
    default:
      applyReportDelivery(mission, event);
  }
}

function applyReportDelivery(mission: Mission, event: Event): void {
  const drop = (isDropped: (report: JobReport) => boolean): void => {
    mission.jobs.unreported = mission.jobs.unreported.filter((each) => !isDropped(each));
  };
  switch (event.type) {
    case 'jobs_reported':
      if (event.conversation === undefined) return drop(({ key }) => event.keys.includes(key));
      for (const each of mission.jobs.unreported)
        if (event.keys.includes(each.key)) each.deliveredIn = event.conversation;
      break;
    case 'model_replied':
      return drop(({ deliveredIn }) => deliveredIn === event.conversation);
    case 'slice_started':
      return drop(({ by }) => by === 'development');
    case 'conversation_opened':
      // A new validator could not cite an earlier one's jobs.
      if (isValidatorsTopic(mission, event.topic)) drop(({ by }) => by === 'acceptance');
      break;
    default:
  }
}

function takeResult(mission: Mission, { id, leftRunning }: Evidence): void {
  const open = mission.jobs.openCommands.get(id);
  if (!open) return;
  report(mission, open, 'result', []);
  if (leftRunning) open.job = 'children';
  else forget(mission, id);
}

function close(mission: Mission, id: string, ending: JobReport['ending'], notices: string[]): void {
  const open = mission.jobs.openCommands.get(id);
  if (open) report(mission, open, ending, notices);
  forget(mission, id);
}

function report(mission: Mission, open: OpenCommand, ending: JobReport['ending'], notices: string[]): void {
  const { id, by, command, job } = open;
  if (job) mission.jobs.unreported.push({ key: `job:${id}:${ending}`, id, by, command, ending, notices });
}

function forget(mission: Mission, id: string): void {
  mission.jobs.openCommands.delete(id);
  if ([...mission.jobs.openCommands.values()].every(({ inCheckout }) => inCheckout)) mission.jobs.window = undefined;
}
