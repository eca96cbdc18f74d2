import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { describeFailure } from '../../../core/evidence';
import { choose } from '../../../hosts/vscode/commands/declared-commands';
import { openDetail } from '../../../hosts/vscode/commands/documents';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { assertionPrompt } from '../model/assertion-prompt';
import { acceptSome, showChangesInQuestion } from './objections';
import { runCheck } from './run-check';

export const VALIDATION_EDITOR_COMMANDS: EditorCommands = {
  openEvidence: { title: 'Open Evidence', icon: 'eye', run: openEvidence },
  runGate: { title: 'Run the Gate', run: runGate },
  showChangesInQuestion: { run: showChangesInQuestion },
  acceptSome: { run: acceptSome },
  runCheck: { run: runCheck },
};

/** Opens an assertion's result with the output of its commands, and its screenshots beside it. */
async function openEvidence(longhaul: Longhaul, argument: unknown): Promise<void> {
  const view = await longhaul.follower.current();
  const { t } = vscode.l10n;
  const id = (await choose(assertionPrompt(view.mission, argument, t('Open Evidence'), t)))?.value;
  if (id === undefined) return;
  await openDetail(longhaul, { kind: 'assertion', id });
  const shots = (view.mission.validation.results.get(id)?.evidence ?? [])
    .map((each) => view.evidenceFile(each, 'png'))
    .filter(existsSync);
  const where = { viewColumn: vscode.ViewColumn.Beside, preview: false, preserveFocus: true };
  for (const shot of shots) await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(shot), where);
}

export async function runGate({ follower, control }: Longhaul): Promise<void> {
  const view = await follower.current();
  const progress = { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Running the gate') };
  const earlier = view.mission.validation.history.at(-1)?.end;
  await vscode.window.withProgress(progress, () => control.gate(view));
  const { end } = view.mission.validation.history.at(-1) ?? {};
  if (!end || end === earlier)
    throw new UserError(vscode.l10n.t('The gate came to no result. {0}', view.mission.halt?.reason ?? ''));
  if (end.failures.length === 0) return showMessage('info', vscode.l10n.t('The gate passes on this tree.'));
  showMessage(
    'error',
    vscode.l10n.t(
      'The gate fails on this tree: {0}',
      someOf(end.failures.map(describeFailure), 3, '; ', vscode.l10n.t),
    ),
  );
}
