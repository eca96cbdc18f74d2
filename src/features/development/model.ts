import type { Event, EventOf } from '../../core/events';
import { assertDefined, featureById, type Mission, openSlice } from '../../core/mission';
import { scheduleInspection } from '../validation/model/inspected';

/** Folds each slice, from its start to its handoff. */
export function applyDevelopment(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'evidence_recorded':
      if (event.evidence.by === 'development') openSlice(mission)?.commands.push(event.evidence);
      return;
    case 'slice_started':
      return startSlice(mission, event);
    case 'files_changed':
      for (const path of event.paths) {
        mission.development.touched.add(path);
        openSlice(mission)?.touched.add(path);
      }
      return;
    case 'handoff_refused':
      assertDefined(openSlice(mission), 'open slice').refusals.push({
        summary: event.summary,
        failures: event.failures,
      });
      return;
    case 'slice_finished':
      return finishSlice(mission, event);
    default:
  }
}

function startSlice(mission: Mission, { id, feature, snapshot, at }: EventOf<'slice_started'>): void {
  mission.slices.push({
    id,
    feature,
    startedAt: at,
    before: snapshot,
    touched: new Set(),
    commands: [],
    refusals: [],
    undone: false,
    awaitsInspection: false,
  });
  featureById(mission, feature).status = 'in_progress';
}

function finishSlice(mission: Mission, event: EventOf<'slice_finished'>): void {
  const { outcome, summary, snapshot, changes, failures, shared = [], ignoredEdits = [] } = event;
  const slice = assertDefined(openSlice(mission), 'open slice');
  slice.before = event.base ?? slice.before;
  slice.handoff = { outcome, summary, after: snapshot, changes, failures, shared, ignoredEdits };
  for (const path of event.ignored) mission.development.ignored.add(path);
  if (outcome === 'done' || outcome === 'failing') mission.handedOver.add(slice.feature);
  if (outcome !== 'done') return;
  featureById(mission, slice.feature).status = 'completed';
  if (changes.length > 0) scheduleInspection(mission, slice, event.diffBytes);
}
