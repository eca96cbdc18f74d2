import * as vscode from 'vscode';
import { preview } from '../../hosts/vscode/commands/documents';
import type { EditorCommands } from '../../hosts/vscode/commands/editor-command';
import { detailUri } from '../../hosts/vscode/documents/detail-documents';
import { unsavedIn } from '../../hosts/vscode/documents/unsaved';
import type { Longhaul } from '../../hosts/vscode/longhaul';
import { plain } from '../../hosts/vscode/ui/plain-text';
import { someOf } from '../../lib/text';
import { messageOf, UserError } from '../../lib/user-error';
import { page, section } from '../../lib/write-markdown';
import { findRepository } from '../../platform/workspace/repository';
import type { VerifyResult } from './schema/verify-result';
import { failureOutputs, verifyReport } from './view';

/** The exit code of a change that does not hold, which is a result and no error. */
const DOES_NOT_HOLD = 1;

export const PROOF_EDITOR_COMMANDS: EditorCommands = {
  verifyBranch: { title: 'Verify This Branch', run: verifyBranch },
};

async function verifyBranch(longhaul: Longhaul): Promise<void> {
  const root = await chooseRepository();
  if (root === undefined) return;
  const unsaved = unsavedIn(root);
  if (unsaved.length > 0) {
    const names = someOf(unsaved, 5, ', ', vscode.l10n.t);
    throw new UserError(vscode.l10n.t('Only saved files can be verified. Save or revert {0} first.', names));
  }
  const result = await runVerify(longhaul, root, []).catch(async (error: unknown) => {
    // The CLI names this option when it finds nothing to compare the files with.
    if (!messageOf(error).includes('--base')) throw error;
    const base = await vscode.window.showInputBox({
      title: vscode.l10n.t('Verify This Branch'),
      prompt: vscode.l10n.t(
        'Nothing differs from the default branch. Which commit or branch should it be compared with?',
      ),
      value: 'HEAD~1',
    });
    return base ? runVerify(longhaul, root, [`--base=${base.trim()}`]) : undefined;
  });
  if (!result) return;
  const { t } = vscode.l10n;
  const title = result.holds ? t('This branch holds') : t('This branch does not hold');
  const text = page(title, verifyReport(result), section(t('Output'), ...failureOutputs(result)));
  await preview(detailUri(undefined, { kind: 'page', id: `${title}.md`, text }));
}

async function chooseRepository(): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  if (!folder && folders.length > 1) return undefined;
  const repository = folder && (await findRepository(folder.uri.fsPath));
  if (!repository)
    throw new UserError(vscode.l10n.t('Open a folder that is in a git repository, to verify its branch.'));
  return repository.root;
}

/** Returns undefined if the owner cancels. */
async function runVerify({ control }: Longhaul, root: string, args: string[]): Promise<VerifyResult | undefined> {
  const title = vscode.l10n.t('Verifying this branch');
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      const cancelled = new AbortController();
      token.onCancellationRequested(() => cancelled.abort());
      try {
        const output = await control.call(root, ['verify', '--json', ...args], {
          answers: [DOES_NOT_HOLD],
          signal: cancelled.signal,
          onProgress: (line) => progress.report({ message: plain(line.trim()) }),
        });
        return JSON.parse(output) as VerifyResult;
      } catch (error) {
        if (cancelled.signal.aborted) return undefined;
        throw error;
      }
    },
  );
}
