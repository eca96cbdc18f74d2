import type { Machine } from './machine';

/** A command that takes the machine down with it would otherwise be started for ever, at no cost to any budget. */
const MAX_CUTS = 10;

export interface RemoteState {
  /** The machine that has the code, unless that is the runner's own. */
  machine?: Machine;
  offline?: { since: string; reason: string };
  /** How often the link has dropped under a command since one last came to its end. */
  cuts: number;
}

export function describeOffline({ machine, offline }: RemoteState): string | undefined {
  return machine && offline && `Waiting for the machine ${machine.name}, which is offline: ${offline.reason}`;
}

/** Why the machine is not to be waited for, if so. */
export function tooManyCuts({ machine, cuts }: RemoteState): string | undefined {
  if (!machine || cuts < MAX_CUTS) return undefined;
  return `The link to the machine ${machine.name} has dropped under ${cuts} commands in a row. One of them may be the cause.`;
}

export function initialRemoteState(machine: Machine | undefined): RemoteState {
  return { machine, cuts: 0 };
}
