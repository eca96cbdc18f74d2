import * as z from 'zod';
import { Role } from '../../../../core/conversation';
import { event } from '../../../../core/event';
import { Finding } from '../../../../core/evidence';
import { Feature } from '../../../../core/plan';

const text = z.string();

/**
 * `mistake`: the same refused call, or replies of no use. `relapse`: something that was corrected has come back.
 * `barren`: whole contexts were filled with no progress. `owner`: no stall, but the owner's own call.
 */
export const Stall = z.object({
  kind: z.enum([
    'failure',
    'repeat',
    'cycle',
    'undoing',
    'wandering',
    'barren',
    'drift',
    'mistake',
    'relapse',
    'owner',
  ]),
  reason: text,
});
export type Stall = z.infer<typeof Stall>;

export const RecoveryAction = z.enum(['remind', 'restart', 'advisor', 'committee', 'reassign', 'replan', 'blocker']);
export type RecoveryAction = z.infer<typeof RecoveryAction>;

export const PATROL_EVENTS = [
  /** `call` and `result` are digests, and `about` says what the call was. `error` is there if it was refused. */
  event('tool_finished', { role: Role, call: text, result: text, about: text, error: text.optional() }),
  /** `unknown`: Master's model gave no judgement. */
  event('course_judged', {
    cause: z.enum(['suspicion', 'interval']),
    verdict: z.enum(['on_course', 'stalled', 'adrift', 'unknown']),
    text,
  }),
  /** A `relapse` is a correction that came back, in words fit for the notes. The findings are those and any rut. */
  event('habits_noticed', { slice: text, findings: z.array(Finding), relapse: text.optional() }),
  /** `model` is for a reassignment. */
  event('recovery_started', { role: Role, rung: RecoveryAction, stall: Stall, model: text.optional() }),
  /** Ends an advisor's, a committee's or a replanning rung. `text` is empty when nothing came of it. */
  event('advice_given', { text, models: z.array(text) }),
  /** These take the place of all the planned features that were still waiting. */
  event('features_replanned', { features: z.array(Feature), reason: text }),
  /** The open question is this feature's alone, and stays open while other features go on. */
  event('question_deferred', { feature: text }),
  /** Nothing else can go on, so it holds the mission again. */
  event('question_raised', { feature: text }),
] as const;
