import * as vscode from 'vscode';
import * as z from 'zod';
import { callCli } from '../../../hosts/client/cli-process';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { UserError } from '../../../lib/user-error';
import { ChannelSecrets } from './channel-secrets';

const Opened = z.object({ url: z.url({ protocol: /^https?$/ }), warnings: z.array(z.string()).default([]) });

/** Asks for the base branch, which also confirms the push, and runs `longhaul pr`. Asks for a token if there is no login. */
export async function createPullRequest(longhaul: Longhaul): Promise<void> {
  const { mission, repository } = await longhaul.follower.current();
  const title = vscode.l10n.t('Create Pull Request');
  const typed = await vscode.window.showInputBox({
    title,
    prompt: vscode.l10n.t(
      'Pushes the commits, and posts the report on GitHub. Into which branch? Leave it empty for the one that you were on.',
    ),
    value: mission.threads.origin?.target ?? mission.delivery.committed?.base,
    ignoreFocusOut: true,
  });
  if (typed === undefined) return;
  const args = [
    'pr',
    mission.id,
    '--json',
    '--variables-on-stdin',
    ...(typed.trim() ? [`--base=${typed.trim()}`] : []),
  ];
  const [cli, secrets] = [await longhaul.control.cli(repository.root), new ChannelSecrets(longhaul.secrets)];
  const attempt = async (): Promise<string> => {
    const input = JSON.stringify((await secrets.of(repository, 'github')) ?? {});
    return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () =>
      callCli(cli, args, { input }),
    );
  };
  const output = await attempt().catch(async (error: unknown) => {
    if (!(error instanceof UserError && /GITHUB_TOKEN|GH_TOKEN|gh auth login/.test(error.message))) throw error;
    if (await secrets.ask(repository, 'github', error.message)) return attempt();
    throw error;
  });
  const { url, warnings } = Opened.parse(JSON.parse(output));
  const open = { title: vscode.l10n.t('Open in Browser'), command: 'vscode.open', args: [vscode.Uri.parse(url)] };
  showMessage('info', [vscode.l10n.t('The pull request is at {0}', url), ...warnings].join(' '), [open]);
}
