import * as vscode from 'vscode';
import * as z from 'zod';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { UserError } from '../../../lib/user-error';
import { isShared } from '../model/ledger';
import { PARTS, type Pitfall, titleOf } from '../schema/pitfall';

const FIELDS = [
  ...PARTS.map(([part, label]) => [part, vscode.l10n.t(label)] as const),
  ['paths', vscode.l10n.t('Paths')],
  ['command', vscode.l10n.t('Command')],
  ['title', vscode.l10n.t('Title')],
] as const;
type Field = (typeof FIELDS)[number][0];
type Texts = Partial<Record<Field, string>>;

const HINTS: Record<Field, string> = {
  symptom: vscode.l10n.t('What was seen'),
  cause: vscode.l10n.t('Why it happened'),
  attempts: vscode.l10n.t('What was tried and did not work'),
  fix: vscode.l10n.t('What helped'),
  caution: vscode.l10n.t('What to do, or not to do, next time'),
  paths: vscode.l10n.t('Where it matters: globs, with commas between them'),
  command: vscode.l10n.t('The command that it is about'),
  title: vscode.l10n.t('A short name for it'),
};

/** A command's argument: a row of the Pitfalls view, or a key binding's `args`. With `parts`, no form is shown. */
const Given = z
  .object({ id: z.string(), parts: z.partialRecord(z.enum(FIELDS.map(([field]) => field)), z.string()) })
  .partial()
  .catch({});

export async function addPitfall(longhaul: Longhaul, argument: unknown): Promise<void> {
  await longhaul.pitfalls.current();
  await withForm(longhaul, vscode.l10n.t('Add a Pitfall'), {}, Given.parse(argument).parts, async (flags) => {
    const { id, count } = await longhaul.pitfalls.call<Pitfall>(['pitfalls', 'add', ...flags]);
    showMessage(
      'info',
      count > 1 ? vscode.l10n.t('That is {0}, now seen {1} times.', id, count) : vscode.l10n.t('Added {0}.', id),
    );
  });
}

export async function editPitfall(longhaul: Longhaul, argument: unknown): Promise<void> {
  const pitfall = await pitfallFor(longhaul, argument, vscode.l10n.t('Edit a Pitfall'), true);
  if (!pitfall) return;
  const { id, paths } = pitfall;
  await withForm(
    longhaul,
    vscode.l10n.t('Edit {0}', id),
    { ...pitfall, paths: paths.join(', ') },
    Given.parse(argument).parts,
    async (flags) => {
      await longhaul.pitfalls.call(['pitfalls', 'edit', id, ...flags]);
      if (isShared(id)) await longhaul.pitfalls.readShared();
    },
  );
}

export async function deletePitfall(longhaul: Longhaul, argument: unknown): Promise<void> {
  const pitfall = await pitfallFor(longhaul, argument, vscode.l10n.t('Delete a Pitfall'), true);
  if (!pitfall) return;
  const { id, promoted } = pitfall;
  const detail = [
    titleOf(pitfall),
    ...(promoted.length > 0
      ? [vscode.l10n.t('Agents get it as a rule, in {0}.', promoted.join(vscode.l10n.t(' and ')))]
      : []),
  ];
  const question = isShared(id)
    ? vscode.l10n.t('Delete {0} for all your projects?', id)
    : vscode.l10n.t('Delete {0}?', id);
  const options = { modal: true, detail: detail.map((text) => plain(text)).join('\n\n') };
  const withRule = vscode.l10n.t('Delete with Its Rule');
  const buttons =
    promoted.length > 0 ? [withRule, vscode.l10n.t('Delete and Keep the Rule')] : [vscode.l10n.t('Delete')];
  const choice = await vscode.window.showWarningMessage(question, options, ...buttons);
  if (!choice) return;
  if (choice === withRule) await longhaul.pitfalls.call(['remove-rule'], { names: [id] });
  await longhaul.pitfalls.call(['pitfalls', 'delete', id]);
  if (isShared(id)) await longhaul.pitfalls.readShared();
}

export async function sharePitfall(longhaul: Longhaul, argument: unknown): Promise<void> {
  const pitfall = await pitfallFor(longhaul, argument, vscode.l10n.t('Share a Pitfall Across Projects'));
  if (!pitfall) return;
  const { id } = await longhaul.pitfalls.call<Pitfall>(['pitfalls', 'share', pitfall.id]);
  await longhaul.pitfalls.readShared();
  showMessage('info', vscode.l10n.t('All your projects have {0} now, as {1}.', pitfall.id, id));
}

/** Returns the pitfall that a command's argument names, or asks the owner to pick one. */
export async function pitfallFor(
  { pitfalls }: Longhaul,
  argument: unknown,
  title: string,
  withShared = false,
): Promise<Pitfall | undefined> {
  await pitfalls.current();
  const named = (typeof argument === 'string' ? argument : Given.parse(argument).id)?.replace(/^pitfall /, '');
  if (withShared && !named) await pitfalls.readShared();
  const all = [...pitfalls.own.reverse(), ...(withShared ? pitfalls.shared : [])];
  const given = all.find(({ id }) => id === named);
  if (given) return given;
  if (named || all.length === 0)
    throw new UserError(
      named ? vscode.l10n.t('There is no pitfall {0}.', named) : vscode.l10n.t('There are no pitfalls yet.'),
    );
  const items = all.map((pitfall) => ({
    label: plain(titleOf(pitfall)),
    description: `${pitfall.id}, ${isShared(pitfall.id) ? vscode.l10n.t('shared') : pitfall.count === 1 ? vscode.l10n.t('seen once') : vscode.l10n.t('seen {0} times', pitfall.count)}`,
    pitfall,
  }));
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.pitfall;
}

/** Turns comma-separated globs into `--path` flags. A comma inside braces is part of its glob. */
export function pathFlags(text: string): string[] {
  return text.split(/[,，](?![^{]*\})/).map((glob) => `--path=${glob.trim()}`);
}

/**
 * Shows a form for editing the parts, unless they are `given`, and passes the changes to `save` as CLI flags. Edits are
 * kept as drafts until they are saved.
 */
async function withForm(
  { drafts }: Longhaul,
  title: string,
  known: Texts,
  given: Texts | undefined,
  save: (flags: string[]) => Promise<void>,
): Promise<void> {
  const draftOf = (field: Field): string => `${title} ${field}`;
  const changes = given ?? {};
  for (const [field] of given ? [] : FIELDS)
    if (drafts.get(draftOf(field))) changes[field] = drafts.get(draftOf(field));
  while (!given) {
    const texts = { ...known, ...changes };
    const items = FIELDS.map(([field, label]) => ({
      label: `$(${field in changes ? 'circle-filled' : 'blank'}) ${label}`,
      description: plain(texts[field] ?? ''),
      part: { field, label },
    }));
    const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & Partial<(typeof items)[number]>>(
      [...(Object.keys(changes).length > 0 ? [{ label: `$(check) ${vscode.l10n.t('Save')}` }] : []), ...items],
      { title, placeHolder: vscode.l10n.t('Pick a part to write. One part is enough.'), ignoreFocusOut: true },
    );
    if (!picked) return;
    if (!picked.part) break;
    const { field, label } = picked.part;
    const value = texts[field];
    const text = await vscode.window.showInputBox({
      title: `${title}: ${label}`,
      prompt: HINTS[field],
      value,
      ignoreFocusOut: true,
    });
    if (text === undefined) continue;
    const isChange = text.trim() !== (known[field] ?? '');
    if (isChange) changes[field] = text.trim();
    else delete changes[field];
    drafts.set(draftOf(field), isChange ? text.trim() : '');
  }
  await save(
    Object.entries(changes).flatMap(([field, text]) => (field === 'paths' ? pathFlags(text) : `--${field}=${text}`)),
  );
  for (const [field] of FIELDS) drafts.clear(draftOf(field));
}
