import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { runningMission } from '../../../src/hosts/client/running-mission';
import { environmentFor } from '../../support/cli';
import { setUp } from '../../support/missions';
import { git, until, writeFiles } from '../../support/scratch';

export const extension = vscode.extensions.getExtension('longhaul.longhaul');
export const root = vscode.workspace.workspaceFolders[0].uri.fsPath;

export const command = (name, ...args) => vscode.commands.executeCommand(`longhaul.${name}`, ...args);

/** Starts a mission from a document, and takes the summary of the choices as it stands. */
export async function startFromFile(uri) {
  let hasStarted = false;
  const starting = command('startMissionFromFile', uri).finally(() => (hasStarted = true));
  await until(async () => {
    await vscode.commands.executeCommand('workbench.action.acceptSelectedQuickOpenItem');
    return hasStarted;
  }, 'the mission to start');
  await starting;
}

/** The rows of the three views, the Progress view's message, and the status bar's text. */
export const shown = () => extension.exports.shown();

export function rowsOf(view) {
  const flat = (row) => [row, ...(row.children ?? []).flatMap(flat)];
  return shown()[view].flatMap(flat);
}

/** Waits for a row whose label and description match. */
export function row(view, pattern) {
  const find = () => rowsOf(view).find(({ label, description }) => pattern.test(`${label} ${description ?? ''}`));
  return until(find, `a row of ${view} like ${pattern}`);
}

export async function click(view, pattern) {
  const { command, args } = (await row(view, pattern)).click;
  await vscode.commands.executeCommand(command, ...args);
}

/** Waits for an open document whose text matches. */
export const openText = (pattern) =>
  until(
    () => vscode.workspace.textDocuments.some((document) => pattern.test(document.getText())),
    `a document like ${pattern}`,
  );

export const uriOf = (path) => vscode.Uri.file(join(root, path));

export const frontTab = (pattern) =>
  until(() => pattern.test(vscode.window.tabGroups.activeTabGroup.activeTab?.label), `a tab like ${pattern} in front`);

/** Types at the start of a line, counted from 0, and does not save. */
export async function typeInto(path, line, text) {
  const editor = await vscode.window.showTextDocument(uriOf(path));
  assert.ok(await editor.edit((edit) => edit.insert(new vscode.Position(line, 0), text)));
  return editor.document;
}

export const says = (label) => shown().statusBar?.includes(`Longhaul: ${label}`);
export const shows = (label) => until(() => says(label), `the status bar to say ${label}`);

/** Approves whatever is asked until the condition holds. */
export function approveUntil(condition) {
  return until(async () => {
    if (says('Needs you')) await command('approve');
    return condition();
  }, String(condition));
}

/** `setUp` in the window's folder, made as good as new. The extension finds the model in the environment. */
export async function setUpHere({ files = {}, ...more } = {}) {
  await extension.activate();
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  git(root, 'clean', '-fdxq');
  writeFiles(root, files);
  const mission = await setUp({ root, ...more });
  Object.assign(process.env, environmentFor(mission.model));
  return mission;
}

afterEach(async () => {
  if (!extension.isActive) return;
  if (shown().statusBar && !says('Done')) await command('stopMission');
  await until(async () => !(await runningMission({ gitDir: join(root, '.git') })), 'the runner to end');
  rmSync(join(root, '.git/longhaul'), { recursive: true, force: true, maxRetries: 5 });
  await until(() => !shown().statusBar && !shown().message, 'the mission to leave the window');
});
