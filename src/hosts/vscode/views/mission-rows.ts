import { basename } from 'node:path';
import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import { oneLine } from '../../../lib/text';
import { costOrTokens, describeAge } from '../../../reports/listing';
import type { Listed } from '../../client/mission-list';
import type { Repository } from '../../../platform/workspace/repository';
import { COLOUR, type Look, type Row } from './row';

const MAX_TITLE = 28;

export interface MissionEntry {
  repository: Repository;
  listed: Listed;
  /** True for the mission that the window follows. */
  isShown: boolean;
}

export function missionRows(entries: MissionEntry[], now: number): Row[] {
  const rows = (archived: boolean): Row[] =>
    entries.filter(({ listed }) => listed.archived === archived).map((entry) => missionRow(entry, entries, now));
  const archived = rows(true);
  const archivedGroup: Row = {
    id: 'archived',
    label: vscode.l10n.t('Archived'),
    description: String(archived.length),
    look: { icon: 'archive' },
    children: archived,
    isFolded: true,
  };
  return [...rows(false), ...(archived.length > 0 ? [archivedGroup] : [])];
}

export function rowIdOf({ repository, listed }: { repository: Repository; listed: { id: string } }): string {
  return `mission ${listed.id} ${repository.root}`;
}

export function titleOf(listed: Listed): string {
  return 'error' in listed ? listed.id : listed.title;
}

/** Whether the mission cannot continue until the owner acts. A mission that they paused themselves does not count. */
export function needsOwner(listed: Listed): boolean {
  if (listed.archived || 'error' in listed) return false;
  const { interrupted, readyToResume, status, pauseCause } = listed;
  return (
    interrupted ||
    readyToResume ||
    status === 'waiting' ||
    status === 'blocked' ||
    (status === 'paused' && pauseCause !== 'owner')
  );
}

/** Describes a mission's age, cost, status and location. The status comes late, since the icon shows it too. */
export function factsOf({ repository, listed }: MissionEntry, all: MissionEntry[], now: number): string {
  const folder = all.some((other) => other.repository.root !== repository.root) && basename(repository.root);
  if ('error' in listed) return [stateOf(listed).label, folder].filter(Boolean).join(' · ');
  const { startedAt, usage, worktree, elsewhere } = listed;
  const spending = costOrTokens(usage);
  return [
    startedAt && describeAge(startedAt, now, vscode.env.language),
    startedAt &&
      ('cost' in spending ? vscode.l10n.t('cost {0}', spending.cost) : vscode.l10n.t('{0} tokens', spending.tokens)),
    stateOf(listed).label,
    worktree && vscode.l10n.t('in a worktree'),
    elsewhere ? basename(elsewhere) : folder,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function stateOf(listed: Listed): Look & { label: string } {
  if ('error' in listed) return { label: vscode.l10n.t('Unreadable'), icon: 'warning', colour: COLOUR.bad };
  if (!listed.startedAt) return { label: vscode.l10n.t('Only its files are here'), icon: 'files' };
  if (listed.interrupted) return { label: vscode.l10n.t('Interrupted'), icon: 'debug-disconnect', colour: COLOUR.asks };
  if (listed.readyToResume)
    return { label: vscode.l10n.t('Ready to resume'), icon: 'debug-continue', colour: COLOUR.asks };
  switch (listed.status) {
    case 'planning':
      return { label: vscode.l10n.t('Planning'), icon: 'sync~spin' };
    case 'running':
      return { label: vscode.l10n.t('Running'), icon: 'sync~spin' };
    case 'waiting':
      return { label: vscode.l10n.t('Needs you'), icon: 'bell-dot', colour: COLOUR.asks };
    case 'paused':
      return {
        label: vscode.l10n.t('Paused'),
        icon: 'debug-pause',
        colour: needsOwner(listed) ? COLOUR.asks : undefined,
      };
    case 'blocked':
      return { label: vscode.l10n.t('Blocked'), icon: 'error', colour: COLOUR.bad };
    case 'stopped':
      return { label: vscode.l10n.t('Stopped'), icon: 'debug-stop', colour: COLOUR.faint };
    case 'done':
      return { label: vscode.l10n.t('Done'), icon: 'pass-filled', colour: COLOUR.good };
  }
}

function missionRow(entry: MissionEntry, all: MissionEntry[], now: number): Row {
  const { listed, isShown } = entry;
  const id = rowIdOf(entry);
  const facts = factsOf(entry, all, now);
  const { icon, colour } = stateOf(listed);
  const title = titleOf(listed);
  return {
    id,
    // The title is shortened, so that a narrow view has room for the description too.
    label: `${isShown ? '→ ' : ''}${oneLine(title, MAX_TITLE)}`,
    description: isShown ? vscode.l10n.t('{0} · shown', facts) : facts,
    tooltip: [title, facts, 'error' in listed ? listed.error : listed.reason, listed.id].filter(Boolean).join('\n'),
    look: { icon, colour },
    click: { command: COMMAND.switchFolder, args: [id] },
    context: listed.archived ? 'mission-archived' : 'mission',
  };
}
