import { decodeText, MAX_FILE_BYTES } from '../lib/decode-text';
import type { SourceFile } from '../lib/source-file';
import type { Workspace } from '../platform/workspace/workspace';

export async function sourceFile(workspace: Workspace, path: string): Promise<SourceFile | undefined> {
  const bytes = await workspace.readBytes(path, MAX_FILE_BYTES);
  return bytes && { name: path, bytes };
}

export async function textOf(workspace: Workspace, path: string): Promise<string> {
  const file = await sourceFile(workspace, path);
  return file ? decodeText(file.bytes) : '';
}
