import { Refusal } from '../domain/refusal';

/** Nothing is left to do, as when another window came first. That is no fault, and is not shown as an error. */
export class Overtaken extends Refusal {}
