import * as vscode from 'vscode';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { ActionableError } from '../ui/actionable-error';
import { pathIn, uriIn } from './paths';

/** Throws if any of these files has unsaved edits. Call it before rewriting them on disk. */
export function refuseUnsaved(root: string, paths: string[]): void {
  const unsaved = unsavedIn(root).filter((path) => paths.includes(path));
  if (unsaved[0] === undefined) return;
  throw new ActionableError(
    vscode.l10n.t(
      'Nothing was changed, because you have unsaved edits in {0}. Save or revert it first.',
      someOf(unsaved, 5, ', ', vscode.l10n.t),
    ),
    [{ title: vscode.l10n.t('Open File'), command: 'vscode.open', args: [uriIn(root, unsaved[0])] }],
  );
}

/** Saves these files, because the runner reads them from disk and the owner expects what is on screen. */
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

export function unsavedIn(root: string): string[] {
  return unsavedDocuments().flatMap(({ uri }) => pathIn(root, uri) ?? []);
}

export function unsavedDocuments(): (vscode.TextDocument | vscode.NotebookDocument)[] {
  const { textDocuments, notebookDocuments } = vscode.workspace;
  return [...textDocuments, ...notebookDocuments].filter(
    ({ uri, isDirty, isClosed }) => isDirty && !isClosed && uri.scheme === 'file',
  );
}
