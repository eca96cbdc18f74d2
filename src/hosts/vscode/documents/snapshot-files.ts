import * as vscode from 'vscode';
import * as z from 'zod';
import { fileAt } from '../../client/diffs';
import type { MissionFollower } from '../mission/follower';
import { uriIn } from './paths';

export const TREE_SCHEME = 'longhaul-tree';

/** A file in one of a mission's snapshots. With `slice`, a comment on it is a comment on that slice. */
const TreeFile = z.object({
  mission: z.string(),
  snapshot: z.string(),
  path: z.string(),
  slice: z.string().optional(),
});
export type TreeFile = z.infer<typeof TreeFile>;

/** It has the real file's path, or a diff with that file would show as a rename. */
export function treeUri(root: string, { mission, snapshot, path, slice }: TreeFile): vscode.Uri {
  return uriIn(root, path).with({ scheme: TREE_SCHEME, query: JSON.stringify({ mission, snapshot, path, slice }) });
}

export function treeFileOf(uri: vscode.Uri): TreeFile | undefined {
  if (uri.scheme !== TREE_SCHEME) return undefined;
  try {
    return TreeFile.parse(JSON.parse(uri.query));
  } catch {
    return undefined;
  }
}

/** Serves snapshots as bytes, so that the editor decodes them just as it does the real files. */
export function serveTreeFiles(follower: MissionFollower): vscode.Disposable {
  const readFile = async (uri: vscode.Uri): Promise<Uint8Array> => {
    const file = treeFileOf(uri);
    // A tab that a reload brings back asks before the first look is over.
    if (!follower.view) await follower.refresh();
    const { view } = follower;
    const bytes = file && view?.mission.id === file.mission && (await fileAt(view, file.snapshot, file.path));
    if (!bytes) throw vscode.FileSystemError.FileNotFound(uri);
    return bytes;
  };
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: () => vscode.Disposable.from(),
    watch: () => vscode.Disposable.from(),
    stat: async (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: (await readFile(uri)).length }),
    readFile,
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(TREE_SCHEME, provider, {
    isCaseSensitive: true,
    isReadonly: new vscode.MarkdownString(
      vscode.l10n.t("This is the file as it was in one of the mission's snapshots."),
    ),
  });
}
