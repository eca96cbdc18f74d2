import type { Event, NewEvent } from '../core/events';
import type { Workspace } from '../platform/workspace/workspace';

/** Syncs the mission's readable files under `.agent/` with its state, in both directions. */
export interface MissionFiles {
  /** Called with each recorded event. Schedules the writes that it makes necessary. */
  onEvent(event: Event): void;
  /** Syncs NOTES.md alone, in both directions, even during a hold. */
  syncNotes(): Promise<void>;
  /** Writes every file now. Does nothing during a hold. */
  flush(): Promise<void>;
  /** Waits until all holds have ended, and then writes every file. */
  flushWhenFree(): Promise<void>;
  /** Flushes pending writes, then suspends all but `syncNotes` until the returned function is called. Holds may overlap. */
  hold(): Promise<() => void>;
  /** Until the returned function is called, a command can write these files, so an edit is not assumed to be the owner's. */
  expose(): () => void;
  /** Marks the owner's version of a file as taken into the mission, so that it may be overwritten. */
  adopt(name: string, bytes: Uint8Array): void;
  /** Returns the files of the approved plan that the owner has edited, by name. */
  planEdits(): Map<string, Uint8Array>;
  close(): Promise<void>;
}

/** What the file sync needs from its session. */
export interface MissionFilesHost {
  /** The owner's folder. */
  home: Workspace;
  notice(text: string): void;
  record: (event: NewEvent) => void;
  /** True if the editor has reported a save of this file since `time`, by the host's clock. */
  isSavedSince(path: string, time: number): boolean;
}
