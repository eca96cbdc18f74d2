import * as vscode from 'vscode';
import { someOf } from '../../../lib/text';
import { showMessage } from '../ui/messages';

/** VS Code treats a file as binary if this many leading bytes contain a zero. */
const SNIFFED_BYTES = 512;

/** One file of a diff. It has no `left` if it was added, and no `right` if it was deleted. */
export interface FileDiff {
  file: vscode.Uri;
  left?: vscode.Uri;
  right?: vscode.Uri;
}

/**
 * Opens VS Code's multi-file diff, replacing an earlier one with the same title. That diff silently omits binary files,
 * so a notification lists them.
 */
export async function showDiff(title: string, files: FileDiff[]): Promise<void> {
  await closeDiffs((each) => each === title);
  const resources = files.map(({ file, left, right }) => [file, left, right]);
  await vscode.commands.executeCommand('vscode.changes', title, resources);
  // The diff opens in a preview tab, which the next file that the owner opens would replace.
  if (activeDiffTitle() === title) await vscode.commands.executeCommand('workbench.action.keepEditor');
  const binary: string[] = [];
  for (const { file, left, right } of files) {
    // A file that cannot be read shows as an error in the diff itself.
    const bytes = await vscode.workspace.fs.readFile(right ?? left ?? file).then(undefined, () => undefined);
    if (bytes?.subarray(0, SNIFFED_BYTES).includes(0)) binary.push(vscode.workspace.asRelativePath(file));
  }
  const names = someOf(binary, 10, ', ', vscode.l10n.t);
  if (names) showMessage('info', vscode.l10n.t('Binary files change too, which the diff may not show: {0}.', names));
}

/** Closes the diff tabs whose titles match, except those with unsaved edits. */
export async function closeDiffs(isMeant: (title: string) => boolean): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => !tab.isDirty);
  const meant = tabs.filter((tab) => isMeant(titleOf(tab)));
  if (meant.length > 0) await vscode.window.tabGroups.close(meant, true);
}

export function activeDiffTitle(): string {
  return titleOf(vscode.window.tabGroups.activeTabGroup.activeTab);
}

export function onDidChangeActiveTab(listener: () => void): vscode.Disposable {
  const { tabGroups } = vscode.window;
  return vscode.Disposable.from(tabGroups.onDidChangeTabs(listener), tabGroups.onDidChangeTabGroups(listener));
}

/** The stable API identifies a multi-file diff only by its label, to which VS Code adds a count in brackets. */
function titleOf(tab: vscode.Tab | undefined): string {
  return !tab || tab.input instanceof vscode.TabInputText ? '' : tab.label.replace(/\s*[(（][^(（]*[)）]$/, '');
}
