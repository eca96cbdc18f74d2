import * as vscode from 'vscode';
import { describeFailure } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import { approve, openQuestion, reject } from '../../../hosts/vscode/commands/answers';
import { showDiff } from '../../../hosts/vscode/documents/diff-tabs';
import { diskDiff } from '../../../hosts/vscode/documents/disk-diff';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { plain } from '../../../hosts/vscode/ui/plain-text';

/** Opens the diff, since the mission's start, of each file that the open question is about. */
export async function showChangesInQuestion(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { view, question } = await openQuestion(longhaul, argument);
  if (question.kind !== 'objections') return;
  const before = assertDefined(view.mission.validation.baseline, 'baseline').snapshot;
  const paths = new Set(question.failures.flatMap((each) => each.paths ?? []));
  const changes = [...paths].map((path) => ({ path, before }));
  await showDiff(vscode.l10n.t('Changes in Question'), await diskDiff(view, changes));
}

/** Accepts the items that the owner ticks, and sends the others back. */
export async function acceptSome(longhaul: Longhaul, argument: unknown): Promise<void> {
  const { view, question } = await openQuestion(longhaul, argument);
  if (question.kind !== 'objections') return;
  const picked = await vscode.window.showQuickPick(
    question.failures.map((each) => ({
      label: plain(describeFailure(each)),
      detail: each.reason && plain(vscode.l10n.t('Development said: {0}', each.reason)),
      item: each.item,
    })),
    {
      title: vscode.l10n.t('Tick what you accept. The rest goes back to Development.'),
      canPickMany: true,
      ignoreFocusOut: true,
    },
  );
  if (!picked) return;
  const asked = { ...(argument as object), mission: view.mission.id, question: question.seq };
  if (picked.length === question.failures.length) return approve(longhaul, asked);
  await reject(longhaul, { ...asked, accept: picked.map(({ item }) => item) });
}
