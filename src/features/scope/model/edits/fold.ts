import type { Event, EventOf } from '../../../../core/events';
import { isInGenerated } from '../../../../core/generated-paths';
import { type Mission, openSlice } from '../../../../core/mission';
import type { Edit } from '../../../../core/snapshot';
import { DEVELOPMENT_TOPIC } from '../../../context/schema/state';
import type { Backup, RecordedEdit } from '../../schema/edits/state';
import { isNamedIn } from '../fence/policy';

/**
 * How many backups to keep of a file's versions that a command probably wrote. It may rewrite one hundreds of times.
 */
const MAX_DOUBTFUL_BACKUPS = 3;

export function applyEdits(mission: Mission, event: Event): void {
  const { seen } = mission.edits;
  switch (event.type) {
    case 'files_changed':
      if (!event.edits) for (const path of event.paths) mission.edits.unrecorded.set(path, openSlice(mission)?.id);
      for (const edit of event.edits ?? []) recordEdit(mission, edit, event);
      break;
    case 'tool_finished':
      if (event.role !== 'development') break;
      if (event.error === undefined) seen.get(mission.edits.editing ?? '')?.versions.splice(1);
      mission.edits.editing = undefined;
      break;
    case 'runner_started':
      mission.edits.editing = undefined;
      break;
    case 'file_seen':
      seen.set(event.path, { versions: [event.version], wasRead: true });
      break;
    case 'conversation_opened':
      if (event.topic === DEVELOPMENT_TOPIC) for (const each of seen.values()) each.wasRead = false;
      break;
    case 'slice_started':
      for (const [path, { wasRead }] of seen) if (!wasRead) seen.delete(path);
      break;
    case 'violation_recorded':
      recordOutOfScopeEdit(mission, event);
      break;
    case 'files_backed_up':
      recordBackups(mission, event);
      break;
    case 'branch_seen':
      mission.edits.pausedOn = event.paused ? { branch: event.branch } : undefined;
      if (!event.paused) mission.edits.branch = { branch: event.branch, logged: event.logged };
      break;
    default:
  }
}

function recordEdit(mission: Mission, edit: Edit, { at, command: id }: EventOf<'files_changed'>): void {
  const { path, before, after } = edit;
  const command = id === undefined ? undefined : mission.jobs.openCommands.get(id);
  const isCertain = id === undefined || isNamedIn(command?.command ?? '', path);
  const list = mission.edits.byPath.get(path) ?? [];
  const last = list.at(-1);
  const isContinued = last !== undefined && last.after === before;
  if (before && !(isContinued && last.isCertain)) {
    const by = command?.by ?? 'development';
    addBackup(mission, { path, version: before, at, by, home: false, isNotable: false }, isContinued);
  }
  // The latest edit may never have reached the disk, so it is merged with the previous one only once another builds on
  // it.
  if (isContinued) joinLastTwo(list);
  mission.edits.byPath.set(path, [...list, { ...edit, slice: openSlice(mission)?.id, isCertain }]);

  const wasRead = mission.edits.seen.get(path)?.wasRead ?? false;
  if (id === undefined) mission.edits.editing = path;
  if (isCertain || !wasRead)
    mission.edits.seen.set(path, { versions: id === undefined ? [after, before] : [after], wasRead });
}

function joinLastTwo(list: RecordedEdit[]): void {
  const [earlier, later] = [list.at(-2), list.at(-1)];
  if (earlier && later && earlier.after === later.before && earlier.slice === later.slice)
    list.splice(-2, 2, { ...later, before: earlier.before });
}

/**
 * Must run before the fence's reducer, since it reads `fence.outOfScope` to see whether the path was already flagged.
 */
function recordOutOfScopeEdit(
  mission: Mission,
  { violation: { path, outcome }, edit }: EventOf<'violation_recorded'>,
): void {
  if (outcome !== 'kept') return;
  const earlier = mission.fence.outOfScope.has(path) ? mission.edits.outOfScope.get(path) : [];
  if (earlier && edit) mission.edits.outOfScope.set(path, [...earlier, edit]);
  else mission.edits.outOfScope.delete(path);
}

function recordBackups(
  mission: Mission,
  { at, by, files, home = false, doubtful = false }: EventOf<'files_backed_up'>,
): void {
  for (const { path, version } of files) {
    const isNotable = by !== 'runner' && by !== 'owner' && !doubtful && !isInGenerated(path);
    const last = mission.edits.byPath.get(path)?.at(-1);
    const isAgentsOwn = by !== 'owner' && last?.isCertain && last.after === version;
    if (version && !isAgentsOwn) addBackup(mission, { path, version, at, by, home, isNotable }, doubtful);
  }
}

function addBackup(mission: Mission, backup: Omit<Backup, 'id'>, isDoubtful: boolean): void {
  const id = `B${++mission.edits.backupsMade}`;
  mission.edits.backups.set(id, { id, slice: openSlice(mission)?.id, ...backup });
  if (!isDoubtful) return;
  const ids = [...(mission.edits.doubtfulBackups.get(backup.path) ?? []), id];
  for (const old of ids.splice(0, ids.length - MAX_DOUBTFUL_BACKUPS)) mission.edits.backups.delete(old);
  mission.edits.doubtfulBackups.set(backup.path, ids);
}
