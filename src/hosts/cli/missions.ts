import { lockForCommand } from '../../engine/locks';
import { oneLine, plural } from '../../lib/text';
import { UserError } from '../../lib/user-error';
import { setArchived } from '../../platform/store/archive';
import { filesOnlyIds, findMission, type MissionStore, missionStore } from '../../platform/store/layout';
import { LockSocket } from '../../platform/store/lock';
import type { Repository } from '../../platform/workspace/repository';
import { describeAge, describeCostOrTokens } from '../../reports/listing';
import { describeStatus } from '../../reports/status-report';
import type { Deletion } from '../client/deletion';
import { everyMission, isArchived, type Listed, listingOf, unreadable } from '../client/mission-list';
import { ownersRepository, repositoryHere } from './environment';
import { EXIT, print, printJson, tell } from './output';
import { command, exits, type Json } from './program';
import { canAsk, confirm } from './prompt';
import { planDeletion } from './removal/deletion';
import { readSummary } from './summary-cache';

interface DeleteFlags extends Json {
  yes?: boolean;
  dryRun?: boolean;
  discardWork?: boolean;
  digest?: string;
}

export function addMissionCommands(): void {
  command({
    usage: 'list [id...]',
    description: 'list the missions, or those whose ids contain one of these texts',
    group: 'Keep several',
    examples: ['--all'],
  })
    .option('--all', 'also those that are archived')
    .action(exits(list));
  command({
    usage: 'archive <id>',
    description: 'hide a mission from the list, without removing anything',
    group: 'Keep several',
    examples: ['move-checkout'],
  }).action(exits(archiveAction(true)));
  command({ usage: 'unarchive <id>', description: 'bring an archived mission back', group: 'Keep several' }).action(
    exits(archiveAction(false)),
  );
  command({
    usage: 'delete <id>',
    description: "remove a mission's record for good; your work stays",
    group: 'Keep several',
    examples: ['move-checkout --dry-run'],
  })
    .option('-y, --yes', 'do it without asking')
    .option('-n, --dry-run', 'only show what would be removed')
    .option('--discard-work', 'also remove a worktree that holds unmerged work')
    .option('--digest <digest>', 'delete only if this digest from --dry-run --json still matches')
    .action(exits(remove));
}

async function list(wanted: string[], { json, all }: Json & { all?: boolean }): Promise<number> {
  const repository = await repositoryHere();
  const ids = everyMission(repository).filter((id) => wanted.length === 0 || wanted.some((part) => id.includes(part)));
  const entries: Listed[] = [];
  for (const id of ids.filter((each) => all || !isArchived(repository, each))) {
    const store = missionStore(repository.commonDir, id);
    const entry = await readSummary(repository, store).then(
      (summary) => listingOf(repository, store, summary),
      (error) => unreadable(repository, id, error),
    );
    entries.push(entry);
  }
  const rows = entries.map(cellsOf);
  const widths = [0, 1, 2, 3].map((column) => Math.max(0, ...rows.map((cells) => cells[column]?.length ?? 0)));
  const lines = rows.map((cells) => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '));
  const hidden = ids.length - entries.length;
  if (hidden > 0) lines.push(`${plural(hidden, 'archived mission')} not shown. "longhaul list --all" shows all.`);
  if (json) printJson(entries);
  else if (lines.length > 0) print(lines.join('\n'));
  else
    print(
      wanted.length > 0
        ? 'No mission has that in its id.'
        : 'No missions yet. Start one with: longhaul run "your goal"',
    );
  return EXIT.success;
}

function cellsOf(entry: Listed): string[] {
  const { id, archived } = entry;
  if ('error' in entry) return [id, 'unreadable', '', '', `${entry.error}${archived ? ' (archived)' : ''}`];
  const remarks = [
    archived && 'archived',
    entry.worktree && 'in a worktree',
    entry.elsewhere && `started in ${entry.elsewhere}`,
    !entry.startedAt && `only its files are here: "longhaul resume ${id}" rebuilds it`,
  ].filter(Boolean);
  return [
    id,
    describeStatus(entry),
    entry.startedAt ? describeAge(entry.startedAt, Date.now()) : '',
    describeCostOrTokens(entry.usage),
    `${oneLine(entry.title)}${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}`,
  ];
}

function archiveAction(archived: boolean): (id: string, flags: Json) => Promise<number> {
  return async (wanted, { json }) => {
    const { repository, store } = await named(wanted);
    const { id } = store;
    if (archived !== isArchived(repository, id))
      await withMissionLock(repository, store, 'archived', () => Promise.resolve(setArchived(store, archived)));
    if (json) printJson({ id, archived });
    else print(archived ? `Archived ${id}. "longhaul unarchive ${id}" brings it back.` : `${id} is in the list again.`);
    return EXIT.success;
  };
}

async function remove(wanted: string, flags: DeleteFlags): Promise<number> {
  const { json, yes = false, dryRun, discardWork = false } = flags;
  const { repository, store } = await named(wanted);
  // The lock is released while the owner decides, so the deletion is planned again and compared by digest.
  const attempt = (isAgreed: boolean, shown: string | undefined): Promise<Deletion> =>
    withMissionLock(repository, store, 'deleted', async () => {
      const deletion = await planDeletion(repository, store, discardWork);
      const { report } = deletion;
      if (shown !== undefined && shown !== report.digest)
        throw new UserError("The mission's work has changed meanwhile, so nothing was deleted. Try again.");
      if (!dryRun && report.needsDiscard && !discardWork) {
        throw new UserError(
          `Mission ${store.id} has the only copy of ${report.unmerged}. Save that with ` +
            `"longhaul commit -m ${store.id}", or give it up with --discard-work. Nothing was deleted.`,
        );
      }
      if (dryRun || !isAgreed) return report;
      await deletion.carryOut();
      return { ...report, deleted: true };
    });

  const report = await attempt(yes, flags.digest);
  if (json) printJson(report);
  else print(describeDeletion(report, discardWork));
  if (report.deleted || dryRun) return EXIT.success;
  if (json || !canAsk()) {
    tell('Nothing was deleted. Add --yes to do it.');
    return EXIT.waiting;
  }
  if (!(await confirm('Delete it? This cannot be undone.'))) return EXIT.notDone;
  await attempt(true, report.digest);
  print(`Deleted ${store.id}.`);
  return EXIT.success;
}

function describeDeletion({ id, title, goes, stays, unmerged, deleted }: Deletion, discardsWork: boolean): string {
  const section = (heading: string, parts: string[]): string[] =>
    parts.length > 0 ? [heading, ...parts.map((part) => `  ${part}`)] : [];
  return [
    `${deleted ? 'Deleted ' : ''}${id}${title === id ? '' : `: ${oneLine(title)}`}`,
    ...section(deleted ? 'Gone' : 'What goes', goes),
    ...section(deleted ? 'Kept' : 'What stays', stays),
    ...(unmerged && !deleted && !discardsWork
      ? [`"longhaul commit -m ${id}" saves its slices on a branch. --discard-work gives the unmerged work up.`]
      : []),
  ].join('\n');
}

async function named(wanted: string): Promise<{ repository: Repository; store: MissionStore }> {
  // Any part of an id selects a mission, and an empty text would match them all.
  if (!wanted.trim()) throw new UserError('The id is empty. "longhaul list --all" shows the ids.');
  const repository = await ownersRepository();
  return { repository, store: findMission(repository.commonDir, wanted, filesOnlyIds(repository)) };
}

/** Runs `action` under the mission's lock, so that no runner starts meanwhile. Throws if one is running. */
async function withMissionLock<Result>(
  repository: Repository,
  store: MissionStore,
  verb: 'archived' | 'deleted',
  action: () => Promise<Result>,
): Promise<Result> {
  const lock = await lockForCommand(repository, store);
  if (!(lock instanceof LockSocket)) {
    throw new UserError(
      `Mission ${store.id} is running (process ${lock.pid}), so it cannot be ${verb}. ` +
        `End it first with "longhaul stop ${store.id}".`,
    );
  }
  return action().finally(() => lock.close());
}
