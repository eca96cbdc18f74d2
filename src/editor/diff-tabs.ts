import * as vscode from 'vscode';

/** One file of a diff. It has no `left` if it was added, and no `right` if it was deleted. */
export interface FileDiff {
  file: vscode.Uri;
  left?: vscode.Uri;
  right?: vscode.Uri;
}

/** Opens the native multi-file diff, in place of an earlier one with this title. */
export async function showDiff(title: string, files: FileDiff[]): Promise<void> {
  await closeDiffs((each) => each === title);
  const resources = files.map(({ file, left, right }) => [file, left, right]);
  await vscode.commands.executeCommand('vscode.changes', title, resources);
  // It opens as a preview, which the next file that the owner looks up would replace.
  if (activeDiffTitle() === title) await vscode.commands.executeCommand('workbench.action.keepEditor');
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
