import { remarksOf } from '../features/review/schema/review';
import { oneLine, someOf } from '../lib/text';
import { activeSlices, featureById, type FinishedSlice, type Mission, sliceById } from './mission';
import type { QuestionOf } from './question';
import { isAdded } from './queue';

/**
 * Returns the slice that the owner should review now (the calibration): the first that adds real behaviour, or a
 * revision of it.
 */
export function sliceToCalibrate(mission: Mission): FinishedSlice | undefined {
  const { calibration, revisions } = mission.review;
  if (calibration && calibration.state !== 'revising') return undefined;
  return activeSlices(mission).find(({ id, feature, handoff }) => {
    if (!calibration)
      return handoff.outcome === 'done' && handoff.changes.length > 0 && !isScaffolding(mission, feature);
    const isRevision = calibration.slices.includes(revisions.get(feature)?.slice ?? '');
    return isRevision && !calibration.slices.includes(id) && ['done', 'failing'].includes(handoff.outcome);
  });
}

/** True for a planned feature that fulfils no assertion, and so has no behaviour to review. */
function isScaffolding(mission: Mission, feature: string): boolean {
  return featureById(mission, feature).fulfills.length === 0 && !isAdded(mission, feature);
}

export function openReview({ review: { calibration } }: Mission): QuestionOf<'review'> | undefined {
  const slice = calibration?.slices.at(-1);
  return calibration?.state === 'open' && slice ? { seq: calibration.seq, kind: 'review', slice } : undefined;
}

/**
 * Returns the example that later slices should follow, once the owner has approved the first slice. `points` describe
 * that slice and the owner's corrections. `edits` are the owner's own changes, as a patch.
 */
export function patternOf(mission: Mission): { points: string[]; edits: string } | undefined {
  const { calibration, history: reviews } = mission.review;
  if (calibration?.state !== 'approved') return undefined;
  const [first] = calibration.slices.map((id) => sliceById(mission, id));
  if (!first?.handoff) return undefined;
  const files = someOf(
    first.handoff.changes.map(({ path }) => path),
    8,
  );
  const passed = first.commands.findLast(({ exitCode }) => exitCode === 0);
  const example = `${first.id} (${first.feature}) is the approved example, in ${files}: ${oneLine(first.handoff.summary, 400)}`;
  const corrections = reviews.flatMap(remarksOf).slice(-20);
  return {
    points: [
      ...(first.undone ? [] : [example]),
      ...(passed && !first.undone ? [`It was tried with: ${oneLine(passed.command, 200)}`] : []),
      ...corrections.map((remark) => `The owner said: ${oneLine(remark, 600)}`),
    ],
    edits: reviews.map(({ edits }) => edits).join(''),
  };
}
