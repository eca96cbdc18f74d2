import * as vscode from 'vscode';
import { someOf } from '../../../lib/text';
import { showMessage } from '../ui/messages';

/** The editor takes a file for binary if there is a zero among so many of its first bytes. */
const SNIFFED_BYTES = 512;

/** One file of a diff. It has no `left` if it was added, and no `right` if it was deleted. */
export interface FileDiff {
  file: vscode.Uri;
  left?: vscode.Uri;
  right?: vscode.Uri;
}

/**
 * Opens the native multi-file diff, in place of an earlier one with this title. That diff leaves out binary files without a
 * word, so a notification names them.
 */
export async function showDiff(title: string, files: FileDiff[]): Promise<void> {
  await closeDiffs((each) => each === title);
  const resources = files.map(({ file, left, right }) => [file, left, right]);
  await vscode.commands.executeCommand('vscode.changes', title, resources);
  // It opens as a preview, which the next file that the owner looks up would replace.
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

/** One with unsaved typing stays. */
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

/** The stable API tells a multi-file diff only by its label, to which the editor adds a count in brackets. */
function titleOf(tab: vscode.Tab | undefined): string {
  return !tab || tab.input instanceof vscode.TabInputText ? '' : tab.label.replace(/\s*[(（][^(（]*[)）]$/, '');
}
