import { ActionableError } from './actionable-error';
import type { Action } from './actions';

/** Nothing is left to do, as when another window came first. That is no fault, and is not shown as an error. */
export class StaleActionError extends ActionableError {
  constructor(message: string, actions: Action[] = []) {
    super(message, actions);
  }
}
