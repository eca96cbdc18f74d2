import type { Actor } from '../../../../core/evidence';
import type { Snapshot } from '../../../../core/snapshot';

/** How many jobs run at once. */
export const MAX_JOBS = 8;

/** A command that has no outcome yet, or whose processes go on. */
export interface OpenCommand {
  id: string;
  by: Actor;
  at: string;
  command: string;
  /** Another runner has started since, or the link to its machine has dropped. */
  isOrphan: boolean;
  /** Its agent has gone on, while the `command` itself runs or the `children` that it left. */
  job?: 'command' | 'children';
}

/** How a job ended. With `result`, its evidence tells. The other three are of the children that a command left. */
export interface JobReport {
  key: string;
  id: string;
  by: Actor;
  command: string;
  ending: 'result' | 'interrupted' | 'exited' | 'stopped' | 'deadline';
  notices: string[];
  /** The conversation that has been told. It is heard once the model has replied there. */
  toldIn?: string;
}

export interface JobState {
  commandsStarted: number;
  /** By id, oldest first. */
  openCommands: Map<string, OpenCommand>;
  /** While any command is open: the tree up to which their changes are accounted for. */
  window?: { snapshot: Snapshot; confined: boolean; at: string };
  unreported: JobReport[];
}

export function initialJobState(): JobState {
  return { commandsStarted: 0, openCommands: new Map(), unreported: [] };
}

/** Whether a runner that died has left a command with no outcome. */
export function hasOrphans({ jobs }: { jobs: JobState }): boolean {
  return [...jobs.openCommands.values()].some(({ isOrphan }) => isOrphan);
}

/** The id in whatever a model calls a job: `E12`, `e12`, `12`, `job E12.` */
export function jobIdIn(written: string): string | undefined {
  const number = /\bE(\d+)\b/i.exec(written)?.[1] ?? /^\D*(\d+)\D*$/.exec(written)?.[1];
  return number && `E${Number(number)}`;
}
