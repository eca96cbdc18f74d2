import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';
import { unusableTests } from './unusable-tests';

/** Folds the rehearsal, and what a person accepts by approving a plan that shows its results. */
export function applyRehearsal({ validation }: Mission, event: Event): void {
  switch (event.type) {
    case 'rehearsal_finished':
      validation.rehearsal = event.rehearsal;
      validation.isRehearsalDeferred = event.rehearsal === undefined;
      validation.place = event.rehearsal?.place ?? validation.place;
      return;
    case 'proof_place_chosen':
      validation.place = event.place;
      return;
    case 'plan_approved': {
      if (event.unattended) return;
      const problems = validation.rehearsal?.problems ?? [];
      validation.acceptedUntested = unusableTests(problems).map(({ subject }) => subject);
      // The owner may have fixed their machine while they read the plan.
      const unusable = new Set(problems.map(({ evidence }) => evidence));
      for (const [key, { id, missing }] of validation.reusable)
        if (missing || unusable.has(id)) validation.reusable.delete(key);
      return;
    }
    default:
  }
}
