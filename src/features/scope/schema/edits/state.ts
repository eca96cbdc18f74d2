import type { Actor } from '../../../../core/evidence';
import type { Edit, Version } from '../../../../core/snapshot';

/** Who changed which file from which version, and the versions that were replaced on the way. */
export interface EditState {
  /** The mission's own edits by path, oldest first. A gap between two of them is someone else's change. */
  byPath: Map<string, RecordedEdit[]>;
  /** Paths whose list of edits is incomplete, since a release that recorded none changed them. The value is the last such slice. */
  unrecorded: Map<string, string | undefined>;
  /** For each change outside the scope that is still there, the edits that made it. */
  outOfScope: Map<string, Edit[]>;
  /** The version of each file that Development has last read or written, in this slice or earlier in its conversation. */
  seen: Map<string, Seen>;
  /** The path of the tool's edit that is under way. */
  editing?: string;
  /** Oldest first. */
  backups: Map<string, Backup>;
  backupsMade: number;
  /** By path, the ids of the latest backups of versions that were probably a command's own. */
  doubtfulBackups: Map<string, string[]>;
  /** The branch that the owner's folder was on while the mission worked there, and the size of its reflog then. */
  branch?: { branch: string | null; logged: number };
  /** Another branch, for which the mission has paused once. Resuming there means that the work is to go on there. */
  pausedOn?: { branch: string | null };
}

export interface RecordedEdit extends Edit {
  slice?: string;
  /** False if a command was running and did not name the file: another program may have saved it at that time. */
  isCertain: boolean;
}

export interface Seen {
  /** One, or two while it is not known whether an edit was written. Undefined stands for no file. */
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
  /** The slice that was under way. */
  slice?: string;
  /** Who replaced it. */
  by: Actor | 'owner';
  /** It holds work of the owner's that an agent took away, so the status and the report name it. */
  isNotable: boolean;
  /** It belongs in the owner's folder, though the mission has a worktree. */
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
