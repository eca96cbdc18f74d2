import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import { placesIn } from '../../client/folders';
import type { Scope } from '../../domain/plan';
import { messageOf } from '../../domain/refusal';
import { literalGlob, normalGlob, refuseBadScope } from '../../domain/scope';
import { showMessage } from '../messages';
import { plain } from '../plain-text';
import type { ChoicesDraft } from './draft';
import { type Exit, showStep } from './steps';

interface Place extends vscode.QuickPickItem {
  glob: string;
}

export async function pickScope(draft: ChoicesDraft, side: keyof Scope): Promise<Exit> {
  const chosen = draft.choices[side];
  const globs = new Set([...chosen, ...(await placesIn(draft.root)).map(literalGlob)]);
  const pick = vscode.window.createQuickPick<Place>();
  pick.canSelectMany = true;
  pick.placeholder = vscode.l10n.t('Tick folders, or type a path or a glob such as *.sql and press Enter');
  pick.items = [...globs].map((glob) => ({ glob, label: plain(glob) }));
  pick.selectedItems = pick.items.slice(0, chosen.length);
  // Text that was typed to find a row to tick is not itself a path.
  let typed = '';
  pick.onDidChangeValue((text) => (typed = text.trim()));
  pick.onDidChangeSelection(() => (typed = ''));

  const title = side === 'allow' ? vscode.l10n.t('What May Change') : vscode.l10n.t('What Must Not Change');
  const exit = await showStep(pick, title, () => !typed || isUsable(typed));
  const added = exit === 'accept' && typed ? [meantBy(typed, [...globs])] : [];
  const picked = [...new Set([...pick.selectedItems.map(({ glob }) => glob), ...added])];
  // A path is on one list only, and the later word holds.
  const other = side === 'allow' ? 'forbid' : 'allow';
  draft.change({ [side]: picked, [other]: draft.choices[other].filter((glob) => !picked.includes(glob)) });
  return exit;
}

/** `payments` means `src/payments/` if that is the only row which it finds. */
function meantBy(typed: string, globs: string[]): string {
  const exact = globs.find((glob) => normalGlob(glob) === normalGlob(typed));
  const found = globs.filter((glob) => glob.toLowerCase().includes(typed.toLowerCase()));
  const [top = typed] = found;
  return exact ?? (found.every((glob) => glob.startsWith(top)) ? top : typed);
}

function isUsable(typed: string): boolean {
  try {
    refuseBadScope({ allow: [typed], forbid: [] });
  } catch (error) {
    showMessage('error', messageOf(error));
    return false;
  }
  if (isAbsolute(typed)) showMessage('error', vscode.l10n.t('Give the path from the root of the repository, such as src/auth.'));
  return !isAbsolute(typed);
}
