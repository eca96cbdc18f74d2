import * as vscode from 'vscode';
import { ROLE_NAMES } from '../../../core/conversation';
import { COMMAND } from '../../../core/editor-command-ids';
import { describeFailure } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { COLOUR, type Look, opensDetail, opensPage, type Row } from '../../../hosts/vscode/views/row';
import { plural } from '../../../lib/text';
import { notesOf } from '../../notes/schema/state';
import { isShared } from '../model/ledger';
import { isProposed, partsOf, type Pitfall, pitfallText, titleOf } from '../schema/pitfall';
import type { NamedRule, ProjectPitfalls } from './project-pitfalls';

const MAX_ROWS = 200;

const PART_ICONS: Partial<Record<string, string>> = {
  Symptom: 'eye',
  'Root cause': 'search',
  'Wrong attempts': 'circle-slash',
  Fix: 'wrench',
  Caution: 'warning',
};

/** Builds the rows of the Pitfalls view. Pitfalls proposed as rules come first, then the rest, newest first. */
export function pitfallRows({ root = '', own, rules, shared }: ProjectPitfalls, mission: Mission | undefined): Row[] {
  const entries = own.toReversed().sort((a, b) => Number(isProposed(b)) - Number(isProposed(a)));
  return [
    ...bounded('own', entries, pitfallRow, { command: COMMAND.openProjectPitfalls, args: [] }),
    ...group(
      vscode.l10n.t('Rules'),
      'law',
      rules.map((rule) => ruleRow(root, rule)),
    ),
    ...group(vscode.l10n.t('Shared by Your Projects'), 'globe', shared.slice(-MAX_ROWS).reverse().map(pitfallRow)),
    ...group(vscode.l10n.t('In This Mission'), 'target', mission ? missionRows(mission) : []),
  ];
}

function group(label: string, icon: string, children: Row[]): Row[] {
  return children.length > 0 ? [{ id: `group ${label}`, label, look: { icon }, children }] : [];
}

function bounded<Item>(id: string, items: Item[], rowOf: (item: Item) => Row, click: Row['click']): Row[] {
  const more = {
    id: `more ${id}`,
    label: plural(items.length - MAX_ROWS, 'earlier one', vscode.l10n.t),
    look: { icon: 'ellipsis' },
    click,
  };
  return [...items.slice(0, MAX_ROWS).map(rowOf), ...(items.length > MAX_ROWS ? [more] : [])];
}

function pitfallRow(pitfall: Pitfall): Row {
  const { id, count, promoted } = pitfall;
  const text = pitfallText(pitfall);
  const click = opensDetail({ kind: 'text', id, text: text.replaceAll('\n', '\n\n') });
  const [description, look]: [string, Look] = isProposed(pitfall)
    ? [vscode.l10n.t('{0}, proposed as a rule', id), { icon: 'lightbulb', colour: COLOUR.asks }]
    : promoted.length > 0
      ? [vscode.l10n.t('{0}, a rule', id), { icon: 'law', colour: COLOUR.good }]
      : [id, { icon: 'note' }];
  const promotion: Row = {
    id: `promotion ${id}`,
    label: vscode.l10n.t('Make It a Rule…'),
    description: vscode.l10n.t('it was met {0} times', count),
    look: { icon: 'arrow-up', colour: COLOUR.link },
    click: { command: COMMAND.promotePitfall, args: [{ id }] },
  };
  const parts = partsOf(pitfall).map(([label, description]): Row => {
    const icon = PART_ICONS[label] ?? 'dash';
    return {
      id: `part ${id} ${label}`,
      label: vscode.l10n.t(label),
      description,
      tooltip: description,
      look: { icon },
      click,
    };
  });
  return {
    id: `pitfall ${id}`,
    label: `${isShared(id) ? '' : `${count}× `}${titleOf(pitfall)}`,
    description,
    tooltip: text,
    look,
    click,
    context: isShared(id) ? 'pitfall-shared' : 'pitfall',
    isFolded: !isProposed(pitfall),
    children: [...(isProposed(pitfall) ? [promotion] : []), ...parts],
  };
}

function ruleRow(root: string, { name, text, paths }: NamedRule): Row {
  return {
    id: `rule ${name}`,
    label: name,
    description: text,
    tooltip: `${name}: ${text}\n\n${paths.join('\n')}`,
    look: { icon: 'shield' },
    click: { command: 'vscode.open', args: paths.slice(0, 1).map((path) => uriIn(root, path)) },
    context: 'rule',
  };
}

/** Lists what validation caught, then the dead ends that agents noted, each newest first. */
function missionRows(mission: Mission): Row[] {
  const noted = notesOf(mission, 'failed_path').map(({ role, text }, index): Row => {
    const whole = `${vscode.l10n.t('A failed path, noted by {0}', vscode.l10n.t(ROLE_NAMES[role]))}\n\n${text}`;
    return {
      id: `noted ${index}`,
      label: text,
      description: vscode.l10n.t(ROLE_NAMES[role]),
      tooltip: whole,
      look: { icon: 'circle-slash', colour: COLOUR.asks },
      click: opensDetail({ kind: 'text', id: vscode.l10n.t('Failed path {0}', index + 1), text: whole }),
    };
  });
  const caught = [...mission.fixes].flatMap(([fix, failures]) =>
    failures.map((failure, index): Row => {
      const whole = `${vscode.l10n.t('Caught by validation, and taken up by {0}', fix)}\n\n${describeFailure(failure)}`;
      return {
        id: `caught ${fix} ${index}`,
        label: describeFailure(failure),
        description: fix,
        tooltip: whole,
        look: { icon: 'bug', colour: COLOUR.bad },
        click: opensDetail({ kind: 'text', id: failure.subject, text: whole, evidence: failure.evidence }),
      };
    }),
  );
  return bounded('mission', [...caught.reverse(), ...noted.reverse()], (row) => row, opensPage('PITFALLS.md'));
}
