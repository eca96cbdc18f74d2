import { isDeepStrictEqual } from 'node:util';
import type { CommandOf } from '../app/commands';
import type { Options } from '../core/options';
import type { Outcome } from '../core/owner-command';
import type { Session } from './session';

/** Records those of the wanted options that differ from the mission's. */
export function changeOptions(session: Session, wanted: Partial<Options>): void {
  const changed = Object.entries(wanted).filter(
    ([name, value]) => value !== undefined && !isDeepStrictEqual(value, session.mission.options[name as keyof Options]),
  );
  if (changed.length > 0) session.record({ type: 'options_changed', options: Object.fromEntries(changed) });
}

export function setBudget(session: Session, { budget }: CommandOf<'budget'>): Outcome {
  changeOptions(session, budget);
  return { text: 'The new budget holds from the next step.' };
}
