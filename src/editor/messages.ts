import * as vscode from 'vscode';
import type { Action } from './actions';
import { plain } from './plain-text';

const SHOW = {
  info: 'showInformationMessage',
  warning: 'showWarningMessage',
  error: 'showErrorMessage',
} as const;

/** Shows a notification, and does the action that the owner picks, whenever that is. Nothing waits for it. */
export function showMessage(level: keyof typeof SHOW, text: string, actions: Action[] = [], take = perform): void {
  void vscode.window[SHOW[level]](plain(text, 900), ...actions).then((action) => action && take(action));
}

export async function perform({ command, args }: Action): Promise<void> {
  await vscode.commands.executeCommand(command, ...args);
}
