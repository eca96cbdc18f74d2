import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { UNSAVED_LAPSE_MS } from '../../core/owner-command';
import { someOf } from '../../lib/text';
import { UserError } from '../../lib/user-error';
import { ActionableError } from './actionable-error';
import type { MissionControl } from './control';
import type { MissionFollower } from './follower';
import { pathIn, uriIn } from './paths';
import { runnersIn } from './runners';

/** Often, since this is also how a runner that the window does not follow first hears of them. */
const REPEAT_MS = UNSAVED_LAPSE_MS / 12;

/** Keeps every runner told which files have unsaved typing, so that no agent overwrites it. */
export function reportUnsaved(follower: MissionFollower, control: MissionControl): vscode.Disposable {
  const window = randomUUID();
  let told = '';
  let turn = Promise.resolve();
  const send = async (): Promise<void> => {
    for (const runner of await runnersIn(follower)) {
      await control.tell(runner, { type: 'report_unsaved', window, paths: unsavedIn(runner.root) });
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

/** For a command that is about to rewrite these files on the disk. */
export function refuseUnsaved(root: string, paths: string[]): void {
  const unsaved = unsavedIn(root).filter((path) => paths.includes(path));
  if (unsaved[0] === undefined) return;
  throw new ActionableError(
    vscode.l10n.t(
      'Nothing was changed, because you have unsaved typing in {0}. Save or revert it first.',
      someOf(unsaved, 5, ', ', vscode.l10n.t),
    ),
    [{ title: vscode.l10n.t('Open File'), command: 'vscode.open', args: [uriIn(root, unsaved[0])] }],
  );
}

/** The runner reads the disk, and the owner means what they see. */
export async function saveFiles(root: string, paths: string[]): Promise<void> {
  for (const document of unsavedDocuments()) {
    const path = pathIn(root, document.uri);
    if (path && paths.includes(path) && !(await document.save())) {
      throw new UserError(
        vscode.l10n.t('{0} has changes that could not be saved. Save or revert it, and answer again.', path),
      );
    }
  }
}

function unsavedIn(root: string): string[] {
  return unsavedDocuments().flatMap(({ uri }) => pathIn(root, uri) ?? []);
}

function unsavedDocuments(): (vscode.TextDocument | vscode.NotebookDocument)[] {
  const { textDocuments, notebookDocuments } = vscode.workspace;
  return [...textDocuments, ...notebookDocuments].filter(
    ({ uri, isDirty, isClosed }) => isDirty && !isClosed && uri.scheme === 'file',
  );
}
