import type { Event, EventOf } from '../../../core/events';
import { activeSlices, addRuling, featureById, type Mission, sliceById } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import { isAdded, isWaiting, reopen } from '../../../core/queue';

/** Folds the owner's rewrites of the work tree: undo, redo, apply, and putting back a reverted change. */
export function applyDelivery(mission: Mission, event: Event): void {
  if ('after' in event && event.type !== 'changes_set_aside') {
    const { before, after, paths } = event;
    mission.delivery.rewriting = {
      before,
      after,
      paths,
      home: 'home' in event ? event.home : event.type === 'result_applied',
    };
  }
  if (mission.delivery.committed && changesWork(event)) mission.delivery.committed.isOutdated = true;
  switch (event.type) {
    case 'slices_committed': {
      const { branch, base, commits, beforeHooks } = event;
      mission.delivery.committed = { branch, base, beforeHooks, tip: commits.at(-1), isOutdated: false };
      break;
    }
    case 'hooks_trusted':
      for (const path of event.paths) mission.delivery.trusted.add(path);
      break;
    case 'files_changed':
      for (const path of event.paths) mission.delivery.trusted.delete(path);
      break;
    case 'slice_finished':
      mission.delivery.hasUnappliedSlices = true;
      break;
    case 'rewrite_finished':
      mission.delivery.rewriting = undefined;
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
}

function changesWork(event: Event): boolean {
  if (event.type === 'slice_finished') return event.changes.length > 0;
  return ['slices_undone', 'slices_redone', 'change_accepted'].includes(event.type);
}

/**
 * Marks slices as undone. Their planned features become pending again. Fixes are cancelled, since validation will find
 * whatever still needs one.
 */
function undo(mission: Mission, { seq, at, slices: ids, before, after, paths }: EventOf<'slices_undone'>): void {
  const slices = ids.map((id) => sliceById(mission, id));
  for (const slice of slices) Object.assign(slice, { undone: true, awaitsInspection: false });
  const features = slices.map(({ feature }) => featureById(mission, feature));
  for (const feature of features) {
    mission.handedOver.delete(feature.id);
    feature.status = isAdded(mission, feature.id) ? 'cancelled' : 'pending';
  }
  for (const feature of mission.features.filter((each) => isWaiting(mission, each))) {
    if (mission.fixes.has(feature.id)) feature.status = 'cancelled';
  }
  mission.delivery.undos.push({ slices: ids, before, after, paths });
  const text = `The changes of ${slices.map(({ id, feature }) => `${id} (${feature})`).join(', ')} are undone.`;
  addRuling(mission, { seq, at }, text);
  resetAfterRewrite(mission, features);
}

function redo(mission: Mission, { seq, at, slices: ids }: EventOf<'slices_redone'>): void {
  for (const id of ids) sliceById(mission, id).undone = false;
  const slices = activeSlices(mission).filter(({ id }) => ids.includes(id));
  for (const { feature, handoff } of slices) {
    if (handoff.outcome === 'done' || handoff.outcome === 'failing') mission.handedOver.add(feature);
    featureById(mission, feature).status = handoff.outcome === 'done' ? 'completed' : 'in_progress';
  }
  mission.delivery.undos.pop();
  addRuling(mission, { seq, at }, `The changes of ${ids.join(', ')} are back.`);
  resetAfterRewrite(
    mission,
    slices.map(({ feature }) => featureById(mission, feature)),
  );
}

/** Clears the open question, the fix attempts and these features' results, all of which were about the old tree. */
function resetAfterRewrite(mission: Mission, features: Feature[]): void {
  mission.question = undefined;
  mission.fence.permit = undefined;
  mission.validation.fixAttempts = { fixRounds: 0 };
  for (const id of features.flatMap(({ fulfills }) => fulfills)) mission.validation.results.delete(id);
  reopen(mission, features);
}
