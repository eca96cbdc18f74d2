import { UserError } from '../../../lib/user-error';
import type { Action } from './actions';

/** A `UserError` whose notification offers actions as buttons. */
export class ActionableError extends UserError {
  constructor(
    message: string,
    readonly actions: Action[],
  ) {
    super(message);
  }
}
