import type { Action } from './actions';
import { Setback } from './actionable-error';

/** Nothing is left to do, as when another window came first. That is no fault, and is not shown as an error. */
export class Overtaken extends Setback {
  constructor(message: string, actions: Action[] = []) {
    super(message, actions);
  }
}
