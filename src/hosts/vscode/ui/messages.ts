import * as vscode from 'vscode';
import { messageOf, UserError } from '../../../lib/user-error';
import { ActionableError } from './actionable-error';
import type { Action, Invocation } from './actions';
import { plain } from './plain-text';
import { StaleActionError } from './stale-action-error';

const SHOW = {
  info: 'showInformationMessage',
  warning: 'showWarningMessage',
  error: 'showErrorMessage',
} as const;

/** Shows a notification without waiting for it, and runs the action that the owner picks, if any. */
export function showMessage(level: keyof typeof SHOW, text: string, actions: Action[] = []): void {
  void vscode.window[SHOW[level]](plain(text, 900), ...actions).then((action) => action && perform(action));
}

export function showFailure(error: unknown): void {
  if (error instanceof StaleActionError) return showMessage('info', error.message, error.actions);
  if (error instanceof UserError)
    return showMessage('error', error.message, error instanceof ActionableError ? error.actions : []);
  console.error(error);
  showMessage('error', vscode.l10n.t('Longhaul met an error: {0}', messageOf(error)));
}

export async function perform({ command, args }: Invocation): Promise<void> {
  await vscode.commands.executeCommand(command, ...args);
}
