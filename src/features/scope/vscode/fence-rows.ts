import * as vscode from 'vscode';
import type { Mission } from '../../../core/mission';
import { COLOUR, type Look, opensDetail, type Row } from '../../../hosts/vscode/views/row';
import { plural } from '../../../lib/text';
import { type Breach, breachesOf } from './breaches';

const KINDS: Record<Breach['kind'], [string, Look]> = {
  'out-of-scope': [vscode.l10n.t('changed out of scope'), { icon: 'warning', colour: COLOUR.asks }],
  undone: [vscode.l10n.t('undone'), { icon: 'discard' }],
  refused: [vscode.l10n.t('refused'), { icon: 'circle-slash' }],
};

/** Returns the Progress view's rows for unresolved breaches, and for the files that snapshots leave out. */
export function fenceRows(mission: Mission): Row[] {
  const children = breachesOf(mission).map(breachRow);
  const fence: Row[] =
    children.length > 0 ? [{ id: 'fence', label: vscode.l10n.t('Fence'), look: { icon: 'shield' }, children }] : [];
  return [...fence, ...skippedRows(mission)];
}

function breachRow({ kind, path, message, actions: [{ command, args }] }: Breach): Row {
  const [description, look] = KINDS[kind];
  const click = { command, args };
  return { id: `${kind} ${path}`, label: path, description, tooltip: message, look, click, context: 'breach' };
}

function skippedRows({ fence: { skipped } }: Mission): Row[] {
  if (skipped.length === 0) return [];
  const lines = skipped.map(({ path, why }) => `  - ${path}: ${why}`);
  const text = [vscode.l10n.t('Snapshots leave these out, so a change to them cannot be undone.'), '', ...lines].join(
    '\n',
  );
  return [
    {
      id: 'skipped',
      label: vscode.l10n.t('{0} beyond undo', plural(skipped.length, 'path', vscode.l10n.t)),
      description: skipped.map(({ path }) => path).join(', '),
      tooltip: text,
      look: { icon: 'info' },
      click: opensDetail({ kind: 'text', id: vscode.l10n.t('Beyond undo'), text }),
    },
  ];
}
