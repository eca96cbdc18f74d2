import type { Review } from '../features/review/schema/review';
import { someOf } from '../lib/text';
import { activeSlices, changedPathsOf, featureById, type FinishedSlice, type Mission } from './mission';
import type { QuestionOf } from './question';
import { isAdded, isWaiting } from './queue';
import type { Snapshot } from './snapshot';

/**
 * Returns the slice that the owner should review now (the calibration): the first that adds real behaviour, or a
 * revision of it. With no planned feature left to follow its pattern, no review is worth a stop.
 */
export function sliceToCalibrate(mission: Mission): FinishedSlice | undefined {
  const { calibration, revisions } = mission.review;
  if (calibration && calibration.state !== 'revising') return undefined;
  if (!calibration && !mission.features.some((each) => isWaiting(mission, each) && !isAdded(mission, each.id)))
    return undefined;
  return activeSlices(mission).find(({ id, feature, handoff }) => {
    if (!calibration)
      return handoff.outcome === 'done' && handoff.changes.length > 0 && !isScaffolding(mission, feature);
    const isRevision = calibration.slices.includes(revisions.get(feature)?.slice ?? '');
    return isRevision && !calibration.slices.includes(id) && ['done', 'failing'].includes(handoff.outcome);
  });
}

/** True for a fixup, or a planned feature that fulfils no assertion. Neither has behaviour of its own to review. */
function isScaffolding(mission: Mission, feature: string): boolean {
  if (mission.review.fixups.has(feature)) return true;
  return featureById(mission, feature).fulfills.length === 0 && !isAdded(mission, feature);
}

export function openReview({ review: { calibration } }: Mission): QuestionOf<'review'> | undefined {
  const slice = calibration?.slices.at(-1);
  return calibration?.state === 'open' && slice ? { seq: calibration.seq, kind: 'review', slice } : undefined;
}

/** The example that later slices follow: the first slice as the owner approved it, with all its revisions. */
export interface Pattern {
  /** A sentence that names the slices and their files. */
  description: string;
  from: Snapshot;
  to: Snapshot;
  paths: string[];
}

export function patternOf(mission: Mission): Pattern | undefined {
  const { calibration } = mission.review;
  if (calibration?.state !== 'approved') return undefined;
  // A comment after the approval revises the example too.
  const ids = [...calibration.slices];
  for (const { id, feature } of activeSlices(mission))
    if (ids.includes(mission.review.revisions.get(feature)?.slice ?? '')) ids.push(id);
  const slices = activeSlices(mission).filter(({ id }) => ids.includes(id));
  const [first, ...revisions] = slices;
  if (!first || first.id !== ids[0]) return undefined;
  const paths = changedPathsOf(slices);
  const revised = revisions.length > 0 ? ` as revised in ${revisions.map(({ id }) => id).join(', ')}` : '';
  return {
    description: `The approved example is ${first.id} (${first.feature})${revised}, in ${someOf(paths, 8)}.`,
    from: first.before,
    to: (revisions.at(-1) ?? first).handoff.after,
    paths,
  };
}

/** Returns the owner's edits that came with a review, unless an earlier review had the same or they were rewound. */
export function newEditsOf({ review: { history } }: Mission, review: Review): string {
  return review.ruling !== 'reject' && history.find(({ edits }) => edits === review.edits) === review
    ? review.edits
    : '';
}
