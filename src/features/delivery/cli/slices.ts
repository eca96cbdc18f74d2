import type { CommandOf } from '../../../app/commands';
import { openReview } from '../../../core/calibration';
import { meansOpenSlice, moveOf, refuseLostSlices, sliceForReview, wholeMoveOf } from '../../../core/slices';
import type { WorkspaceProvider } from '../../../engine/workspace-provider/provider';
import { repositoryHere, withProvider } from '../../../hosts/cli/environment';
import { EXIT, printJson, printPatch, tell } from '../../../hosts/cli/output';
import { canAsk, confirm } from '../../../hosts/cli/prompt';
import { type OfMission, report, targetOf } from '../../../hosts/cli/steer';
import { outOfScopeChangesOf } from '../../../hosts/client/diffs';
import { MissionView } from '../../../hosts/client/mission-view';
import { someOf } from '../../../lib/text';
import { GitFailure } from '../../../platform/workspace/git';

export async function diff(
  name: string | undefined,
  flags: OfMission & { whole?: boolean; strays?: boolean },
): Promise<number> {
  const view = await MissionView.open(await repositoryHere(), flags.mission);
  const read = (): ReturnType<typeof diffOf> => withProvider(view, (provider) => diffOf(view, provider, name, flags));
  const { slice, heading, patch } = await read().catch(async (error: unknown) => {
    if (!(error instanceof GitFailure)) throw error;
    // A power cut can damage the snapshots, and only the holder of the mission's lock may repair them.
    await (await targetOf(view.mission.id)).send({ type: 'repair' });
    await view.refresh();
    return read();
  });
  if (flags.json) printJson({ id: view.mission.id, slice, patch });
  else {
    tell(`${heading}\n`);
    printPatch(patch);
  }
  return EXIT.success;
}

async function diffOf(
  view: MissionView,
  provider: WorkspaceProvider,
  name: string | undefined,
  flags: { whole?: boolean; strays?: boolean },
): Promise<{ slice: string | null; heading: string; patch: string }> {
  const { mission } = view;
  if (flags.strays) {
    const patch = await provider.patchToDisk(mission.id, outOfScopeChangesOf(view), mission.place);
    return { slice: null, heading: `${patch ? 'Changes' : 'No changes'} outside the scope.`, patch };
  }
  const open = name === undefined && openReview(mission) ? undefined : meansOpenSlice(mission, name);
  if (open) {
    const files = [...open.touched].sort().map((path) => ({ path, before: open.before }));
    return {
      slice: open.id,
      heading: `${open.id}, ${open.feature}, so far:`,
      patch: await provider.patchToDisk(mission.id, files, mission.place),
    };
  }
  const slice = sliceForReview(mission, name);
  refuseLostSlices([slice]);
  const patch = await provider.patch(mission.id, flags.whole ? wholeMoveOf(mission, slice) : moveOf(slice));
  return { slice: slice.id, heading: `${slice.id}, ${slice.feature}: ${slice.handoff.summary}`, patch };
}

export interface PreviewFlags extends OfMission {
  yes?: boolean;
  dryRun?: boolean;
}

/** Shows what a command would do to the owner's files, and asks before it does. */
export async function withPreview(
  command: CommandOf<'undo' | 'redo' | 'apply' | 'restore'>,
  flags: PreviewFlags,
): Promise<number> {
  const target = await targetOf(flags.mission);
  if (flags.yes && !flags.dryRun) return report(target, await target.send(command), flags);
  const outcome = await target.send({ ...command, preview: true });
  const { id: shown, from = '', to = '', changes = [], conflicts = [], lost = [] } = outcome.preview ?? {};
  const move = { from, to, paths: changes.map(({ path }) => path) };
  const patch = await withProvider(target.view, (provider) => provider.patch(target.view.mission.id, move));
  if (flags.json) printJson({ id: target.view.mission.id, ...outcome, patch });
  else printPatch(patch);
  const obstacles = [
    ...(conflicts.length > 0 ? [`Other edits to ${someOf(conflicts, 10)} are in the way.`] : []),
    ...(lost.length > 0 ? [`No copy was kept from which ${someOf(lost, 10)} could be brought back.`] : []),
  ];
  tell([outcome.text, ...obstacles].join(' '));
  if (flags.dryRun) return EXIT.success;
  if (flags.json || !canAsk()) {
    tell('Nothing was changed. Add --yes to do it.');
    return EXIT.waiting;
  }
  if (!(await confirm('Go ahead?'))) return EXIT.notDone;
  return report(target, await target.send({ ...command, shown }), flags);
}
