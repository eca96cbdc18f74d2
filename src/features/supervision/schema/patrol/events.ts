import * as z from 'zod';
import { Role } from '../../../../core/conversation';
import { event } from '../../../../core/event';
import { Finding } from '../../../../core/evidence';
import { Feature } from '../../../../core/plan';

const text = z.string();

/**
 * Why a role is making no progress. The less obvious kinds: `mistake` is the same refused call, or useless replies.
 * `relapse` is a corrected line that has come back. `barren` is several context windows filled with no progress.
 * `owner` is not a stall: the owner asked for the recovery action.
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
  /** `call` and `result` are digests, and `about` describes the call. `error` is present if the call was refused. */
  event('tool_finished', { role: Role, call: text, result: text, about: text, error: text.optional() }),
  /** The verdict is `unknown` if Master's model gave none. */
  event('course_judged', {
    cause: z.enum(['suspicion', 'interval']),
    verdict: z.enum(['on_course', 'stalled', 'adrift', 'unknown']),
    text,
  }),
  /** `findings` are lines added out of habit, or again after a correction. `relapse` words the latter for the notes. */
  event('habits_noticed', { slice: text, findings: z.array(Finding), relapse: text.optional() }),
  /** `rung` is the recovery action. `model` is present for a reassignment. */
  event('recovery_started', { role: Role, rung: RecoveryAction, stall: Stall, model: text.optional() }),
  /** Ends the recovery actions `advisor`, `committee` and `replan`. `text` is empty if nothing came of it. */
  event('advice_given', { text, models: z.array(text) }),
  /** These features replace all the planned features that were still waiting. */
  event('features_replanned', { features: z.array(Feature), reason: text }),
  /** The open question concerns only this feature, so it waits while other features continue. */
  event('question_deferred', { feature: text }),
  /** No other feature can continue, so this feature's deferred question stops the mission again. */
  event('question_raised', { feature: text }),
] as const;
