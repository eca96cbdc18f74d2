import type { Failure } from '../../../core/evidence';

/** Guard failures that Development has not fixed, such as a weakened test. Only a person can accept them. */
export type ValidationQuestion = { kind: 'objections'; failures: Failure[] };
