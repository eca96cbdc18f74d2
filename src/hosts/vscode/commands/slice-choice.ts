import * as vscode from 'vscode';
import * as z from 'zod';
import type { Mission, Slice } from '../../../core/mission';
import { describeSlice } from '../../../features/review/vscode/slice-rows';
import { UserError } from '../../../lib/user-error';
import type { MissionView } from '../../client/mission-view';
import type { Longhaul } from '../longhaul';
import { plain } from '../ui/plain-text';

/** A button names its mission and slice, a row's menu passes the row's id, and a key binding may give `text`. */
export const OfSlice = z
  .union([
    z.string().transform((id) => ({ slice: id.replace(/^slice /, ''), mission: undefined, text: undefined })),
    z.object({ mission: z.string(), slice: z.string(), text: z.string() }).partial(),
  ])
  .catch({});

/** Returns the followed mission. Throws if `id` names another, as a stale button's may. */
export async function requireShownMission({ follower }: Longhaul, id: string | undefined): Promise<MissionView> {
  const view = await follower.current();
  if (id === undefined || id === view.mission.id) return view;
  throw new UserError(vscode.l10n.t('That was about another mission. The Progress view shows the present one.'));
}

/** Lets the owner pick a slice that changed files and is not undone. Does not ask if there is only one. */
export async function pickSlice(mission: Mission, title: string): Promise<string | undefined> {
  const isOfUse = ({ undone, handoff, touched }: Slice): boolean =>
    !undone && (handoff ? handoff.changes.length + handoff.ignoredEdits.length : touched.size) > 0;
  const slices = mission.slices.filter(isOfUse).reverse();
  if (slices.length === 0)
    throw new UserError(vscode.l10n.t('No slice has changed a file yet, or all that did are undone.'));
  if (slices.length === 1) return slices[0]?.id;
  const items = slices.map((slice) => ({
    label: plain(`${slice.id} ${slice.feature}`),
    description: describeSlice(mission, slice),
    detail: slice.handoff && plain(slice.handoff.summary, 200),
    id: slice.id,
  }));
  return (
    await vscode.window.showQuickPick(items, { title, placeHolder: vscode.l10n.t('Which slice?'), matchOnDetail: true })
  )?.id;
}
