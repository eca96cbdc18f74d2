import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { openReview } from '../../../core/calibration';
import { WHEN } from '../../../core/command-declaration';
import type { FinishedSlice } from '../../../core/mission';
import { findSlice, firstRejected, meansOpenSlice, moveOf, refuseLostSlices, wholeMoveOf } from '../../../core/slices';
import type { MissionView } from '../../../hosts/client/mission-view';
import { forMission, RESUME } from '../../../hosts/vscode/ui/actions';
import { withText } from '../../../hosts/vscode/commands/ask-text';
import { diskDiff } from '../../../hosts/vscode/documents/disk-diff';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import { requireShownMission, OfSlice, pickSlice } from '../../../hosts/vscode/commands/slice-choice';
import { showDiff } from '../../../hosts/vscode/documents/diff-tabs';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { answerDraft } from '../../../hosts/vscode/ui/mission-drafts';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { StaleActionError } from '../../../hosts/vscode/ui/stale-action-error';
import { refuseUnsaved, saveFiles } from '../../../hosts/vscode/documents/unsaved';
import { plural, someOf } from '../../../lib/text';
import type { LineComment, Review } from '../schema/review';
import { currentLine, movedTo } from './comment-line';
import type { DraftComment } from './draft-comments';
import { rightSide, sliceDiff, waitingSlice } from './slice-files';
import type { ReviewThreads } from './threads';

/** The slice that the owner is reviewing, with the comments that they have not sent yet. */
interface Subject {
  view: MissionView;
  slice: FinishedSlice;
  drafts: DraftComment[];
  /** Comments that were typed in a box but never added. Their file and line are unknown. */
  unadded: string[];
  /** The `seq` of the review question that was open for the slice when the owner chose it. */
  question?: number;
}

export const REVIEW_EDITOR_COMMANDS: EditorCommands = {
  reviewSlice: { title: 'Review Slice', icon: 'diff-multiple', run: reviewSlice },
  reviewWholeSlice: {
    title: 'Review with All Revisions',
    icon: 'unfold',
    when: 'longhaul.reviewing =~ /revision/',
    run: reviewWholeSlice,
  },
  approveSlice: { title: 'Approve Slice', icon: 'check', when: 'longhaul.question == review', run: approveSlice },
  requestChanges: { title: 'Request Changes', icon: 'reply', when: WHEN.hasSlices, run: requestChanges },
  rejectSlice: { title: 'Reject Slice', icon: 'thumbsdown', when: WHEN.hasSlices, run: rejectSlice },
  addComment: { title: 'Add Comment', when: WHEN.never, run: addComment },
  editComment: { title: 'Edit Comment', icon: 'edit', when: WHEN.never, run: changeComment('edit') },
  saveComment: { title: 'Save Comment', when: WHEN.never, run: changeComment('save') },
  cancelComment: { title: 'Cancel', when: WHEN.never, run: changeComment('cancel') },
  deleteComment: { title: 'Delete Comment', icon: 'trash', when: WHEN.never, run: changeComment('delete') },
};

/** Opens the diff of the given slice, or else of the one that awaits review, or else of one that the owner picks. */
async function reviewSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const given = OfSlice.parse(argument);
  const view = await requireShownMission(longhaul, given.mission);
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

async function reviewWholeSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectOf(longhaul, argument, vscode.l10n.t('Review the Whole Slice'));
  if (subject) await show(longhaul, subject.view, subject.slice, true);
}

async function approveSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectToAnswer(longhaul, argument, vscode.l10n.t('Approve Slice'));
  if (!subject) return;
  const { view, slice, drafts, unadded } = subject;
  const count = drafts.length + unadded.length;
  if (slice !== waitingSlice(view.mission))
    throw new StaleActionError(vscode.l10n.t('{0} does not wait for your approval.', slice.id));
  if (count === 0) return sendReview(longhaul, subject, 'approve', '');
  const choice = await vscode.window.showInformationMessage(
    vscode.l10n.t('You have {0} on {1}.', plural(count, 'comment', vscode.l10n.t), slice.id),
    {
      modal: true,
      detail: vscode.l10n.t('If you approve, this slice stays as it is, and your comments guide only the later ones.'),
    },
    vscode.l10n.t('Request Changes'),
    vscode.l10n.t('Approve'),
  );
  if (choice) await sendReview(longhaul, subject, choice === vscode.l10n.t('Approve') ? 'approve' : 'revise', '');
}

async function requestChanges(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectToAnswer(longhaul, argument, vscode.l10n.t('Request Changes'));
  if (!subject) return;
  const prompt = vscode.l10n.t('Development revises the slice next.');
  await withReason(
    longhaul,
    subject,
    { title: vscode.l10n.t('Request Changes to {0}', subject.slice.id), prompt },
    argument,
    (text) => sendReview(longhaul, subject, 'revise', text),
  );
}

async function rejectSlice(longhaul: Longhaul, argument: unknown): Promise<void> {
  const subject = await subjectToAnswer(longhaul, argument, vscode.l10n.t('Reject Slice'));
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
    return sendReview(longhaul, subject, 'reject', reason, preview?.id);
  });
}

async function show({ tabs }: Longhaul, view: MissionView, slice: FinishedSlice, isWhole: boolean): Promise<void> {
  const { mission } = view;
  refuseLostSlices([slice]);
  const isRevision = (mission.review.calibration?.slices.indexOf(slice.id) ?? 0) > 0;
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

/** Resolves the slice: the given one, else the one in the active tab, else the one awaiting review, else a pick. */
async function subjectOf(
  longhaul: Longhaul,
  argument: unknown,
  title: string,
): Promise<Pick<Subject, 'view' | 'slice' | 'question'> | undefined> {
  const given = OfSlice.parse(argument);
  const view = await requireShownMission(longhaul, given.mission);
  const { mission } = view;
  const name =
    given.slice ??
    (longhaul.tabs.activeSlice(mission) ?? waitingSlice(mission))?.id ??
    (await pickSlice(mission, title));
  if (name === undefined) return undefined;
  const slice = findSlice(mission, name);
  const question = slice === waitingSlice(mission) ? openReview(mission)?.seq : undefined;
  return { view, slice, question };
}

/** Resolves the slice and collects the owner's unsent comments on it. Undefined if the owner cancels. */
async function subjectToAnswer(longhaul: Longhaul, argument: unknown, title: string): Promise<Subject | undefined> {
  const { threads, comments } = longhaul;
  const subject = await subjectOf(longhaul, argument, title);
  if (!subject) return undefined;
  const mission = subject.view.mission.id;
  await threads.saveTyped(mission);
  const typed = threads.boxes.unadded(mission);
  const decision = typed.length > 0 ? await askAboutUnadded(typed) : 'send';
  if (!decision) return undefined;
  if (decision === 'discard') threads.boxes.forget(mission, typed);
  return { ...subject, drafts: comments.of(mission, subject.slice.id), unadded: threads.boxes.unadded(mission) };
}

async function askAboutUnadded(typed: string[]): Promise<'send' | 'discard' | undefined> {
  const way = vscode.l10n.t('To send a comment with its file and line, cancel and press Add Comment below it.');
  const picked = await vscode.window.showWarningMessage(
    vscode.l10n.t('Typed and not yet added: {0}', plural(typed.length, 'comment', vscode.l10n.t)),
    { modal: true, detail: [...typed.map((text) => `“${plain(text, 200)}”`), way].join('\n\n') },
    { title: vscode.l10n.t('Send Without the Line'), fate: 'send' as const },
    { title: vscode.l10n.t('Discard'), fate: 'discard' as const },
  );
  return picked?.fate;
}

/** Asks for the reason of a review, and passes it to `use`. The reason is optional if there are line comments. */
function withReason(
  { drafts }: Longhaul,
  { view, slice, question, drafts: comments, unadded }: Subject,
  { title, prompt }: { title: string; prompt: string },
  argument: unknown,
  use: (text: string) => Promise<void>,
): Promise<void> {
  const count = comments.length + unadded.length;
  const words =
    count > 0
      ? {
          placeHolder: vscode.l10n.t('Anything to add to your {0}?', plural(count, 'comment', vscode.l10n.t)),
          fallback: '',
        }
      : { placeHolder: vscode.l10n.t('What should change?') };
  const { mission } = view;
  const draft = question === undefined ? `review ${mission.id} ${slice.id}` : answerDraft(mission, question);
  const request = { draft, title, prompt, ...words };
  return withText(drafts, request, OfSlice.parse(argument).text, use);
}

async function sendReview(
  longhaul: Longhaul,
  subject: Subject,
  ruling: Review['ruling'],
  reason: string,
  shown?: string,
): Promise<void> {
  const { view, slice, unadded } = subject;
  const text = [reason, ...unadded].filter(Boolean).join('\n\n');
  const { mission } = view;
  const wasWaiting = slice === waitingSlice(mission);
  if (wasWaiting) await saveFiles(view.workRoot, wholeMoveOf(mission, slice).paths);
  const drafts = longhaul.comments.of(mission.id, slice.id);
  const comments = await Promise.all(drafts.map((draft) => commentOf(subject, draft)));
  const reviews = mission.review.history.length;
  try {
    const outcome = await longhaul.control.send(view, {
      type: 'review',
      question: subject.question,
      shown,
      slice: slice.id,
      ruling,
      text,
      comments,
    });
    if (!wasWaiting) showMessage('info', outcome.text, mission.halt ? forMission(view, [RESUME]) : []);
  } finally {
    // The review may have been recorded even if the command then failed to start a runner.
    if (mission.review.history.length > reviews) {
      const sent = drafts.map(({ id }) => id);
      longhaul.comments.remove(mission.id, sent);
      longhaul.threads.boxes.forget(mission.id, unadded);
      await longhaul.tabs.close(slice.id);
    }
  }
}

async function commentOf({ view, slice }: Subject, draft: DraftComment): Promise<LineComment> {
  const { path, line, text, code, snapshot } = draft;
  const uri = rightSide(view, slice, path);
  const isReal = !snapshot && uri.scheme === 'file';
  const now = isReal ? currentLine(await readFile(uri.fsPath, 'utf8'), draft) : line;
  return { path, ...movedTo(now, draft), text, code };
}

/** VS Code passes a `CommentReply`, with the thread and the text, to the buttons of a comment box. */
function addComment({ threads }: Longhaul, reply: unknown): Promise<void> {
  return threads.add(reply as vscode.CommentReply);
}

function changeComment(how: Parameters<ReviewThreads['change']>[1]): (longhaul: Longhaul, comment: unknown) => void {
  return ({ threads }, comment) => threads.change(comment, how);
}
