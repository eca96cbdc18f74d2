import { sliceToCalibrate } from '../../core/calibration';
import type { Event, EventOf } from '../../core/events';
import { type Evidence, runKey } from '../../core/evidence';
import { applyRepair } from '../../core/lost-snapshots';
import { assertDefined, featureById, type Mission, openSlice, openValidation } from '../../core/mission';
import { isWaiting } from '../../core/queue';

/** The fold of slices, and of the evidence that commands leave. */
export function applyWork(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'evidence_recorded':
      return recordEvidence(mission, event.evidence);
    case 'slice_started':
      return startSlice(mission, event);
    case 'files_changed':
      for (const path of event.paths) {
        mission.development.touched.add(path);
        openSlice(mission)?.touched.add(path);
      }
      return mission.validation.reusable.clear();
    case 'handoff_refused':
      assertDefined(openSlice(mission), 'open slice').refusals.push({
        summary: event.summary,
        failures: event.failures,
      });
      return;
    case 'snapshots_repaired':
      return applyRepair(mission, event);
    case 'slice_finished':
      return finishSlice(mission, event);
    default:
  }
}

function recordEvidence(mission: Mission, evidence: Evidence): void {
  mission.evidence.set(evidence.id, evidence);
  if (evidence.by === 'runner') {
    if (evidence.disturbed) mission.validation.reusable.clear();
    else mission.validation.reusable.set(runKey(evidence), evidence);
    if (!evidence.missing) mission.validation.timings.set(evidence.command, evidence.seconds);
  }
  if (evidence.by === 'acceptance' && !evidence.tainted && !evidence.stopped)
    openValidation(mission)?.gathered.add(evidence.id);
  if (evidence.by === 'development') {
    openSlice(mission)?.commands.push(evidence);
    // It may have installed a package or changed some other ignored file.
    mission.validation.reusable.clear();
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
  mission.delivery.hasUnappliedSlices = true;
  for (const path of event.ignored) mission.development.ignored.add(path);
  if (outcome === 'done' || outcome === 'failing') mission.handedOver.add(slice.feature);
  if (outcome !== 'done') return;
  const feature = featureById(mission, slice.feature);
  feature.status = 'completed';
  // A milestone's last slice goes straight to its validation, unless the owner is about to read it.
  const isFollowed = mission.features.some((each) => each.milestone === feature.milestone && isWaiting(mission, each));
  const isForOwner = !mission.options.yes && sliceToCalibrate(mission) === slice;
  slice.awaitsInspection = changes.length > 0 && (isFollowed || isForOwner);
}
