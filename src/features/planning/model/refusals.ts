import type { Assertion, Plan } from '../../../core/plan';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { cannotFail } from '../../scope/model/shell/cannot-fail';
import { readiness } from './readiness';

export function refuseUnlessReady({ contract, features }: Pick<Plan, 'contract' | 'features'>): void {
  const flaws = readiness({ assertions: contract.assertions, features }).map(({ message }) => message);
  if (flaws.length > 0) throw new UserError(`The contract and the features do not fit:\n${someOf(flaws, 20, '\n')}`);
}

export function refuseTrivialChecks(assertions: Assertion[]): void {
  const trivial = assertions.find(({ check }) => check !== undefined && cannotFail(check));
  if (trivial) throw new UserError(`The check of ${trivial.id} cannot fail, so it proves nothing: ${trivial.check}`);
}
