import type { CommandOf } from '../../../app/commands';
import { openSlice } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import type { CommandHandlers } from '../../../engine/command-handlers';
import { checkedText } from '../../../engine/owner-text';
import type { Session } from '../../../engine/session';
import { didYouMean } from '../../../lib/suggestion';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { isFailed, namesOf } from '../../proof/model/match-tests';
import { requireApproved } from '../../steering/model/refusals';
import type { VALIDATION_COMMANDS } from '../model/commands';
import { storedRun } from './run-log';

export const VALIDATION_HANDLERS: CommandHandlers<typeof VALIDATION_COMMANDS> = { waive, exclude };

function waive(session: Session, { assertion, reason, shown }: CommandOf<'waive'>): Promise<Outcome> {
  const { assertions } = requireApproved(session.mission).plan.contract;
  const ids = assertions.map(({ id }) => id);
  const id = ids.find((each) => each.toLowerCase() === assertion.trim().toLowerCase());
  if (!id) throw new UserError(`There is no assertion "${assertion}".${didYouMean(assertion, ids)}`);
  if (shown !== undefined && shown !== JSON.stringify(assertions[ids.indexOf(id)]))
    throw new UserError(`${id} has been amended since it was shown, so it was not waived. Read it again.`);
  const text = checkedText(reason);
  return betweenValidations(session, () => {
    session.record({ type: 'assertion_waived', id, reason: text });
    return { text: `Waived ${id}. The report says so, with your reason.` };
  });
}

/** Only tests that failed before the mission can be excluded. Each is given by its name, or by a unique part of it. */
function exclude(session: Session, { tests: wanted }: CommandOf<'exclude'>): Promise<Outcome> {
  const runs = [...(requireApproved(session.mission).validation.baseline?.runs.values() ?? [])];
  const failed = namesOf(runs.flatMap(({ id }) => storedRun(session.store, id)?.result.tests.filter(isFailed) ?? []));
  const names = wanted.map((part) => {
    const [name, ...others] = failed.includes(part) ? [part] : failed.filter((each) => each.includes(part));
    if (name && others.length === 0) return name;
    const problem = name ? `"${part}" fits several tests` : `No test named "${part}" failed before the mission`;
    throw new UserError(`${problem}. Those that failed: ${someOf(failed, 20, '; ') || 'none'}.`);
  });
  return betweenValidations(session, () => {
    session.record({ type: 'tests_excluded', names });
    return { text: `No check is held to ${someOf(names, 5, '; ')} now.` };
  });
}

/** Cancels any validation that is running. One that runs beside a slice learns of the change through the fold. */
function betweenValidations(session: Session, action: () => Outcome): Promise<Outcome> {
  const run = (): Promise<Outcome> => Promise.resolve(action());
  return openSlice(session.mission) ? run() : session.exclusiveAccess.while(run);
}
