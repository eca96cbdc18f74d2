import * as vscode from 'vscode';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { describeDuration } from '../../../core/figures';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { plural } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { Tally } from '../model/harness';

type Part = Tally & { removal?: string };

const ICONS: Record<Tally['kind'], string> = {
  rule: 'law',
  guidance: 'book',
  hook: 'plug',
  validator: 'beaker',
  command: 'terminal',
  check: 'checklist',
  guard: 'shield',
};

/** Lists each part of the harness with what it has caught and cost. Picking a rule removes it and reopens the list. */
export async function reviewHarness(longhaul: Longhaul): Promise<void> {
  const { pitfalls } = longhaul;
  const { root } = await pitfalls.current();
  const progress = { location: vscode.ProgressLocation.Window, title: vscode.l10n.t("Reading the missions' journals") };
  const review = await vscode.window.withProgress(progress, () =>
    pitfalls.call<{ parts: Part[]; problems: string[] }>(['harness']),
  );
  if (review.problems.length > 0) showMessage('warning', review.problems.join(' '));
  let { parts } = review;
  if (parts.length === 0) return showMessage('info', vscode.l10n.t('No rule, hook, validator or check has run yet.'));
  while (parts.length > 0) {
    const part = await choosePart(parts);
    if (!part) return;
    if (isRule(part)) {
      if (await remove(longhaul, part.name)) parts = parts.filter((each) => !isRule(each) || each.name !== part.name);
    } else if (part.removal) {
      const file = part.kind === 'command' ? AGENT_FOLDER.services : AGENT_FOLDER.config;
      return void (await vscode.window.showTextDocument(uriIn(root, file)));
    }
  }
}

export async function removeRule(longhaul: Longhaul, argument: unknown): Promise<void> {
  await longhaul.pitfalls.current();
  const { rules } = longhaul.pitfalls;
  if (rules.length === 0) throw new UserError(vscode.l10n.t('This project has no rules.'));
  const items = rules.map(({ name, text }) => ({ label: plain(name), description: plain(text), name }));
  const picked =
    items.find(({ name }) => argument === `rule ${name}`) ??
    (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Remove a Rule'), matchOnDescription: true }));
  if (picked) await remove(longhaul, picked.name);
}

async function choosePart(parts: Part[]): Promise<Part | undefined> {
  const group = (label: string, chosen: Part[]): (vscode.QuickPickItem & { part?: Part })[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...chosen.map(itemOf),
  ];
  const picked = await vscode.window.showQuickPick(
    [
      ...group(
        vscode.l10n.t('never caught anything'),
        parts.filter(({ caught }) => caught === 0),
      ),
      ...group(
        vscode.l10n.t('caught something'),
        parts.filter(({ caught }) => caught > 0),
      ),
    ],
    {
      title: vscode.l10n.t('Review Harness'),
      placeHolder: vscode.l10n.t('Over all missions. Pick a rule to remove it.'),
      matchOnDescription: true,
    },
  );
  return picked?.part;
}

function itemOf(part: Part): vscode.QuickPickItem & { part: Part } {
  const { kind, name, ran, caught, seconds, tokens, latest, removal } = part;
  const cost = [
    describeDuration(seconds, vscode.l10n.t),
    ...(tokens > 0 ? [plural(tokens, 'token', vscode.l10n.t)] : []),
  ].join(', ');
  const way = isRule(part)
    ? vscode.l10n.t('Pick it to remove it')
    : removal && vscode.l10n.t('To remove it, {0}', removal);
  const detail = latest ? vscode.l10n.t('Last caught: {0}', latest) : way;
  return {
    label: `$(${ICONS[kind]}) ${plain(name, 60)}`,
    description: vscode.l10n.t(
      '{0}: {1}, {2} caught, {3}',
      vscode.l10n.t(kind),
      plural(ran, 'run', vscode.l10n.t),
      caught,
      cost,
    ),
    detail: detail && plain(detail),
    part,
  };
}

function isRule({ kind }: Part): boolean {
  return kind === 'rule' || kind === 'guidance';
}

/** Removes a rule after confirmation. Returns false if the owner cancels. */
async function remove({ pitfalls }: Longhaul, name: string): Promise<boolean> {
  const { text = '', paths = [] } = pitfalls.rules.find((rule) => rule.name === name) ?? {};
  const detail = `${plain(text)}\n\n${vscode.l10n.t('The rule is in {0}.', plain(paths.join(vscode.l10n.t(' and '))))}`;
  const question = plain(vscode.l10n.t('Remove the rule {0}?', name));
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, vscode.l10n.t('Remove'))))
    return false;
  await pitfalls.call(['remove-rule'], { names: [name] });
  return true;
}
