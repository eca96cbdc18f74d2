import type { Actor } from '../../../../core/evidence';
import type { Edit, Version } from '../../../../core/snapshot';

/** The history of the mission's edits to each file, and backups of the versions that they replaced. */
export interface EditState {
  /** The mission's own edits by path, oldest first. A gap between two of them is someone else's change. */
  byPath: Map<string, RecordedEdit[]>;
  /**
   * Paths whose list of edits is incomplete, because a release that did not record edits changed them. The value is the
   * last slice in which that happened.
   */
  unrecorded: Map<string, string | undefined>;
  /** For each out-of-scope change that is still on disk, the edits that made it. */
  outOfScope: Map<string, Edit[]>;
  /** The version of each file that Development last read or wrote, in this slice or earlier in its conversation. */
  seen: Map<string, Seen>;
  /** The path that a file tool is editing right now. */
  editing?: string;
  /** Oldest first. */
  backups: Map<string, Backup>;
  backupsMade: number;
  /** By path, the ids of the latest backups whose content a command probably wrote. Only a few of these are kept. */
  doubtfulBackups: Map<string, string[]>;
  /** The branch that the owner's folder was on while the mission worked there, and the size of its reflog then. */
  branch?: { branch: string | null; logged: number };
  /** Another branch, for which the mission has paused. If the owner resumes on it, the work continues there. */
  pausedOn?: { branch: string | null };
}

export interface RecordedEdit extends Edit {
  slice?: string;
  /**
   * Whether the mission certainly made the edit. False if it appeared during a command that did not name the file,
   * since another program may have saved the file at that time.
   */
  isCertain: boolean;
}

export interface Seen {
  /** One version, or two while it is unknown whether an edit was written. Undefined means that there is no file. */
  versions: (Version | undefined)[];
  wasRead: boolean;
}

/** A version of a file that the mission replaced or removed, and had not written itself. */
export interface Backup {
  /** Such as `B3`. */
  id: string;
  path: string;
  version: Version;
  at: string;
  /** The slice that was open at the time. */
  slice?: string;
  /** Who replaced this version. */
  by: Actor | 'owner';
  /** The version holds work of the owner's that an agent removed, so the status and the report mention it. */
  isNotable: boolean;
  /** The file belongs in the owner's folder, although the mission has a worktree. */
  home: boolean;
}

export function initialEditState(): EditState {
  return {
    byPath: new Map(),
    unrecorded: new Map(),
    outOfScope: new Map(),
    seen: new Map(),
    backups: new Map(),
    backupsMade: 0,
    doubtfulBackups: new Map(),
  };
}
