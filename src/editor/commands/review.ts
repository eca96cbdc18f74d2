import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { MissionView } from '../../client/mission-view';
import { openReview } from '../../domain/calibration';
import type { FinishedSlice } from '../../domain/mission';
import type { LineComment, Review } from '../../domain/review';
import { findSlice, firstRejected, meansOpenSlice, moveOf, wholeMoveOf } from '../../domain/slices';
import { plural, someOf } from '../../domain/text';
import { forMission, RESUME } from '../actions';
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
  /** The `seq` of the review that the slice waited for when the owner chose it. */
  question?: number;
}

/** With no slice named, the one that waits for its review, or else the owner's pick. */
export async function reviewSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const given = OfSlice.parse(argument);
  const view = await missionMeant(longhaul, given.mission);
  const { mission } = view;
  const name = given.slice ?? waitingSlice(mission)?.id ?? (await pickSlice(mission, vscode.l10n.t('Review Slice')));
  if (name === undefined) return;
  const open = meansOpenSlice(mission, name);
  if (!open) return show(longhaul, view, findSlice(mission, name), false);
  const touched = [...open.touched].sort().map((path) => ({ path, before: open.before }));
  const files = await diskDiff(view, touched);
  if (files.length === 0)
    return showMessage('info', vscode.l10n.t('{0} is under way, and has changed no file yet.', open.id));
  await showDiff(vscode.l10n.t('{0} so far: {1}', open.id, plain(open.feature, 50)), files);
}

export async function reviewWholeSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, vscode.l10n.t('Review the Whole Slice'));
  if (subject) await show(longhaul, subject.view, subject.slice, true);
}

export async function approveSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, vscode.l10n.t('Approve Slice'));
  if (!subject) return;
  const { view, slice, drafts } = subject;
  if (slice !== waitingSlice(view.mission))
    throw new Overtaken(vscode.l10n.t('{0} does not wait for your approval.', slice.id));
  if (drafts.length === 0) return rule(longhaul, subject, 'approve', '');
  const choice = await vscode.window.showInformationMessage(
    vscode.l10n.t('You have {0} on {1}.', plural(drafts.length, 'comment', vscode.l10n.t), slice.id),
    {
      modal: true,
      detail: vscode.l10n.t('If you approve, this slice stays as it is, and your comments guide only the later ones.'),
    },
    vscode.l10n.t('Request Changes'),
    vscode.l10n.t('Approve'),
  );
  if (choice) await rule(longhaul, subject, choice === vscode.l10n.t('Approve') ? 'approve' : 'revise', '');
}

export async function requestChanges(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, vscode.l10n.t('Request Changes'));
  if (!subject) return;
  const prompt = vscode.l10n.t('Development revises the slice next.');
  await withReason(
    longhaul,
    subject,
    { title: vscode.l10n.t('Request Changes to {0}', subject.slice.id), prompt },
    argument,
    (text) => rule(longhaul, subject, 'revise', text),
  );
}

export async function rejectSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, vscode.l10n.t('Reject Slice'));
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
  const detail =
    conflicts.length > 0
      ? vscode.l10n.t(
          '{0} That overwrites later edits in {1}. Development then starts over. Redo brings the files back.',
          text,
          plain(someOf(conflicts, 5, ', ', vscode.l10n.t)),
        )
      : vscode.l10n.t('{0} Development then starts over. Redo brings the files back.', text);
  if (
    !(await vscode.window.showWarningMessage(
      vscode.l10n.t('Reject {0} and rewind?', slice.id),
      { modal: true, detail },
      vscode.l10n.t('Reject'),
    ))
  )
    return;
  const prompt = vscode.l10n.t('Development starts over with this in mind.');
  await withReason(longhaul, subject, { title: vscode.l10n.t('Reject {0}', slice.id), prompt }, argument, (reason) => {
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
    return showMessage(
      'info',
      vscode.l10n.t('{0} changed no file. Development said: {1}', slice.id, slice.handoff.summary),
    );
  }
  const part = isWhole ? vscode.l10n.t('with all revisions') : vscode.l10n.t('since your last look');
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
  const question = slice === waitingSlice(mission) ? openReview(mission)?.seq : undefined;
  return { view, slice, question, drafts: longhaul.comments.of(mission.id, slice.id) };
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
      ? {
          placeHolder: vscode.l10n.t('Anything to add to your {0}?', plural(comments.length, 'comment', vscode.l10n.t)),
          fallback: '',
        }
      : { placeHolder: vscode.l10n.t('What should change?') };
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
    const outcome = await longhaul.control.send(view, {
      type: 'review',
      question: subject.question,
      slice: slice.id,
      ruling,
      text,
      comments,
    });
    if (!wasWaiting) showMessage('info', outcome.text, mission.halt ? forMission(view, [RESUME]) : []);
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
