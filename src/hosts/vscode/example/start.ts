import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import { findRepository } from '../../../platform/workspace/repository';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../ui/messages';
import { openFolders } from '../mission/repositories';

/** The scripted conversations are short, so they need a low threshold to be compacted at all. */
const OPTIONS = { compactTokens: 4500 };

/** Starts the example mission if this window has opened a new copy of the example. Called at activation. */
export async function startExampleHere({ control, dashboard }: Longhaul): Promise<void> {
  const folder = openFolders().find(({ uri }) => control.examples.claim(uri.fsPath));
  const repository = folder && (await findRepository(folder.uri.fsPath));
  if (!repository) return;
  await vscode.commands.executeCommand(COMMAND.showProgress);
  const written = await readFile(join(repository.root, 'GOAL.md'), 'utf8');
  // The title appears in views, notifications, the plan and the report, so it marks them all as scripted.
  const text = written.replace(/^# /, `# ${vscode.l10n.t('Scripted example:')} `);
  const start = { goal: { text }, options: OPTIONS, scope: { allow: [], forbid: [] } };
  await vscode.window.withProgress({ location: { viewId: 'longhaul.progress' } }, () =>
    control.start(repository, start, true),
  );
  dashboard.open();
  showMessage('info', vscode.l10n.t('The model is scripted. The edits and checks are real.'));
}
