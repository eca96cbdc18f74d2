import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import { UserError } from '../../../lib/user-error';
import { findRepository, type Repository } from '../../../platform/workspace/repository';
import { ActionableError } from '../ui/actionable-error';
import type { Longhaul } from '../longhaul';
import { plain } from '../ui/plain-text';
import { openFolders } from '../mission/repositories';
import { startOptions } from '../start/start-options';
import { type Choices, NO_CHOICES, settingsOf } from '../start/choices';
import { ChoicesDraft } from '../start/draft';
import { confirmChoices } from '../start/summary';
import { firstBlank } from '../start/templates';
import { BACK } from '../ui/steps';
import { askGoal, GOAL_DRAFT, type GoalSource } from './ask-goal';
import { showProgress } from './documents';
import { showLaunch } from './launch-progress';

/** A key binding or another extension may give the goal as the argument. */
export function startMission(longhaul: Longhaul, goal: unknown): Promise<void> {
  return start(longhaul, typeof goal === 'string' && goal.trim() ? goal : undefined);
}

export async function startMissionInWorktree(longhaul: Longhaul, goal: unknown): Promise<void> {
  const once = { worktree: true };
  if (goal instanceof vscode.Uri) return start(longhaul, await vscode.workspace.openTextDocument(goal), once);
  return start(longhaul, typeof goal === 'string' && goal.trim() ? goal : undefined, once);
}

export async function startMissionFromFile(longhaul: Longhaul, uri: unknown): Promise<void> {
  const document =
    uri instanceof vscode.Uri ? await vscode.workspace.openTextDocument(uri) : vscode.window.activeTextEditor?.document;
  if (!document) throw new UserError(vscode.l10n.t('Open the file that holds the goal first.'));
  await start(longhaul, document);
}

/** The lens gives a file of the plan. From the palette, the owner picks one. */
export async function startMissionFromPlan(longhaul: Longhaul, given: unknown, worktree?: unknown): Promise<void> {
  const title = vscode.l10n.t('Start a Mission from a Plan: Pick Any of Its Files');
  const defaultUri = vscode.window.activeTextEditor?.document.uri ?? openFolders()[0]?.uri;
  const plan = given instanceof vscode.Uri ? given : (await vscode.window.showOpenDialog({ title, defaultUri }))?.[0];
  if (!plan) return;
  // The runner reads the plan from disk.
  const folder = vscode.Uri.joinPath(plan, '..').path.replace(/(\/changes\/[^/]+)\/specs\/.*/, '$1');
  for (const each of vscode.workspace.textDocuments)
    if (each.isDirty && each.uri.path.startsWith(`${folder}/`) && /\.(md|txt|json)$/i.test(each.uri.path))
      await each.save();
  await start(longhaul, { plan }, worktree === true ? { worktree } : {});
}

/** A goal, or a file of another tool's plan. */
type Source = GoalSource | { plan: vscode.Uri };

function isPlan(source: Source | undefined): source is { plan: vscode.Uri } {
  return typeof source === 'object' && 'plan' in source;
}

async function start(longhaul: Longhaul, given: Source | undefined, once: Partial<Choices> = {}): Promise<void> {
  const { control, drafts } = longhaul;
  const folder = await chooseFolder();
  const repository = folder && (await repositoryOrOffer(longhaul, folder));
  if (!folder || !repository) return;
  // A goal given as text starts at once, without the saved choices, since the owner would not get to see them.
  const isAtOnce = typeof given === 'string';
  const draft = new ChoicesDraft(drafts, repository.root, {
    ...(isAtOnce && { ...NO_CHOICES, agent: undefined }),
    ...once,
  });
  if (!draft.choices.worktree) {
    const action = isPlan(given)
      ? { command: COMMAND.startMissionFromPlan, args: [given.plan, true] }
      : { command: COMMAND.startMissionInWorktree, args: [typeof given === 'object' ? given.uri : given] };
    await control.refuseSecondRunner(repository, [{ title: vscode.l10n.t('Start in a Worktree'), ...action }]);
  }
  const configured = startOptions(folder.uri);
  const source = isAtOnce ? given : await confirmedGoal(longhaul, draft, given);
  if (source === undefined) return;
  const chosen = settingsOf(draft.choices);
  const settings = {
    goal: goalOf(source),
    plan: isPlan(source) ? source.plan.fsPath : undefined,
    ...chosen,
    options: { ...configured, ...chosen.options },
  };
  await showLaunch(repository.root, control.start(repository, settings));
  if (source === drafts.get(GOAL_DRAFT)) drafts.clear(GOAL_DRAFT);
  await showProgress();
}

/** Asks for the goal and then confirms the choices, with Back between them. Returns undefined if cancelled. */
async function confirmedGoal(longhaul: Longhaul, draft: ChoicesDraft, given?: Source): Promise<Source | undefined> {
  const source = given ?? (await askGoal(longhaul.drafts, draft.root));
  if (source === undefined) return undefined;
  const { path, text = '' } = isPlan(source) ? { path: source.plan.fsPath } : goalOf(source);
  const name = path ? vscode.workspace.asRelativePath(path) : text.trim().replace(/^#+ (.*)[^]*/, '$1');
  const exit = await confirmChoices(name, draft, longhaul.control);
  if (exit === BACK) return confirmedGoal(longhaul, draft);
  return exit === 'accept' ? source : undefined;
}

/** Reads the goal. A document's unsaved edits are included. */
function goalOf(source: Source): { path?: string; text?: string } {
  if (isPlan(source)) return {};
  if (typeof source === 'string') return { text: source };
  const text = source.getText();
  if (!text.trim())
    throw new UserError(
      vscode.l10n.t('{0} is empty. Write the goal in it first.', vscode.workspace.asRelativePath(source.uri)),
    );
  const selection = firstBlank(source);
  if (selection) {
    throw new ActionableError(
      vscode.l10n.t('The goal still has the blank {0}. Fill it in, or delete it.', source.getText(selection)),
      [{ title: vscode.l10n.t('Go to the Blank'), command: 'vscode.open', args: [source.uri, { selection }] }],
    );
  }
  return { text, path: source.uri.scheme === 'file' ? source.uri.fsPath : undefined };
}

export async function chooseFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = openFolders();
  if (folders.length === 0) {
    throw new ActionableError(
      vscode.l10n.t("A mission works in a folder, and none is open. Open your project's folder first."),
      [{ title: vscode.l10n.t('Open Folder'), command: 'vscode.openFolder', args: [] }],
    );
  }
  if (folders.length === 1) return folders[0];
  const picked = await vscode.window.showQuickPick(
    folders.map((folder) => ({ label: plain(folder.name), description: plain(folder.uri.fsPath), folder })),
    {
      title: vscode.l10n.t('Start a Mission'),
      placeHolder: vscode.l10n.t('Which folder is it for? The mission stays there.'),
      ignoreFocusOut: true,
    },
  );
  return picked?.folder;
}

export async function repositoryOrOffer(
  { control }: Longhaul,
  { name, uri }: vscode.WorkspaceFolder,
): Promise<Repository | undefined> {
  const repository = await findRepository(uri.fsPath);
  if (repository) return repository;
  const agreed = await vscode.window.showInformationMessage(
    vscode.l10n.t('{0} is not in a git repository, which a mission needs.', plain(name)),
    { modal: true, detail: vscode.l10n.t('Longhaul can run "git init" there. It commits nothing.') },
    vscode.l10n.t('Run git init'),
  );
  if (!agreed) return undefined;
  await control.call(uri.fsPath, ['init', '--git']);
  return findRepository(uri.fsPath);
}
