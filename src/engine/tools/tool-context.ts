import type { Router } from '../../addons/router/schema/state';
import type { Role } from '../../core/conversation';
import type { NewEvent } from '../../core/events';
import type { Evidence } from '../../core/evidence';
import type { Mission } from '../../core/mission';
import type { FileVersion } from '../../core/snapshot';
import type { HttpRequest, TextChange, Visit, Workspace } from '../../platform/workspace/workspace';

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

export interface Prober {
  request(request: Omit<HttpRequest, 'timeoutSeconds'>, signal: AbortSignal): Promise<Evidence>;
  browse(visit: Omit<Visit, 'timeoutSeconds'>, signal: AbortSignal): Promise<Evidence>;
}

export type ProbeContext = ToolContext & Prober;

export interface FileChanger extends Required<Pick<ToolContext, 'noteRead'>> {
  /**
   * Changes one file, if the fence allows it. The returned `path` is spelled as on disk, and `remarks` are to follow
   * the first sentence of the tool's result.
   */
  changeFile(path: string, change: TextChange): Promise<{ path: string; line: number; remarks: string }>;
  /** Reverts an out-of-scope change, and returns a description of the outcome. */
  revertFile(path: string): Promise<string>;
}

export type FileToolContext = ToolContext & FileChanger;
