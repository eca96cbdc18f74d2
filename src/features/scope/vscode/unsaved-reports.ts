import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { UNSAVED_LAPSE_MS } from '../../../core/owner-command';
import type { MissionControl } from '../../../hosts/vscode/mission/control';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { unsavedDocuments, unsavedIn } from '../../../hosts/vscode/documents/unsaved';
import { runnersIn } from './runners';

/** Often, since this is also how a runner that the window does not follow first hears of them. */
const REPEAT_MS = UNSAVED_LAPSE_MS / 12;

/** Keeps every runner told which files have unsaved edits, so that no agent overwrites it. */
export function reportUnsaved(follower: MissionFollower, control: MissionControl): vscode.Disposable {
  const window = randomUUID();
  let told = '';
  let turn = Promise.resolve();
  const send = async (): Promise<void> => {
    for (const runner of await runnersIn(follower)) {
      await control.sendIfRunning(runner, { type: 'report_unsaved', window, paths: unsavedIn(runner.root) });
    }
  };
  const report = (isRepeat = false): void => {
    const files = unsavedDocuments().map(({ uri }) => uri.toString());
    const state = files.length > 0 ? [follower.view?.runnerPid, ...files].join('\n') : '';
    // In turn, so that an older report cannot overtake a newer one.
    if (state !== told || (isRepeat && state)) turn = turn.then(send).catch(console.error);
    told = state;
  };
  const timer = setInterval(() => report(true), REPEAT_MS);
  const { workspace } = vscode;
  const changes: vscode.Event<unknown>[] = [
    follower.onDidChange,
    workspace.onDidOpenTextDocument,
    workspace.onDidChangeTextDocument,
    workspace.onDidSaveTextDocument,
    workspace.onDidCloseTextDocument,
    workspace.onDidChangeNotebookDocument,
    workspace.onDidSaveNotebookDocument,
    workspace.onDidCloseNotebookDocument,
  ];
  return vscode.Disposable.from(...changes.map((on) => on(() => report())), { dispose: () => clearInterval(timer) });
}
