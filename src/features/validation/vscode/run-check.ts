import * as vscode from 'vscode';
import * as z from 'zod';
import { requireShownMission } from '../../../hosts/vscode/commands/slice-choice';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { StaleActionError } from '../../../hosts/vscode/ui/stale-action-error';
import { UserError } from '../../../lib/user-error';
import { planDocumentOf } from '../../planning/vscode/readings';

/** The assertion and check that a CodeLens showed when it was clicked. */
const Clicked = z.object({ file: z.string(), id: z.string(), check: z.string() });

export async function runCheck(longhaul: Longhaul, argument: unknown): Promise<void> {
  const clicked = Clicked.safeParse(argument).data;
  if (!clicked) throw new UserError(vscode.l10n.t('Open the contract, and click "Run check" above an assertion.'));
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(clicked.file));
  const view = await requireShownMission(longhaul, planDocumentOf(document)?.mission ?? '');
  const reading = await longhaul.readings.of(document);
  const text = document.getText();
  const { check } = reading?.assertions.find(({ id }) => id === clicked.id) ?? {};
  if (!check) throw new StaleActionError(vscode.l10n.t('{0} has no check any more.', clicked.id));
  // Never run a command that the owner has not seen. Their own unsaved edits are fine, but not a change by Master.
  if (check !== clicked.check && !document.isDirty)
    throw new StaleActionError(
      vscode.l10n.t('The check of {0} has just changed. Read it, and click again.', clicked.id),
    );
  await longhaul.checkRuns.run(view, clicked.id, text);
}
