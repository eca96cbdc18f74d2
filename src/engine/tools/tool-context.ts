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
  /** For the role that writes files: it has been shown this version, whole or in part. */
  noteRead?(file: FileVersion, isWhole: boolean): Promise<void>;
}

/** What is stored of this repository's missions. */
export interface Archive {
  /** Their ids, oldest first. */
  missions(): string[];
  /** Refuses a journal that is damaged, or from a newer Longhaul. */
  mission(id: string): Mission;
  /** All that a command has printed so far, in parts. */
  output(mission: string, evidence: string, signal: AbortSignal): AsyncIterable<string> | undefined;
  /** The router's triggers, threads and tasks. */
  router(): Router;
  pitfall(id: string): string | undefined;
  /** Hides the lines of files that are secret now, and may not have been when the text was stored. */
  masked(text: string): Promise<string>;
}

export interface Prober {
  request(request: Omit<HttpRequest, 'timeoutSeconds'>, signal: AbortSignal): Promise<Evidence>;
  browse(visit: Omit<Visit, 'timeoutSeconds'>, signal: AbortSignal): Promise<Evidence>;
}

export type ProbeContext = ToolContext & Prober;

export interface FileChanger extends Required<Pick<ToolContext, 'noteRead'>> {
  /** Makes a change to one file, if the fence allows it. `path` is the true spelling, and `remarks` follow the result's first sentence. */
  changeFile(path: string, change: TextChange): Promise<{ path: string; line: number; remarks: string }>;
  /** Takes back a change outside the scope, and says what came of that. */
  revertFile(path: string): Promise<string>;
}

export type FileToolContext = ToolContext & FileChanger;
