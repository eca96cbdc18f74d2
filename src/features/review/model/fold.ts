import { openReview } from '../../../core/calibration';
import type { Event, EventOf } from '../../../core/events';
import { activeSlices, featureById, type Mission, sliceById } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import { isAdded, isWaiting, putFirst, reopen, revisionFor } from '../../../core/queue';
import { remarksOf } from '../schema/review';

/** The fold of what the owner does with finished slices: reviews, undos and redos. */
export function applyReview(mission: Mission, event: Event): void {
  if ('after' in event && event.type !== 'changes_set_aside') {
    const { before, after, paths } = event;
    mission.delivery.rewriting = {
      before,
      after,
      paths,
      home: 'home' in event ? event.home : event.type === 'result_applied',
    };
  }
  switch (event.type) {
    case 'rewrite_finished':
      mission.delivery.rewriting = undefined;
      break;
    case 'review_requested': {
      const slices = [...(mission.review.calibration?.slices ?? []), event.slice];
      mission.review.calibration = { seq: event.seq, slices, state: 'open' };
      break;
    }
    case 'slice_reviewed':
      takeReview(mission, event);
      break;
    case 'slices_undone':
      undo(mission, event);
      break;
    case 'slices_redone':
      redo(mission, event);
      break;
    case 'change_accepted':
      for (const path of event.paths) mission.development.touched.add(path);
      reopen(mission, []);
      break;
    case 'result_applied':
      mission.delivery.applied = event.applied;
      mission.delivery.hasUnappliedSlices = false;
      break;
    default:
  }
  // An open review holds the mission unless it is to go on provisionally, which the owner may choose at any time.
  if (!mission.question || mission.question.kind === 'review') {
    mission.question = mission.options.provisional ? undefined : openReview(mission);
  }
}

function takeReview(mission: Mission, { seq, at, review }: EventOf<'slice_reviewed'>): void {
  const { calibration } = mission.review;
  const slice = sliceById(mission, review.slice);
  mission.review.history.push(review);
  if (calibration?.state === 'open' && calibration.slices.includes(slice.id)) {
    calibration.state = review.ruling === 'approve' ? 'approved' : 'revising';
  }
  if (review.ruling === 'reject') {
    const text = `${slice.id} (${slice.feature}) is rejected: ${remarksOf(review).join('; ')}`;
    mission.instructions.push({ seq, at, kind: 'ruling', text });
  }
  if (review.ruling !== 'revise') return;
  const feature = revisionFor(mission, slice);
  putFirst(mission, feature);
  mission.review.revisions.set(feature.id, review);
  reopen(mission, [feature]);
}

/** A planned feature waits to be done again. Fixes are dropped, since validation finds whatever still needs one. */
function undo(mission: Mission, { seq, at, slices: ids, before, after, paths }: EventOf<'slices_undone'>): void {
  const slices = ids.map((id) => sliceById(mission, id));
  for (const slice of slices) Object.assign(slice, { undone: true, awaitsInspection: false });
  const features = slices.map(({ feature }) => featureById(mission, feature));
  for (const feature of features) {
    mission.handedOver.delete(feature.id);
    feature.status = isAdded(mission, feature.id) ? 'cancelled' : 'pending';
  }
  for (const feature of mission.features.filter((each) => isWaiting(mission, each))) {
    const isMoot = mission.fixes.has(feature.id) || ids.includes(mission.review.revisions.get(feature.id)?.slice ?? '');
    if (isMoot) feature.status = 'cancelled';
  }
  const { calibration } = mission.review;
  if (calibration?.state !== 'approved' && calibration?.slices.some((id) => ids.includes(id))) {
    mission.review.calibration = undefined;
  }
  mission.delivery.undos.push({ slices: ids, before, after, paths });
  const text = `The changes of ${slices.map(({ id, feature }) => `${id} (${feature})`).join(', ')} are undone.`;
  mission.instructions.push({ seq, at, kind: 'ruling', text });
  startAfresh(mission, features);
}

function redo(mission: Mission, { seq, at, slices: ids }: EventOf<'slices_redone'>): void {
  for (const id of ids) sliceById(mission, id).undone = false;
  const slices = activeSlices(mission).filter(({ id }) => ids.includes(id));
  for (const { feature, handoff } of slices) {
    if (handoff.outcome === 'done' || handoff.outcome === 'failing') mission.handedOver.add(feature);
    featureById(mission, feature).status = handoff.outcome === 'done' ? 'completed' : 'in_progress';
  }
  for (const [id, review] of mission.review.revisions) {
    const isUndone = mission.slices.some(({ feature, undone }) => feature === id && undone);
    const feature = featureById(mission, id);
    if (ids.includes(review.slice) && feature.status === 'cancelled' && !isUndone) feature.status = 'pending';
  }
  mission.delivery.undos.pop();
  mission.instructions.push({ seq, at, kind: 'ruling', text: `The changes of ${ids.join(', ')} are back.` });
  startAfresh(
    mission,
    slices.map(({ feature }) => featureById(mission, feature)),
  );
}

/** What was asked or had gone wrong was about another tree. */
function startAfresh(mission: Mission, features: Feature[]): void {
  mission.question = undefined;
  mission.fence.permit = undefined;
  mission.validation.fixAttempts = { fixRounds: 0 };
  for (const id of features.flatMap(({ fulfills }) => fulfills)) mission.validation.results.delete(id);
  reopen(mission, features);
}
