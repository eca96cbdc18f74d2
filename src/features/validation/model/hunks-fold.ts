import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';
import { putFirst } from '../../../core/queue';

/** Folds the results of taking each slice's hunks back. */
export function applyHunks(mission: Mission, event: Event): void {
  const state = mission.validation.hunks;
  switch (event.type) {
    case 'hunk_tried': {
      const { id, slice, hunk, result, seconds } = event;
      state.tried.set(id, { id, slice, ...hunk, ...result, isSent: state.tried.get(id)?.isSent ?? false });
      state.seconds += seconds;
      return;
    }
    case 'hunks_finished':
      state.finished.add(event.slice);
      state.isFailing = event.isFailing;
      for (const [id, line] of Object.entries(event.lines)) {
        const hunk = state.tried.get(id);
        if (hunk && line !== null) hunk.line = line;
        else state.tried.delete(id);
      }
      return;
    case 'tests_requested':
      for (const hunk of state.tried.values()) if (event.hunks.includes(hunk.id)) hunk.isSent = true;
      if (!event.feature) return;
      putFirst(mission, { ...event.feature });
      // It is added work, as a fix is, but nothing has failed, so it takes no fix round.
      mission.fixes.set(event.feature.id, []);
      state.feature = event.feature.id;
      return;
    default:
  }
}
