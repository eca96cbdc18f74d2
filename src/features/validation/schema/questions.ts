import * as z from 'zod';
import { Failure } from '../../../core/evidence';

/** A failure that only the owner can settle, with the files in question and their diff, which may be shortened. */
export const Objection = Failure.extend({ paths: z.array(z.string()).optional(), diff: z.string().optional() });
export type Objection = z.infer<typeof Objection>;

/** `item` is its number in an answer, which no other failure of the mission ever gets. `reason` is Development's. */
export type NumberedObjection = Objection & { item: number; reason?: string };

/** Guard failures that Development has kept, such as a weakened test. Only a person can accept them. */
export type ValidationQuestion = { kind: 'objections'; failures: NumberedObjection[] };
