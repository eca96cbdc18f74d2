import { repositoryHere } from '../../../hosts/cli/environment';
import { EXIT, print, printJson } from '../../../hosts/cli/output';
import { type OfMission, pathIn } from '../../../hosts/cli/steer';
import { MissionView } from '../../../hosts/client/mission-view';
import { backupsOf } from '../../scope/model/edits/backups';
import { describeBackup } from '../../scope/view';
import { type PreviewFlags, withPreview } from './slices';

export async function backups(written: string | undefined, flags: OfMission): Promise<number> {
  const view = await MissionView.open(await repositoryHere(), flags.mission);
  const found = backupsOf(view.mission, written === undefined ? '' : fileIn(view, written));
  if (flags.json) printJson(found.map(({ id, path, at, by }) => ({ id, path, at, by })));
  else if (found.length === 0) print(`Mission ${view.mission.id} has no backup${written ? ` of ${written}` : 's'}.`);
  else print(found.map((backup) => `${backup.id.padEnd(6)} ${backup.path}: ${describeBackup(backup)}`).join('\n'));
  return EXIT.success;
}

export async function restore(wanted: string, flags: PreviewFlags & { as?: string }): Promise<number> {
  const view = await MissionView.open(await repositoryHere(), flags.mission);
  const backup = view.mission.edits.backups.has(wanted.toUpperCase()) ? wanted : fileIn(view, wanted);
  const as = flags.as === undefined ? undefined : fileIn(view, flags.as);
  return withPreview({ type: 'restore', backup, as }, { ...flags, mission: view.mission.id });
}

function fileIn(view: MissionView, written: string): string {
  return pathIn(view, written).replace(/\/+$|^\.$/, '');
}
