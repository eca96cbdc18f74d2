import { openReview } from '../../../core/calibration';
import type { Event, EventOf } from '../../../core/events';
import { addRuling, featureById, type Mission, sliceById } from '../../../core/mission';
import { isWaiting, putFirst, reopen, revisionFor } from '../../../core/queue';
import { remarksOf } from '../schema/review';

/** Folds the owner's reviews of finished slices. */
export function applyReview(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'review_requested': {
      const slices = [...(mission.review.calibration?.slices ?? []), event.slice];
      mission.review.calibration = { seq: event.seq, slices, state: 'open' };
      break;
    }
    case 'slice_reviewed':
      recordReview(mission, event);
      break;
    case 'slices_undone':
      dropReviews(mission, event.slices);
      break;
    case 'slices_redone':
      restoreRevisions(mission, event.slices);
      break;
    default:
  }
  // An open review blocks the mission unless the `provisional` option is on, which the owner may set at any time.
  if (!mission.question || mission.question.kind === 'review') {
    mission.question = mission.options.provisional ? undefined : openReview(mission);
  }
}

function recordReview(mission: Mission, { seq, at, review }: EventOf<'slice_reviewed'>): void {
  const { calibration } = mission.review;
  const slice = sliceById(mission, review.slice);
  mission.review.history.push(review);
  if (calibration?.state === 'open' && calibration.slices.includes(slice.id)) {
    calibration.state = review.ruling === 'approve' ? 'approved' : 'revising';
  }
  if (review.ruling === 'reject') {
    const text = `${slice.id} (${slice.feature}) is rejected: ${remarksOf(review).join('; ')}`;
    addRuling(mission, { seq, at }, text);
  }
  if (review.ruling !== 'revise') return;
  const feature = revisionFor(mission, slice);
  putFirst(mission, feature);
  mission.review.revisions.set(feature.id, review);
  reopen(mission, [feature]);
}

/** Cancels the waiting revisions of slices that were undone, and any review of them that is not yet approved. */
function dropReviews(mission: Mission, ids: string[]): void {
  for (const feature of mission.features.filter((each) => isWaiting(mission, each))) {
    if (ids.includes(mission.review.revisions.get(feature.id)?.slice ?? '')) feature.status = 'cancelled';
  }
  const { calibration } = mission.review;
  if (calibration?.state !== 'approved' && calibration?.slices.some((id) => ids.includes(id))) {
    mission.review.calibration = undefined;
  }
}

/** Queues again the revisions that were cancelled when these slices were undone. */
function restoreRevisions(mission: Mission, ids: string[]): void {
  for (const [id, review] of mission.review.revisions) {
    const isUndone = mission.slices.some(({ feature, undone }) => feature === id && undone);
    const feature = featureById(mission, id);
    if (ids.includes(review.slice) && feature.status === 'cancelled' && !isUndone) feature.status = 'pending';
  }
}
