import type { Mission } from '../core/mission';
import { developmentCaveats } from '../features/development/view';
import { hookCaveats } from '../features/hooks/view';
import { amendmentCaveats } from '../features/planning/view';
import { scopeCaveats } from '../features/scope/view';
import { proofCaveats, validationCaveats } from '../features/validation/view/acceptance-page';
import { proofTerms, untestedCaveats } from '../features/validation/view/rehearsal';
import { english } from '../lib/text';

/** Returns what the owner should know although it did not stop the mission. The text is not escaped. */
export function caveatsOf(mission: Mission, t = english): string[] {
  const terms = mission.validation.baseline ? proofTerms(mission, t) : [];
  return [...untestedCaveats(mission, t), ...terms, ...proofCaveats(mission, t), ...circumstancesOf(mission, t)];
}

/** Returns the caveats about how the mission went. The report lists them under "What to look at". */
export function circumstancesOf(mission: Mission, t = english): string[] {
  return [
    ...amendmentCaveats(mission, t),
    ...validationCaveats(mission, t),
    ...hookCaveats(mission),
    ...scopeCaveats(mission, t),
    ...developmentCaveats(mission, t),
  ];
}
