import * as z from 'zod';
import type { ChoicePrompt } from '../../../core/command-declaration';
import type { Mission } from '../../../core/mission';
import { assertionStatus } from '../../../core/status';
import type { Translate } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';

/** What an editor command gets from a row of the Progress view, an item of the Testing view or a key binding. */
export const AssertionArgument = z.object({ id: z.string(), reason: z.string() }).partial().catch({});

/** Returns the id of the assertion that `given` names, or else a prompt to choose among all assertions. */
export function assertionPrompt(
  mission: Mission,
  given: unknown,
  title: string,
  t: Translate,
): { value: string } | ChoicePrompt<string> {
  const { assertions } = mission.plan.contract;
  const named = AssertionArgument.parse(given).id;
  const found = assertions.find(({ id }) => named === id || named === `assertion ${id}`);
  if (found) return { value: found.id };
  if (assertions.length === 0) throw new UserError(t('The contract is not written yet.'));
  const choices = assertions.map(({ id, title }) => ({
    label: title,
    description: `${id}, ${t(assertionStatus(mission, id))}`,
    value: id,
  }));
  return { title, choices };
}
