import type { Mission } from '../core/mission';
import { developmentCaveats } from '../features/development/view';
import { hookCaveats } from '../features/hooks/view';
import { amendmentCaveats } from '../features/planning/view';
import { scopeCaveats } from '../features/scope/view';
import { validationCaveats } from '../features/validation/view/acceptance-page';
import { rehearsalCaveats } from '../features/validation/view/rehearsal';
import { english } from '../lib/text';

/** Returns what the owner should know although it did not stop the mission. The text is not escaped. */
export function caveatsOf(mission: Mission, t = english): string[] {
  return [
    ...rehearsalCaveats(mission, t),
    ...amendmentCaveats(mission, t),
    ...validationCaveats(mission, t),
    ...hookCaveats(mission),
    ...scopeCaveats(mission, t),
    ...developmentCaveats(mission, t),
  ];
}
