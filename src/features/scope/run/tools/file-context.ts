import type { ToolContext } from '../../../../engine/tools/tool-context';
import type { TextChange } from '../../../../platform/workspace/workspace';

/** What the tools that change files need, in addition to what every tool has. */
export interface FileChanger extends Required<Pick<ToolContext, 'noteRead'>> {
  /**
   * Changes one file, if the fence allows it. The returned `path` is spelled as on disk, and `remarks` are to follow
   * the first sentence of the tool's result. For `hint`, see `TextWithHint`.
   */
  changeFile(path: string, change: TextChange): Promise<{ path: string; line: number; remarks: string; hint?: string }>;
  /** Reverts Development's change, with `all` in every slice, and returns a description of the outcome. */
  revertFile(path: string, all: boolean): Promise<string>;
}

export type FileToolContext = ToolContext & FileChanger;
