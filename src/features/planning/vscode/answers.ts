import * as vscode from 'vscode';
import type { Asked } from '../../../hosts/vscode/ui/actions';
import { approve, reject } from '../../../hosts/vscode/commands/answers';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { StaleActionError } from '../../../hosts/vscode/ui/stale-action-error';
import { UserError } from '../../../lib/user-error';

export async function approvePlan(longhaul: Longhaul, file: unknown): Promise<void> {
  await approve(longhaul, await planQuestion(longhaul, file));
}

export async function sendPlanBack(longhaul: Longhaul, file: unknown): Promise<void> {
  await reject(longhaul, await planQuestion(longhaul, file));
}

/** `file` is the document whose editor has the button, if any. It may belong to another mission than the one shown. */
async function planQuestion({ follower }: Longhaul, file: unknown): Promise<Asked> {
  const { id, question } = (await follower.current()).mission;
  const owner = file instanceof vscode.Uri ? /\/\.agent\/missions\/([^/]+)\//.exec(file.path)?.[1] : undefined;
  if ((owner ?? id) !== id)
    throw new UserError(vscode.l10n.t('This file belongs to another mission than the one whose plan waits.'));
  if (question?.kind !== 'plan') throw new StaleActionError(vscode.l10n.t('No plan waits for approval.'));
  return { mission: id, question: question.seq };
}
