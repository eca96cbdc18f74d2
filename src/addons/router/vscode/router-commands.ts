import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { WHEN } from '../../../core/command-declaration';
import { COMMAND } from '../../../core/editor-command-ids';
import { missionsIn } from '../../../hosts/client/mission-view';
import { withText } from '../../../hosts/vscode/commands/ask-text';
import { showProgress } from '../../../hosts/vscode/commands/documents';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import { refuseUnsaved } from '../../../hosts/vscode/documents/unsaved';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { askingWithoutSandbox } from '../../../hosts/vscode/mission/no-sandbox';
import { startOptions } from '../../../hosts/vscode/start/start-options';
import { ActionableError } from '../../../hosts/vscode/ui/actionable-error';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { StaleActionError } from '../../../hosts/vscode/ui/stale-action-error';
import { UserError } from '../../../lib/user-error';
import type { Repository } from '../../../platform/workspace/repository';
import { startRouter, stopRouter, writeToInbox } from '../client/router-process';
import { type Found, lookUp } from '../model/look-up';
import { type Service, SERVICES } from '../schema/channel-settings';
import { ALL_SERVICES, ChannelSecrets, SERVICE_NAMES } from './channel-secrets';
import { subjectOf } from './inbox-rows';
import { createPullRequest } from './pull-request';

export const ROUTER_EDITOR_COMMANDS: EditorCommands = {
  startRouter: { title: 'Start Router', icon: 'play', run: start },
  stopRouter: { title: 'Stop Router', icon: 'debug-stop', when: 'longhaul.routerRuns', run: stop },
  writeToInbox: { title: 'Write to Inbox', icon: 'edit', run: (longhaul, row) => write(longhaul, row, undefined) },
  replyInInbox: {
    title: 'Reply',
    icon: 'reply',
    when: WHEN.never,
    run: (longhaul, row) => write(longhaul, row, subjectOf(row)?.id),
  },
  openEventSource: { title: 'Open in Browser', icon: 'link-external', when: WHEN.never, run: openSource },
  setChannelSecrets: { title: 'Set Channel Secrets', when: 'longhaul.hasRouter', run: setSecrets },
  createPullRequest: {
    title: 'Create Pull Request',
    icon: 'git-pull-request',
    when: 'longhaul.state == done',
    run: createPullRequest,
  },
  showRoutedMission: { run: showMission },
};

async function start(longhaul: Longhaul, row: unknown): Promise<void> {
  const repository = await repositoryFor(longhaul, row);
  if (!repository || !(await turnOn(longhaul, repository))) return;
  if (isRunning(longhaul, repository)) throw new StaleActionError(vscode.l10n.t('The router is running already.'));
  refuseUnsaved(repository.root, [AGENT_FOLDER.config]);
  const settings = await longhaul.models.settings();
  const yes = await askWhetherUnattended();
  if (yes === undefined) return;
  const options = { ...startOptions(vscode.Uri.file(repository.root)), yes };
  const secrets = new ChannelSecrets(longhaul.secrets);
  for (;;) {
    const request = { settings, options, scope: { allow: [], forbid: [] } };
    const variables = await secrets.variables(repository);
    try {
      const cli = await longhaul.control.cli(repository.root);
      const progress = { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Starting the router') };
      const { notices } = await vscode.window.withProgress(progress, () =>
        askingWithoutSandbox(cli, () => startRouter(cli, { ...request, variables })),
      );
      for (const notice of notices) showMessage('warning', notice);
      return await showInbox(longhaul);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const service = serviceIn(error.message);
      if (!service) throw new ActionableError(error.message, [opensConfig(repository)]);
      // Ask for secrets that were never entered. If stored ones are at fault, show the error first.
      if (SERVICES[service].endpoint in variables || !error.message.includes('is under triggers')) {
        const title = vscode.l10n.t('Set Channel Secrets');
        throw new ActionableError(error.message, [{ title, command: COMMAND.setChannelSecrets, args: [row] }]);
      }
      if (!(await secrets.ask(repository, service))) return;
    }
  }
}

/** Returns the service whose variable an error message names, unless the error is about a line of the config. */
function serviceIn(refusal: string): Service | undefined {
  return ALL_SERVICES.find((service) => {
    const { required, optional, endpoint } = SERVICES[service];
    return !/^\S+:\d+: /m.test(refusal) && [...required, ...optional, endpoint].some((name) => refusal.includes(name));
  });
}

async function askWhetherUnattended(): Promise<boolean | undefined> {
  const ways = [
    {
      label: vscode.l10n.t('Ask Me'),
      detail: vscode.l10n.t('Each mission waits for its plan and its first slice to be approved.'),
      yes: false,
    },
    {
      label: vscode.l10n.t('Unattended'),
      detail: vscode.l10n.t('Plans, first slices and ordinary commands are approved. A waiver never is.'),
      yes: true,
    },
  ];
  const how = { title: vscode.l10n.t('Start Router'), placeHolder: vscode.l10n.t('How should its missions run?') };
  return (await vscode.window.showQuickPick(ways, { ...how, ignoreFocusOut: true }))?.yes;
}

/** Offers to add the Inbox to the config if the router is off. Returns whether the router is now configured. */
async function turnOn({ routers }: Longhaul, repository: Repository): Promise<boolean> {
  if (routers.isConfigured(repository)) return true;
  const question = vscode.l10n.t('Turn the router on in {0}?', basename(repository.root));
  const detail = vscode.l10n.t(
    'It gives each request in the Inbox to a mission in a worktree of its own. This adds "triggers" to {0}, where you can also connect GitHub, Slack and Feishu.',
    AGENT_FOLDER.config,
  );
  if (!(await vscode.window.showInformationMessage(question, { modal: true, detail }, vscode.l10n.t('Turn On'))))
    return false;
  refuseUnsaved(repository.root, [AGENT_FOLDER.config]);
  const uri = configOf(repository);
  if (!existsSync(uri.fsPath)) await vscode.workspace.fs.writeFile(uri, new Uint8Array());
  // Edit through VS Code, so that the file keeps its encoding and line endings.
  const document = await vscode.workspace.openTextDocument(uri);
  const text = document.getText();
  if (/^\s*\{/.test(text)) {
    const advice = vscode.l10n.t(
      'The settings are written as JSON. Add this to them: {0}',
      '"triggers": {"inbox": true}',
    );
    throw new ActionableError(advice, [opensConfig(repository)]);
  }
  const edit = new vscode.WorkspaceEdit();
  edit.insert(uri, document.positionAt(text.length), `${text ? '\n' : ''}triggers:\n  inbox: true\n`);
  if (!(await vscode.workspace.applyEdit(edit)) || !(await document.save())) {
    throw new ActionableError(vscode.l10n.t('{0} could not be saved.', AGENT_FOLDER.config), [opensConfig(repository)]);
  }
  await routers.refresh();
  return true;
}

async function stop(longhaul: Longhaul, row: unknown): Promise<void> {
  const repository = await repositoryFor(longhaul, row, (each) => isRunning(longhaul, each));
  if (!repository) return;
  const hasStopped = await stopRouter(repository);
  await longhaul.routers.refresh();
  if (!hasStopped) throw new StaleActionError(vscode.l10n.t('No router is running.'));
  vscode.window.setStatusBarMessage(vscode.l10n.t('The router has stopped. Its missions go on.'), 5000);
}

async function write(longhaul: Longhaul, row: unknown, to: string | undefined): Promise<void> {
  const repository = await repositoryFor(longhaul, row);
  if (!repository || !(await turnOn(longhaul, repository))) return;
  const request = {
    draft: `inbox ${to ?? ''}`,
    title: to ? vscode.l10n.t('Reply in the Inbox') : vscode.l10n.t('Write to Inbox'),
    prompt: to
      ? vscode.l10n.t('Add to the request, or say approve, reject, pause, resume or stop.')
      : vscode.l10n.t('Ask for new work, add to a task, or ask how things stand.'),
  };
  await withText(longhaul.drafts, request, undefined, async (text) => {
    await writeToInbox(await longhaul.control.cli(repository.root), repository, text, to);
    await showInbox(longhaul);
    if (isRunning(longhaul, repository)) return;
    showMessage('info', vscode.l10n.t('Your message is stored, and waits for the router.'), [
      { title: vscode.l10n.t('Start Router'), command: COMMAND.startRouter, args: [row] },
    ]);
  });
}

async function setSecrets(longhaul: Longhaul, row: unknown): Promise<void> {
  const repository = await repositoryFor(longhaul, row);
  if (!repository) return;
  const secrets = new ChannelSecrets(longhaul.secrets);
  const items: (vscode.QuickPickItem & { service: Service; forgets?: boolean })[] = [];
  for (const service of ALL_SERVICES) {
    const label = SERVICE_NAMES[service];
    const isStored = (await secrets.of(repository, service)) !== undefined;
    items.push({ label, description: isStored ? vscode.l10n.t('stored') : undefined, service });
    if (isStored) items.push({ label: vscode.l10n.t('Forget the Secrets of {0}', label), service, forgets: true });
  }
  const item = await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Set Channel Secrets') });
  if (!item) return;
  if (item.forgets) await secrets.forget(repository, item.service);
  else if (!(await secrets.ask(repository, item.service))) return;
  if (isRunning(longhaul, repository))
    showMessage('info', vscode.l10n.t('That holds from the next start of the router.'));
}

async function showMission(longhaul: Longhaul, row: unknown): Promise<void> {
  const { repository, found } = foundBy(longhaul, row);
  const { mission, dropped } = found.kind === 'task' ? found.task : {};
  if (!mission) throw new StaleActionError(dropped ?? vscode.l10n.t('That task has no mission yet.'));
  if (!missionsIn(repository).includes(mission) || !(await longhaul.follower.choose(repository, mission)))
    throw new StaleActionError(vscode.l10n.t('That mission is not here any more.'));
  await showProgress();
}

/** The event's sender may have chosen the URL, so only http and https links are opened. */
async function openSource(longhaul: Longhaul, row: unknown): Promise<void> {
  const url = urlOf(foundBy(longhaul, row).found) ?? '';
  if (!/^https?:\/\//i.test(url)) throw new UserError(vscode.l10n.t('That is not a web address: {0}', plain(url, 200)));
  await vscode.env.openExternal(vscode.Uri.parse(url));
}

function urlOf(found: Found): string | undefined {
  if (found.kind !== 'thread') return found.kind === 'task' ? found.task.pull?.url : found.trigger.url;
  const { id, triggers, tasks } = found.thread;
  const pulls = tasks.flatMap(({ pull }) => pull ?? []);
  return pulls.find(({ thread }) => thread === id)?.url ?? triggers.find(({ url }) => url)?.url ?? pulls.at(-1)?.url;
}

function foundBy({ routers }: Longhaul, row: unknown): { repository: Repository; found: Found } {
  const { root, id = '' } = subjectOf(row) ?? {};
  const view = routers.all.find(({ view }) => view.repository.root === root)?.view;
  const found = view && lookUp(view.router, id);
  if (!view || !found) throw new StaleActionError(vscode.l10n.t('That is not in the Inbox any more.'));
  return { repository: view.repository, found };
}

/** Returns the row's repository, or the only one that fits, or else asks the owner to pick one. */
async function repositoryFor(
  { follower, routers }: Longhaul,
  row: unknown,
  fits = (repository: Repository): boolean => routers.isConfigured(repository),
): Promise<Repository | undefined> {
  await routers.refresh();
  const open = await follower.repositories.list();
  if (open.length === 0) throw new UserError(vscode.l10n.t('The router works in a git repository, and none is open.'));
  const choices = open.some(fits) ? open.filter(fits) : open;
  const given = choices.find(({ root }) => root === subjectOf(row)?.root);
  if (given || choices.length === 1) return given ?? choices[0];
  const items = choices.map((each) => ({ label: plain(basename(each.root)), detail: plain(each.root), each }));
  return (await vscode.window.showQuickPick(items, { placeHolder: vscode.l10n.t('Which folder?') }))?.each;
}

function isRunning({ routers }: Longhaul, { commonDir }: Repository): boolean {
  return routers.all.some(({ view }) => view.repository.commonDir === commonDir && view.pid !== null);
}

async function showInbox({ routers }: Longhaul): Promise<void> {
  await routers.refresh();
  await vscode.commands.executeCommand('longhaul.inbox.focus', { preserveFocus: true });
}

function configOf({ root }: Repository): vscode.Uri {
  return vscode.Uri.file(join(root, AGENT_FOLDER.config));
}

function opensConfig(repository: Repository): ActionableError['actions'][number] {
  return { title: vscode.l10n.t('Open Settings File'), command: 'vscode.open', args: [configOf(repository)] };
}
