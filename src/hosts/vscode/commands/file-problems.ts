import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../../lib/user-error';
import { ActionableError } from '../ui/actionable-error';
import { uriIn } from '../documents/paths';

/** Awaits `attempt`. If it fails with a `file:line: message` error, adds a button that opens the file there. */
export async function withOpenFileButton<Result>(root: string, attempt: Promise<Result>): Promise<Result> {
  try {
    return await attempt;
  } catch (error) {
    if (!(error instanceof UserError) || error instanceof ActionableError) throw error;
    const [, name, line = '1'] = /^(.+?\.\w+)(?::(\d+))?: /.exec(error.message) ?? [];
    if (!name || !existsSync(resolve(root, name))) throw error;
    const uri = uriIn(root, relative(root, resolve(root, name)));
    const selection = new vscode.Range(Number(line) - 1, 0, Number(line) - 1, 0);
    // The mission's folder has a long name, which would push the problem itself out of view.
    const message = error.message.replace(/^\.agent\/missions\/[^/]+\//gm, '');
    throw new ActionableError(message, [
      { title: vscode.l10n.t('Open File'), command: 'vscode.open', args: [uri, { selection }] },
    ]);
  }
}
