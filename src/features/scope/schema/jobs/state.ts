import type { Actor } from '../../../../core/evidence';
import type { Snapshot } from '../../../../core/snapshot';

/** The most jobs that can run at once. */
export const MAX_JOBS = 8;

/** A command that has no outcome yet, or whose processes are still running. */
export interface OpenCommand {
  id: string;
  by: Actor;
  at: string;
  command: string;
  /** The runner that started the command has gone, or the connection to its machine has dropped. */
  isOrphan: boolean;
  inCheckout?: boolean;
  /** Set once the agent has moved on. Says what still runs: the `command` itself, or the `children` that it left. */
  job?: 'command' | 'children';
}

/**
 * How a job ended. With `result`, its evidence has the details. `exited`, `stopped` and `deadline` are about the
 * processes that a command left behind.
 */
export interface JobReport {
  key: string;
  id: string;
  by: Actor;
  command: string;
  ending: 'result' | 'interrupted' | 'exited' | 'stopped' | 'deadline';
  notices: string[];
  /** The conversation that the report was sent to. The report is dropped once the model has replied there. */
  deliveredIn?: string;
}

export interface JobState {
  commandsStarted: number;
  /** By id, oldest first. */
  openCommands: Map<string, OpenCommand>;
  /** While any command is open in the work tree: the snapshot up to which the commands' changes have been handled. */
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

/** Extracts a job's id from however a model wrote it, such as `E12`, `e12`, `12` or `job E12.` */
export function jobIdIn(written: string): string | undefined {
  const number = /\bE(\d+)\b/i.exec(written)?.[1] ?? /^\D*(\d+)\D*$/.exec(written)?.[1];
  return number && `E${Number(number)}`;
}
