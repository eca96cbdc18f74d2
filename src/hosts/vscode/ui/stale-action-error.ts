import { ActionableError } from './actionable-error';
import type { Action } from './actions';

/** Thrown when an action is obsolete, as when another window acted first. It is shown as information. */
export class StaleActionError extends ActionableError {
  constructor(message: string, actions: Action[] = []) {
    super(message, actions);
  }
}
