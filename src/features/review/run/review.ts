import { ifOffline } from '../../../addons/remote/schema/machine';
import { activeSlices, changedPathsOf, type FinishedSlice } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import { secretsOf } from '../../../core/scope';
import { firstRejected, sliceForReview } from '../../../core/slices';
import { checkedText } from '../../../engine/owner-text';
import type { Session } from '../../../engine/session';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { undoSlices } from '../../delivery/run/undo';
import type { LineComment, Review } from '../schema/review';

const MAX_EDIT_BYTES = 6000;

type ReviewInput = Omit<Review, 'slice' | 'edits'> & { slice?: string; shown?: string; unattended: boolean };

/** Records the owner's review of a slice. Only a rejection interrupts the work that is under way. */
export async function review(session: Session, input: ReviewInput): Promise<Outcome> {
  const { mission } = session;
  const { ruling, unattended } = input;
  const slice = sliceForReview(mission, input.slice);
  const text = input.text.trim() && checkedText(input.text);
  if (ruling !== 'approve' && !text && input.comments.length === 0) {
    throw new UserError('Say what should change, or comment on a line.');
  }
  const comments = await Promise.all(input.comments.map((comment) => withCode(session, slice, comment)));
  const edits = unattended ? '' : await editsByOwner(session, slice).catch(ifOffline(''));
  const record = (): void =>
    session.record({ type: 'slice_reviewed', review: { slice: slice.id, ruling, text, comments, edits }, unattended });
  if (ruling !== 'reject') {
    record();
    return {
      text: ruling === 'approve' ? `Approved ${slice.id}.` : `Development gets your comments on ${slice.id} next.`,
    };
  }
  return session.exclusiveAccess.while(async () => {
    const undone = await undoSlices(session, {
      slice: firstRejected(mission, slice.id),
      rewind: true,
      force: true,
      shown: input.shown,
    });
    record();
    return { ...undone, text: `Rejected ${slice.id}. ${undone.text}` };
  });
}

/** Checks that a comment's lines exist, and attaches their code to it, since line numbers shift. */
async function withCode(
  { mission, provider }: Session,
  slice: FinishedSlice,
  comment: LineComment,
): Promise<LineComment> {
  const { path, line, endLine } = comment;
  const text = checkedText(comment.text);
  const quoting = (code: string): LineComment => ({
    path,
    line,
    endLine,
    text,
    code: oneLine(code, endLine ? 600 : 120),
  });
  if (secretsOf(mission.options.secrets)(path)) return { path, line, endLine, text };
  if (comment.code !== undefined) return quoting(comment.code);
  const bytes =
    (await provider.snapshotFile(mission.id, slice.handoff.after, path)) ??
    (await provider.snapshotFile(mission.id, slice.before, path));
  if (!bytes) throw new UserError(`There is no file ${path} in ${slice.id}.`);
  const [lines, last] = [Buffer.from(bytes).toString().split('\n'), endLine ?? line];
  if (last > lines.length) throw new UserError(`${path} has no line ${last} in ${slice.id}.`);
  return quoting(lines.slice(line - 1, last).join('\n'));
}

/** Returns the owner's edits to the slice's files as a patch. Skips secrets and files that later slices changed. */
async function editsByOwner({ mission, workspace }: Session, slice: FinishedSlice): Promise<string> {
  const earlier = activeSlices(mission).filter(
    ({ id }) => id === slice.id || mission.review.calibration?.slices.includes(id),
  );
  const later = mission.slices.slice(mission.slices.indexOf(slice) + 1);
  const isSecret = secretsOf(mission.options.secrets);
  const paths = changedPathsOf(earlier).filter(
    (path) => !isSecret(path) && !later.some(({ touched }) => touched.has(path)),
  );
  if (paths.length === 0) return '';
  return workspace.diff(slice.handoff.after, await workspace.snapshot(), { paths, maxBytes: MAX_EDIT_BYTES });
}
