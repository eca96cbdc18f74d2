import { UserError } from '../../../lib/user-error';
import type { Action } from './actions';

/** A refusal that comes with ways out, which its message offers as buttons. */
export class ActionableError extends UserError {
  constructor(
    message: string,
    readonly actions: Action[],
  ) {
    super(message);
  }
}
