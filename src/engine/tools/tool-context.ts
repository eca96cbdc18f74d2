import type { Role } from '../../core/conversation';
import type { NewEvent } from '../../core/events';
import type { Mission } from '../../core/mission';
import type { FileVersion } from '../../core/snapshot';
import type { Workspace } from '../../platform/workspace/workspace';
import type { Parts } from './stored-text';

/** What every tool may use. */
export interface ToolContext {
  role: Role;
  mission: Readonly<Mission>;
  workspace: Pick<Workspace, 'resolve' | 'read' | 'search' | 'temporaryImage'>;
  /** The most characters that a result may have. */
  resultLimit: number;
  record(event: NewEvent): void;
  outputOf(evidence: string): string;
  screenshotOf(evidence: string): Uint8Array | undefined;
  records: Records;
  /** Set only for a role that writes files. Records that it has seen this version of a file, whole or in part. */
  noteRead?(file: FileVersion, isWhole: boolean): Promise<void>;
}

/** What the `recall` tool reads. The runner provides it, because the records come from every feature. */
export interface Records {
  /** Returns the text that is stored under an id. Throws a `UserError` if there is none. */
  lookUp(id: string, signal: AbortSignal): Parts;
  /** Masks the lines of files that are secret now, since they may not have been when the text was stored. */
  masked(text: string): Promise<string>;
}
