import { isDeepStrictEqual } from 'node:util';
import type { Options } from '../core/options';
import type { Session } from './session';

/** Records the options in `wanted` that differ from the mission's. */
export function changeOptions(session: Session, wanted: Partial<Options>): void {
  const changed = Object.entries(wanted).filter(
    ([name, value]) => value !== undefined && !isDeepStrictEqual(value, session.mission.options[name as keyof Options]),
  );
  if (changed.length > 0) session.record({ type: 'options_changed', options: Object.fromEntries(changed) });
}
