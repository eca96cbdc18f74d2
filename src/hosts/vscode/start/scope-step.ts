import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import type { Scope } from '../../../core/plan';
import { literalGlob, refuseBadScope } from '../../../core/scope';
import { describeNearMiss, lookUpScope } from '../../../features/scope/model/fence/scope-lookup';
import { messageOf } from '../../../lib/user-error';
import { listingOf, scopeCandidates } from '../../client/folders';
import { showMessage } from '../ui/messages';
import { plain } from '../ui/plain-text';
import { type Exit, showStep } from '../ui/steps';
import { resolveTypedPath } from './choices';
import type { ChoicesDraft } from './draft';

interface PathItem extends vscode.QuickPickItem {
  glob: string;
}

export async function pickScope(draft: ChoicesDraft, side: keyof Scope): Promise<Exit> {
  const chosen = draft.choices[side];
  const globs = new Set([...chosen, ...(await scopeCandidates(draft.root)).map(literalGlob)]);
  const pick = vscode.window.createQuickPick<PathItem>();
  pick.canSelectMany = true;
  pick.placeholder = vscode.l10n.t('Tick folders, or type a path or a glob such as *.sql and press Enter');
  pick.items = [...globs].map((glob) => ({ glob, label: plain(glob) }));
  pick.selectedItems = pick.items.slice(0, chosen.length);
  // Text that was typed only to filter the list is not added as a path.
  let typed = '';
  pick.onDidChangeValue((text) => (typed = text.trim()));
  pick.onDidChangeSelection(() => (typed = ''));

  const title = side === 'allow' ? vscode.l10n.t('What May Change') : vscode.l10n.t('What Must Not Change');
  const exit = await showStep(pick, { title }, () => !typed || isUsable(typed));
  const added =
    exit === 'accept' && typed ? [await confirmed(draft.root, side, resolveTypedPath(typed, [...globs]))] : [];
  const picked = [...new Set([...pick.selectedItems.map(({ glob }) => glob), ...added])];
  // A path can be on only one list, and the later choice wins.
  const other = side === 'allow' ? 'forbid' : 'allow';
  draft.change({ [side]: picked, [other]: draft.choices[other].filter((glob) => !picked.includes(glob)) });
  return exit;
}

/** Offers the path that was probably meant, in place of one that does not exist. */
async function confirmed(root: string, side: keyof Scope, glob: string): Promise<string> {
  const [nearMiss] = (await lookUpScope({ allow: [], forbid: [], [side]: [glob] }, listingOf(root))).nearMisses;
  if (!nearMiss) return glob;
  const picked = await vscode.window.showQuickPick(
    [
      { label: vscode.l10n.t('Use {0}', plain(nearMiss.meant)), glob: nearMiss.meant },
      { label: vscode.l10n.t('Keep {0}', plain(glob)), glob },
    ],
    { title: plain(describeNearMiss(nearMiss, vscode.l10n.t)), ignoreFocusOut: true },
  );
  return picked?.glob ?? glob;
}

function isUsable(typed: string): boolean {
  try {
    refuseBadScope({ allow: [typed], forbid: [] });
  } catch (error) {
    showMessage('error', messageOf(error));
    return false;
  }
  if (isAbsolute(typed))
    showMessage('error', vscode.l10n.t('Give the path from the root of the repository, such as src/auth.'));
  return !isAbsolute(typed);
}
