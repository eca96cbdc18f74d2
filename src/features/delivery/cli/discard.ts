import { EXIT, tell } from '../../../hosts/cli/output';
import { canAsk, confirm } from '../../../hosts/cli/prompt';
import { type OfMission, report, targetOf } from '../../../hosts/cli/steer';
import { UserError } from '../../../lib/user-error';

export async function discard(flags: OfMission & { yes?: boolean }): Promise<number> {
  const target = await targetOf(flags.mission);
  const { id, place } = target.view.mission;
  if (!place) throw new UserError(`Mission ${id} works in this folder, so it has no worktree to discard.`);
  if (!flags.yes && !canAsk()) {
    tell(`Nothing was changed. Add --yes to remove ${place.root}, with all the work in it.`);
    return EXIT.waiting;
  }
  const command = { type: 'discard', reason: 'The owner asked for it.' } as const;
  const shown = flags.yes ? undefined : await target.send({ ...command, preview: true });
  if (shown && !(await confirm(shown.text))) return EXIT.notDone;
  return report(target, await target.send({ ...command, digest: shown?.digest }), flags);
}
