import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { pathIn } from '../../../hosts/vscode/documents/paths';
import { runnersIn } from './runners';

/** A runner that does not answer must not hold up a save. */
const REPORT_TIMEOUT_MS = 500;

/** Tells the runner which files the owner saves, creates, renames or deletes, so that no agent is blamed for them. */
export function reportSaves({ follower, control }: Longhaul): vscode.Disposable {
  const report = async (uris: readonly vscode.Uri[]): Promise<void> => {
    for (const runner of await runnersIn(follower)) {
      for (const path of uris.flatMap((uri) => pathIn(runner.root, uri) ?? [])) {
        await control.sendIfRunning(runner, { type: 'report_save', path });
      }
    }
  };
  // Each change is reported twice: before it, since an agent's command may end at any moment, and after it, since a
  // command may have begun meanwhile.
  const before = (uris: readonly vscode.Uri[]): Promise<void> => Promise.race([report(uris), sleep(REPORT_TIMEOUT_MS)]);
  const ends = (files: vscode.FileRenameEvent['files']): vscode.Uri[] =>
    files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]);
  const { workspace } = vscode;
  return vscode.Disposable.from(
    workspace.onWillSaveTextDocument((event) => event.waitUntil(before([event.document.uri]))),
    workspace.onWillSaveNotebookDocument((event) => event.waitUntil(before([event.notebook.uri]))),
    workspace.onWillCreateFiles((event) => event.waitUntil(before(event.files))),
    workspace.onWillDeleteFiles((event) => event.waitUntil(before(event.files))),
    workspace.onWillRenameFiles((event) => event.waitUntil(before(ends(event.files)))),
    workspace.onDidSaveTextDocument(({ uri }) => report([uri])),
    workspace.onDidSaveNotebookDocument(({ uri }) => report([uri])),
    workspace.onDidCreateFiles(({ files }) => report(files)),
    workspace.onDidDeleteFiles(({ files }) => report(files)),
    workspace.onDidRenameFiles(({ files }) => report(ends(files))),
  );
}
