import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { MissionView } from '../../client/mission-view';
import type { FinishedSlice } from '../../domain/mission';
import type { LineComment, Review } from '../../domain/review';
import { findSlice, firstRejected, meansOpenSlice, moveOf, wholeMoveOf } from '../../domain/slices';
import { plural, someOf } from '../../domain/text';
import { RESUME } from '../actions';
import { showDiff } from '../diff-tabs';
import type { Longhaul } from '../longhaul';
import { showMessage } from '../messages';
import { Overtaken } from '../overtaken';
import { plain } from '../plain-text';
import { lineNow } from '../review/comment-line';
import type { DraftComment } from '../review/draft-comments';
import { rightSide, sliceDiff, waitingSlice } from '../review/slice-files';
import { refuseUnsaved, saveFiles } from '../unsaved';
import { withText } from './ask-text';
import { diskDiff } from './disk-diff';
import { missionMeant, OfSlice, pickSlice } from './slice-choice';

interface Subject {
  view: MissionView;
  slice: FinishedSlice;
  drafts: DraftComment[];
}

/** With no slice named, the one that waits for its review, or else the owner's pick. */
export async function reviewSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const given = OfSlice.parse(argument);
  const view = await missionMeant(longhaul, given.mission);
  const { mission } = view;
  const name = given.slice ?? waitingSlice(mission)?.id ?? (await pickSlice(mission, 'Review Slice'));
  if (name === undefined) return;
  const open = meansOpenSlice(mission, name);
  if (!open) return show(longhaul, view, findSlice(mission, name), false);
  const touched = [...open.touched].sort().map((path) => ({ path, before: open.before }));
  const files = await diskDiff(view, touched);
  if (files.length === 0) return showMessage('info', `${open.id} is under way, and has changed no file yet.`);
  await showDiff(`${open.id} so far: ${plain(open.feature, 50)}`, files);
}

export async function reviewWholeSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, 'Review the Whole Slice');
  if (subject) await show(longhaul, subject.view, subject.slice, true);
}

export async function approveSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, 'Approve Slice');
  if (!subject) return;
  const { view, slice, drafts } = subject;
  if (slice !== waitingSlice(view.mission)) throw new Overtaken(`${slice.id} does not wait for your approval.`);
  if (drafts.length === 0) return rule(longhaul, subject, 'approve', '');
  const choice = await vscode.window.showInformationMessage(
    `You have ${plural(drafts.length, 'comment')} on ${slice.id}.`,
    { modal: true, detail: 'If you approve, this slice stays as it is, and your comments guide only the later ones.' },
    'Request Changes',
    'Approve',
  );
  if (choice) await rule(longhaul, subject, choice === 'Approve' ? 'approve' : 'revise', '');
}

export async function requestChanges(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, 'Request Changes');
  if (!subject) return;
  const prompt = 'Development revises the slice next.';
  await withReason(longhaul, subject, { title: `Request Changes to ${subject.slice.id}`, prompt }, argument, (text) =>
    rule(longhaul, subject, 'revise', text),
  );
}

export async function rejectSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, 'Reject Slice');
  if (!subject) return;
  const { view, slice } = subject;
  await saveFiles(view.workRoot, wholeMoveOf(view.mission, slice).paths);
  const first = firstRejected(view.mission, slice.id);
  const { text, preview } = await longhaul.control.send(view, {
    type: 'undo',
    slice: first,
    rewind: true,
    preview: true,
  });
  const { changes = [], conflicts = [] } = preview ?? {};
  const lost = conflicts.length > 0 ? ` That overwrites later edits in ${plain(someOf(conflicts, 5))}.` : '';
  const detail = `${text}${lost} Development then starts over. Redo brings the files back.`;
  if (!(await vscode.window.showWarningMessage(`Reject ${slice.id} and rewind?`, { modal: true, detail }, 'Reject')))
    return;
  const prompt = 'Development starts over with this in mind.';
  await withReason(longhaul, subject, { title: `Reject ${slice.id}`, prompt }, argument, (reason) => {
    const paths = changes.map(({ path }) => path);
    refuseUnsaved(view.workRoot, paths);
    return rule(longhaul, subject, 'reject', reason);
  });
}

async function show({ tabs }: Longhaul, view: MissionView, slice: FinishedSlice, isWhole: boolean): Promise<void> {
  const { mission } = view;
  const isRevision = (mission.calibration?.slices.indexOf(slice.id) ?? 0) > 0;
  const files = await sliceDiff(view, slice, isWhole ? wholeMoveOf(mission, slice) : moveOf(slice));
  if (files.length === 0) {
    return showMessage('info', `${slice.id} changed no file. Development said: ${slice.handoff.summary}`);
  }
  const part = isWhole ? 'with all revisions' : 'since your last look';
  await tabs.open(mission, slice, isRevision ? part : slice.feature, files);
}

/** With no slice named, the one in front, the one that waits, or else the owner's pick. */
async function subjectOf(longhaul: Longhaul, argument: unknown, title: string): Promise<Subject | undefined> {
  const given = OfSlice.parse(argument);
  const view = await missionMeant(longhaul, given.mission);
  const { mission } = view;
  const name =
    given.slice ?? (longhaul.tabs.inFront(mission) ?? waitingSlice(mission))?.id ?? (await pickSlice(mission, title));
  if (name === undefined) return undefined;
  const slice = findSlice(mission, name);
  return { view, slice, drafts: longhaul.comments.of(mission.id, slice.id) };
}

/** Comments on lines are reason enough. */
function withReason(
  { drafts }: Longhaul,
  { view, slice, drafts: comments }: Subject,
  { title, prompt }: { title: string; prompt: string },
  argument: unknown,
  use: (text: string) => Promise<void>,
): Promise<void> {
  const words =
    comments.length > 0
      ? { placeHolder: `Anything to add to your ${plural(comments.length, 'comment')}?`, fallback: '' }
      : { placeHolder: 'What should change?' };
  const request = { draft: `review ${view.mission.id} ${slice.id}`, title, prompt, ...words };
  return withText(drafts, request, OfSlice.parse(argument).text, use);
}

async function rule(longhaul: Longhaul, subject: Subject, ruling: Review['ruling'], text: string): Promise<void> {
  const { view, slice } = subject;
  const { mission } = view;
  const wasWaiting = slice === waitingSlice(mission);
  if (wasWaiting) await saveFiles(view.workRoot, wholeMoveOf(mission, slice).paths);
  const drafts = longhaul.comments.of(mission.id, slice.id);
  const comments = await Promise.all(drafts.map((draft) => commentOf(subject, draft)));
  const reviews = mission.reviews.length;
  try {
    const outcome = await longhaul.control.send(view, { type: 'review', slice: slice.id, ruling, text, comments });
    if (!wasWaiting) showMessage('info', outcome.text, mission.halt ? [RESUME] : []);
  } finally {
    // The review may have been taken although no runner could be started for it.
    if (mission.reviews.length > reviews) {
      const sent = drafts.map(({ id }) => id);
      longhaul.comments.remove(mission.id, sent);
      await longhaul.tabs.close(slice.id);
    }
  }
}

async function commentOf({ view, slice }: Subject, draft: DraftComment): Promise<LineComment> {
  const { path, line, text, code, snapshot } = draft;
  const uri = rightSide(view, slice, path);
  const isReal = !snapshot && uri.scheme === 'file';
  return { path, line: isReal ? lineNow(await readFile(uri.fsPath, 'utf8'), draft) : line, text, code };
}
