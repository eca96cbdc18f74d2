import { EXIT, tell } from '../../hosts/cli/output';
import { exits, ofMission } from '../../hosts/cli/program';
import { canAsk, confirm } from '../../hosts/cli/prompt';
import { type OfMission, report, steer, targetOf } from '../../hosts/cli/steer';
import { UserError } from '../../lib/user-error';

/** The commands on a mission's worktree and branch. */
export function addBranchCommands(): void {
  ofMission('merge [branch]', "bring a branch into the mission's worktree; by default its target, or yours").action(
    exits((branch: string | undefined, flags: OfMission) => steer(flags.mission, { type: 'merge', branch }, flags)),
  );
  ofMission('push', "commit a routed mission's proven tree, and push its branch").action(
    exits((flags: OfMission) => steer(flags.mission, { type: 'push' }, flags)),
  );
  ofMission('discard', 'stop a mission, and remove its worktree and its own branch')
    .option('-y, --yes', 'do it without asking')
    .action(exits(discard));
}

async function discard(flags: OfMission & { yes?: boolean }): Promise<number> {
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
