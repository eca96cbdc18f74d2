import * as vscode from 'vscode';
import * as z from 'zod';
import { COMMAND } from '../../../core/editor-command-ids';
import { withText } from '../../../hosts/vscode/commands/ask-text';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { oneLine } from '../../../lib/text';
import { type Check, type Pitfall, titleOf } from '../schema/pitfall';
import { pathFlags, pitfallFor } from './pitfalls';

const Kind = z.enum(['guidance', 'skill', 'pattern', 'command']);
type Kind = z.infer<typeof Kind>;

/**
 * The command's argument. `text` and `paths` define a check. `force` promotes it even if it fails on the stored
 * example.
 */
const Given = z.object({ as: Kind, text: z.string(), paths: z.string(), force: z.boolean() }).partial().catch({});

/**
 * The JSON of `pitfalls promote`. `trial` is what the check found in the mistake and its fix, or null with no example.
 */
interface Promoted {
  path?: string;
  trial?: { mistake?: string; fix?: string } | null;
}

const KINDS: Record<Kind, vscode.QuickPickItem> = {
  guidance: {
    label: `$(book) ${vscode.l10n.t('Guidance')}`,
    detail: vscode.l10n.t('A line in AGENTS.md, which every conversation is given'),
  },
  skill: {
    label: `$(mortar-board) ${vscode.l10n.t('Skill')}`,
    detail: vscode.l10n.t('A SKILL.md, which the agents read when it is relevant to their work'),
  },
  pattern: {
    label: `$(regex) ${vscode.l10n.t('Pattern')}`,
    detail: vscode.l10n.t('A regular expression that no added line may match'),
  },
  command: {
    label: `$(terminal) ${vscode.l10n.t('Command')}`,
    detail: vscode.l10n.t('A command that must pass at each handoff'),
  },
};

export async function promotePitfall(longhaul: Longhaul, argument: unknown): Promise<void> {
  const pitfall = await pitfallFor(longhaul, argument, vscode.l10n.t('Promote a Pitfall to a Rule'));
  if (!pitfall) return;
  const given = Given.parse(argument);
  const as = given.as ?? (await chooseKind(pitfall));
  if (as === 'guidance' || as === 'skill') await promote(longhaul, pitfall.id, [`--as=${as}`]);
  else if (as) await promoteToCheck(longhaul, pitfall, as, given);
}

async function chooseKind(pitfall: Pitfall): Promise<Kind | undefined> {
  const { id, check } = pitfall;
  const items = [...new Set<Kind>([check?.kind ?? 'guidance', ...Kind.options])].map((as) => ({
    ...KINDS[as],
    description: as === check?.kind ? plain(vscode.l10n.t('Master proposes {0}', check.text)) : undefined,
    as,
  }));
  const placeHolder = plain(titleOf(pitfall));
  return (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Make {0} a Rule', id), placeHolder }))?.as;
}

/** A proposed check is only prefilled in the input box, so no command runs until the owner has confirmed it. */
async function promoteToCheck(
  longhaul: Longhaul,
  { id, check, paths: own }: Pitfall,
  as: Check['kind'],
  given: z.infer<typeof Given>,
): Promise<void> {
  const { drafts } = longhaul;
  const proposed = check?.kind === as ? check : undefined;
  const title = vscode.l10n.t('Make {0} a Rule', id);
  const draft = `${as} ${id}`;
  if (proposed && !drafts.get(draft)) drafts.set(draft, proposed.text);

  const request = {
    draft,
    title: `${title} (1/2)`,
    prompt:
      as === 'pattern'
        ? vscode.l10n.t(
            'No added line may match this regular expression. It is first tried on the mistake and on its fix.',
          )
        : vscode.l10n.t('This command must pass. It is first tried on the mistake and on its fix.'),
  };
  let [text, isRule] = ['', false];
  await withText(drafts, request, given.text, async (entered) => {
    text = entered;
    const prompt = vscode.l10n.t('The rule applies to these globs, separated by commas. Leave empty for all files.');
    const value = (proposed?.paths ?? own).join(', ');
    const paths =
      given.text === undefined
        ? await vscode.window.showInputBox({ title: `${title} (2/2)`, prompt, value, ignoreFocusOut: true })
        : (given.paths ?? value);
    if (paths === undefined) return;
    const flags = [`--${as}=${text}`, ...pathFlags(paths), ...(given.force ? ['--force'] : [])];
    const { path, trial } = await promote(longhaul, id, flags);
    isRule = path !== undefined;
    if (isRule) return;
    showMessage('warning', vscode.l10n.t('{0} was not promoted. {1}', id, describeFindings(trial)), [
      { title: vscode.l10n.t('Change the Check…'), command: COMMAND.promotePitfall, args: [{ id, as }] },
      {
        title: vscode.l10n.t('Promote Anyway'),
        command: COMMAND.promotePitfall,
        args: [{ id, as, text, paths, force: true }],
      },
    ]);
  });
  if (text && !isRule) drafts.set(draft, text);
}

async function promote({ pitfalls }: Longhaul, id: string, flags: string[]): Promise<Promoted> {
  const { root } = await pitfalls.current();
  const promoted = await vscode.window.withProgress({ location: { viewId: 'longhaul.pitfalls' } }, () =>
    pitfalls.call<Promoted>(['pitfalls', 'promote', id, ...flags], { answers: [1] }),
  );
  const { path, trial } = promoted;
  if (path) {
    showMessage('info', vscode.l10n.t('{0} is a rule now, in {1}. {2}', id, path, describeFindings(trial)), [
      { title: vscode.l10n.t('Open Rule'), command: 'vscode.open', args: [uriIn(root, path)] },
    ]);
  }
  return promoted;
}

function describeFindings(trial: Promoted['trial']): string {
  if (trial === undefined) return '';
  if (!trial) return vscode.l10n.t('No example of the mistake is stored, so the check has not been tried.');
  const [mistake, fix] = [trial.mistake, trial.fix].map((text) => text && oneLine(text, 240));
  if (mistake && fix)
    return vscode.l10n.t('The check catches the original mistake ({0}), and fails the fix ({1}).', mistake, fix);
  if (mistake) return vscode.l10n.t('The check catches the original mistake ({0}), and passes the fix.', mistake);
  return fix
    ? vscode.l10n.t('The check misses the original mistake, and fails the fix ({0}).', fix)
    : vscode.l10n.t('The check misses the original mistake, and passes the fix.');
}
