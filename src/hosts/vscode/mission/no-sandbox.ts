import * as vscode from 'vscode';
import { readNoSandboxRefusal } from '../../../core/no-sandbox';
import { messageOf, UserError } from '../../../lib/user-error';
import { callCli, type Cli } from '../../client/cli-process';

/** Calls `start`. If it is refused for want of a sandbox, asks the owner, keeps a yes, and tries again. */
export async function askingWithoutSandbox<Result>(cli: Cli, start: (cli: Cli) => Promise<Result>): Promise<Result> {
  try {
    return await start(cli);
  } catch (error) {
    const refusal = readNoSandboxRefusal(messageOf(error));
    if (!refusal) throw error;
    const question = vscode.l10n.t(
      'There is no sandbox. Let commands run with all your rights, in this and later missions?',
    );
    // Enter presses the first button, so that one must give no consent.
    const [again, allow] = [vscode.l10n.t('Try Again'), vscode.l10n.t('Allow on This Machine')];
    const answer = await vscode.window.showWarningMessage(
      question,
      { modal: true, detail: refusal.missing },
      again,
      allow,
    );
    if (answer === again) return askingWithoutSandbox(cli, start);
    if (answer !== allow) throw new UserError(vscode.l10n.t('Nothing was started, since there is no sandbox.'));
    await callCli(cli, ['doctor', '--allow-no-sandbox', ...(refusal.machine ? ['--machine', refusal.machine] : [])]);
    return start(cli);
  }
}
