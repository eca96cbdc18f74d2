import type { Machine } from './machine';

/** Without this limit, a command that crashes the machine would be restarted for ever, and no budget would stop it. */
const MAX_DROPS = 10;

export interface RemoteState {
  /** The remote machine that has the code. Absent for a local mission. */
  machine?: Machine;
  offline?: { since: string; reason: string };
  /** How often the link has dropped during a command since a command last finished. */
  drops: number;
  /** Whether one of the runner's own commands is under way. In a checkout, that is not among the open commands. */
  isChecking?: boolean;
}

export function describeOffline({ machine, offline }: RemoteState): string | undefined {
  return machine && offline && `Waiting for the machine ${machine.name}, which is offline: ${offline.reason}`;
}

/** Returns a reason to stop waiting for the machine if its link has dropped too often. */
export function tooManyDrops({ machine, drops }: RemoteState): string | undefined {
  if (!machine || drops < MAX_DROPS) return undefined;
  return `The link to the machine ${machine.name} has dropped under ${drops} commands in a row. One of them may be the cause.`;
}

export function initialRemoteState(machine: Machine | undefined): RemoteState {
  return { machine, drops: 0 };
}
