import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Drafts } from '../ui/drafts';
import { plain } from '../ui/plain-text';
import { openTemplate, templates } from '../start/templates';
import { BACK, pickRow } from '../ui/steps';

export const GOAL_DRAFT = 'goal';

/** The goal as typed text, or the document that contains it. */
export type GoalSource = string | vscode.TextDocument;

interface Choice extends vscode.QuickPickItem {
  take(typed: string): Promise<GoalSource | undefined>;
}

export async function askGoal(drafts: Drafts, root: string): Promise<GoalSource | undefined> {
  const pick = vscode.window.createQuickPick<Choice>();
  const typed: Choice = {
    label: `$(arrow-right) ${vscode.l10n.t('Use the goal typed above')}`,
    take: (text) => Promise.resolve(text),
  };
  const choices = [typed, ...openFileChoices(), fromTemplate(drafts, root), chooseFile(root)];
  pick.title = vscode.l10n.t('Start a Mission in {0}', plain(basename(root), 60));
  pick.placeholder = vscode.l10n.t('What should be true when it is done, and what must be left alone?');
  pick.ignoreFocusOut = true;
  pick.items = choices.map((choice) => Object.assign(choice, { alwaysShow: true }));
  pick.value = drafts.get(GOAL_DRAFT);
  pick.onDidChangeValue((text) => drafts.set(GOAL_DRAFT, text));
  const choice = await new Promise<Choice | undefined>((resolve) => {
    pick.onDidAccept(() => {
      const [selected = typed] = pick.selectedItems;
      if (selected !== typed || pick.value.trim()) resolve(selected);
    });
    pick.onDidHide(() => resolve(undefined));
    pick.show();
  });
  const { value } = pick;
  pick.dispose();
  return choice?.take(value);
}

function openFileChoices(): Choice[] {
  const document = vscode.window.activeTextEditor?.document;
  const isOwn = document && ['file', 'untitled'].includes(document.uri.scheme);
  if (!isOwn || !document.getText().trim()) return [];
  const description = plain(vscode.workspace.asRelativePath(document.uri));
  return [
    { label: `$(file) ${vscode.l10n.t('Use the open file')}`, description, take: () => Promise.resolve(document) },
  ];
}

function fromTemplate(drafts: Drafts, root: string): Choice {
  return {
    label: `$(note) ${vscode.l10n.t('Write it from a template…')}`,
    description: vscode.l10n.t('feature, bug, migration or new project'),
    async take(typed) {
      const placeholder = vscode.l10n.t('It opens as a document for you to fill in');
      const picked = await pickRow({ title: vscode.l10n.t('What Kind of Goal?'), placeholder, choices: templates() });
      if (picked === BACK) return askGoal(drafts, root);
      if (picked) await openTemplate(picked, typed.trim());
      return undefined;
    },
  };
}

function chooseFile(root: string): Choice {
  return {
    label: `$(folder-opened) ${vscode.l10n.t('Choose a file…')}`,
    async take() {
      const [uri] =
        (await vscode.window.showOpenDialog({
          title: vscode.l10n.t('Choose the Goal'),
          defaultUri: vscode.Uri.file(root),
        })) ?? [];
      return uri && vscode.workspace.openTextDocument(uri);
    },
  };
}
