import type { Router } from '../../addons/router/schema/state';
import type { Role } from '../../core/conversation';
import type { NewEvent } from '../../core/events';
import type { Mission } from '../../core/mission';
import type { FileVersion } from '../../core/snapshot';
import type { Workspace } from '../../platform/workspace/workspace';

/** What every tool may use. */
export interface ToolContext {
  role: Role;
  mission: Readonly<Mission>;
  workspace: Pick<Workspace, 'resolve' | 'read' | 'search'>;
  /** The most characters that a result may have. */
  resultLimit: number;
  record(event: NewEvent): void;
  outputOf(evidence: string): string;
  archive: Archive;
  /** Set only for a role that writes files. Records that it has seen this version of a file, whole or in part. */
  noteRead?(file: FileVersion, isWhole: boolean): Promise<void>;
}

/** Read-only access to what is stored about this repository's missions. */
export interface Archive {
  /** Returns the missions' ids, oldest first. */
  missions(): string[];
  /** Throws if the journal is damaged, or was written by a newer Longhaul. */
  mission(id: string): Mission;
  /** Streams everything that a command has printed so far. */
  output(mission: string, evidence: string, signal: AbortSignal): AsyncIterable<string> | undefined;
  /** The router's triggers, threads and tasks. */
  router(): Router;
  pitfall(id: string): string | undefined;
  /** Masks the lines of files that are secret now, since they may not have been when the text was stored. */
  masked(text: string): Promise<string>;
}
