import * as vscode from 'vscode';
import * as z from 'zod';
import { parseJsonAs } from '../../../lib/parse-json';
import { fileAt } from '../../client/diffs';
import type { MissionFollower } from '../mission/follower';
import { uriIn } from './paths';

export const SNAPSHOT_SCHEME = 'longhaul-tree';

/** A file in one of a mission's snapshots. With `slice`, a comment on it is a comment on that slice. */
const SnapshotFile = z.object({
  mission: z.string(),
  snapshot: z.string(),
  path: z.string(),
  slice: z.string().optional(),
});
export type SnapshotFile = z.infer<typeof SnapshotFile>;

/** Returns the URI of a snapshot's file. It uses the real file's path, or a diff of the two would show a rename. */
export function snapshotUri(root: string, { mission, snapshot, path, slice }: SnapshotFile): vscode.Uri {
  return uriIn(root, path).with({ scheme: SNAPSHOT_SCHEME, query: JSON.stringify({ mission, snapshot, path, slice }) });
}

export function snapshotFileOf(uri: vscode.Uri): SnapshotFile | undefined {
  if (uri.scheme !== SNAPSHOT_SCHEME) return undefined;
  return parseJsonAs(SnapshotFile, uri.query);
}

/** Serves snapshots as bytes, so that the editor decodes them just as it does the real files. */
export function serveSnapshotFiles(follower: MissionFollower): vscode.Disposable {
  const readFile = async (uri: vscode.Uri): Promise<Uint8Array> => {
    const file = snapshotFileOf(uri);
    // A tab restored by a reload requests its content before the follower's first poll has finished.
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
  return vscode.workspace.registerFileSystemProvider(SNAPSHOT_SCHEME, provider, {
    isCaseSensitive: true,
    isReadonly: new vscode.MarkdownString(
      vscode.l10n.t("This is the file as it was in one of the mission's snapshots."),
    ),
  });
}
