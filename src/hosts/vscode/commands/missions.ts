import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { missionFile } from '../../../core/agent-folder';
import { COMMAND } from '../../../core/editor-command-ids';
import { UserError } from '../../../lib/user-error';
import { Deletion } from '../../client/deletion';
import { openOrPreview } from '../../client/files-only-mission';
import { everyMission } from '../../client/mission-list';
import { missionsIn } from '../../client/mission-view';
import { runningMission } from '../../client/running-mission';
import { ActionableError } from '../ui/actionable-error';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../ui/messages';
import { pathIn } from '../documents/paths';
import { plain } from '../ui/plain-text';
import { StaleActionError } from '../ui/stale-action-error';
import { refuseUnsaved } from '../documents/unsaved';
import { factsOf, type MissionEntry, rowIdOf, stateOf, titleOf } from '../views/mission-rows';
import { showProgress } from './documents';
import { resumeWithProgress } from './resume-mission';

const MissionAction = z.object({
  root: z.string(),
  mission: z.string(),
  command: z.string(),
  args: z.array(z.unknown()),
});

/** Runs an action that `forMission` has tied to a mission. */
export async function actOnMission({ follower }: Longhaul, argument: unknown): Promise<void> {
  const { root, mission, command, args } = MissionAction.parse(argument);
  const repository = (await follower.repositories.list()).find((each) => each.root === root);
  if (!repository) throw new StaleActionError(vscode.l10n.t('That mission is not here any more.'));
  if (!missionsIn(repository).includes(mission)) throw gone();
  const isShown = (): boolean => follower.view?.repository.root === root && follower.view.store.id === mission;
  if (!isShown()) await follower.choose(repository, mission);
  if (!isShown()) throw new UserError(follower.damage?.message ?? vscode.l10n.t('That mission is not here any more.'));
  await vscode.commands.executeCommand(command, ...args);
}

/** Switches to a mission. `argument` is a row's id, or a folder, which means its running or newest mission. */
export async function switchFolder(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { follower } = longhaul;
  const folder = (await follower.repositories.list()).find(({ root }) => root === argument);
  const latest = folder && ((await runningMission(folder))?.id ?? missionsIn(folder).at(-1));
  if (folder && latest) return follower.follow(folder, latest).then(showProgress);
  const entry = await entryFor(longhaul, argument, vscode.l10n.t('Switch Mission'), () => true);
  if (!entry) return;
  const { repository, listed } = entry;
  if ('error' in listed) throw new UserError(listed.error);
  if (!listed.startedAt) return offerRebuild(longhaul, entry);
  if (listed.elsewhere) {
    const args = [vscode.Uri.file(listed.elsewhere), { forceNewWindow: true }];
    return showMessage('info', vscode.l10n.t('That mission belongs to another work tree, {0}.', listed.elsewhere), [
      { title: vscode.l10n.t('Open in a New Window'), command: 'vscode.openFolder', args },
    ]);
  }
  if (!(await follower.choose(repository, listed.id)))
    throw new UserError(vscode.l10n.t('That mission was started in a work tree that is gone, so it cannot be shown.'));
  if (typeof argument !== 'string') await showProgress();
}

export async function archiveMission(longhaul: Longhaul, argument: unknown): Promise<void> {
  const entry = await entryFor(longhaul, argument, vscode.l10n.t('Archive Mission'), ({ listed }) => !listed.archived);
  if (!entry) return;
  refuseRunning(entry);
  await change(longhaul, entry, 'archive');
}

export async function unarchiveMission(longhaul: Longhaul, argument: unknown): Promise<void> {
  const title = vscode.l10n.t('Bring a Mission Back from the Archive');
  const entry = await entryFor(longhaul, argument, title, ({ listed }) => listed.archived);
  if (entry) await change(longhaul, entry, 'unarchive');
}

export async function deleteMission(longhaul: Longhaul, argument: unknown): Promise<void> {
  const entry = await entryFor(longhaul, argument, vscode.l10n.t('Delete Mission'), () => true);
  if (!entry) return;
  refuseRunning(entry);
  const ask = async (...flags: string[]): Promise<Deletion> =>
    Deletion.parse(JSON.parse(await call(longhaul, entry, 'delete', '--dry-run', ...flags)));
  const plan = await ask();
  const [remove, discard] = [vscode.l10n.t('Delete'), vscode.l10n.t('Discard Work Too…')];
  const choice = await confirm(plan, plan.needsDiscard ? [discard] : plan.unmerged ? [remove, discard] : [remove]);
  if (!choice) return;
  const flags = choice === discard ? ['--discard-work'] : [];
  const shown = choice === discard ? await ask(...flags) : plan;
  if (choice === discard && !(await confirm(shown, [vscode.l10n.t('Delete and Discard the Work')]))) return;
  refuseUnsavedEdits(entry, choice === discard);
  await change(longhaul, entry, 'delete', '--yes', '--digest', shown.digest, ...flags);
}

/** Stops a mission from the list, which need not be the one that the window shows. */
export async function stopListed(longhaul: Longhaul, argument: unknown): Promise<void> {
  const entry = await entryFor(longhaul, argument, vscode.l10n.t('Stop Mission'), () => true);
  if (entry) await change(longhaul, entry, 'stop');
}

function confirm({ title, goes, stays }: Deletion, choices: string[]): Thenable<string | undefined> {
  const list = (parts: string[]): string => parts.map((part) => `• ${plain(part)}`).join('\n');
  const detail = [
    vscode.l10n.t('This goes, and cannot be brought back:\n{0}', list(goes)),
    vscode.l10n.t('This stays:\n{0}', list(stays)),
  ].join('\n\n');
  const question = vscode.l10n.t('Delete the mission “{0}”?', plain(title, 80));
  return vscode.window.showWarningMessage(question, { modal: true, detail }, ...choices);
}

function refuseRunning(entry: MissionEntry): void {
  const { listed } = entry;
  if ('error' in listed || listed.runnerPid === null) return;
  throw new ActionableError(vscode.l10n.t('“{0}” is running. Stop it first.', plain(listed.title, 80)), [
    { title: vscode.l10n.t('Stop Mission'), command: COMMAND.stopListed, args: [rowIdOf(entry)] },
  ]);
}

/** The deletion's preview sees only the disk, so unsaved edits in the affected folders would be lost unannounced. */
function refuseUnsavedEdits({ repository, listed }: MissionEntry, discardsWork: boolean): void {
  const worktree = 'error' in listed || discardsWork ? null : listed.worktree;
  for (const root of [join(repository.root, missionFile(listed.id, '')), worktree]) {
    if (!root || !existsSync(root)) continue;
    refuseUnsaved(
      root,
      vscode.workspace.textDocuments.flatMap(({ uri }) => pathIn(root, uri) ?? []),
    );
  }
}

async function offerRebuild(longhaul: Longhaul, { repository, listed }: MissionEntry): Promise<void> {
  const question = vscode.l10n.t('Only the files of this mission are here. Resuming rebuilds it from them.');
  if (await vscode.window.showInformationMessage(question, { modal: true }, vscode.l10n.t('Resume')))
    await resumeWithProgress(longhaul, await openOrPreview(repository, listed.id), {});
}

async function change(longhaul: Longhaul, entry: MissionEntry, ...words: [string, ...string[]]): Promise<void> {
  await longhaul.follower.pollAfter(() => call(longhaul, entry, ...words));
  await longhaul.missions.read();
}

async function call(
  { control }: Longhaul,
  { repository, listed }: MissionEntry,
  ...words: [string, ...string[]]
): Promise<string> {
  const folder = ('error' in listed ? null : listed.elsewhere) ?? repository.root;
  try {
    return await control.call(folder, [...words, '--json', '--', listed.id]);
  } catch (error) {
    throw everyMission(repository).includes(listed.id) ? error : gone();
  }
}

function gone(): StaleActionError {
  return new StaleActionError(vscode.l10n.t('That mission has been deleted meanwhile.'));
}

/** Returns the mission of the row in `argument`, or else lets the owner pick one for which `fits` is true. */
async function entryFor(
  { follower, missions }: Longhaul,
  argument: unknown,
  title: string,
  fits: (entry: MissionEntry) => boolean,
): Promise<MissionEntry | undefined> {
  const reading = follower.refresh().then(() => missions.read());
  const all = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => reading);
  // A button in a view's title receives the focused row, which may belong to another view.
  if (typeof argument === 'string' && argument.startsWith('mission ')) {
    const entry = all.find((each) => rowIdOf(each) === argument);
    if (!entry) throw gone();
    return entry;
  }
  const items = (archived: boolean): (vscode.QuickPickItem & { entry?: MissionEntry })[] =>
    all
      .filter((entry) => fits(entry) && entry.listed.archived === archived)
      .map((entry) => ({
        label: `$(${stateOf(entry.listed).icon}) ${plain(titleOf(entry.listed), 80)}`,
        description: entry.isShown ? vscode.l10n.t('shown') : undefined,
        detail: plain(`${factsOf(entry, all, Date.now())} · ${entry.listed.id}`),
        entry,
      }));
  if (!all.some(fits)) throw new StaleActionError(vscode.l10n.t('The open folders have no mission for that.'));
  const archivedGroup = {
    label: vscode.l10n.t('Archived'),
    kind: vscode.QuickPickItemKind.Separator,
    entry: undefined,
  };
  const how = { title, placeHolder: vscode.l10n.t('Which mission?'), matchOnDetail: true };
  return (await vscode.window.showQuickPick([...items(false), archivedGroup, ...items(true)], how))?.entry;
}
