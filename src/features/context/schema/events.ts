import * as z from 'zod';
import { event } from '../../../core/event';

const text = z.string();

/** `boundary`: between slices. `full`: in mid-slice, the context neared the window or the provider rejected it. */
export const CompactionCause = z.enum(['boundary', 'owner', 'full']);
export type CompactionCause = z.infer<typeof CompactionCause>;

export const CHECK_QUESTIONS = ['criteria', 'next', 'fact'] as const;

const GradedAnswer = z.object({
  expected: text,
  answer: text,
  grade: z.enum(['right', 'uncertain', 'wrong']),
  why: text,
});

export const Answers = z.record(z.enum(CHECK_QUESTIONS), GradedAnswer);
export type Answers = z.infer<typeof Answers>;

export const CONTEXT_EVENTS = [
  event('compaction_requested', { now: z.boolean() }),
  event('compaction_started', { conversation: text, cause: CompactionCause, tokens: z.number() }),
  /** The model gave no summary, so its conversation is kept. */
  event('compaction_rejected', {}),
  /** Closes the conversation. `summary` is empty when the model was not asked for one, or gave none. */
  event('context_compacted', { conversation: text, summary: text }),
  event('questions_requested', {}),
  /** With no fact recorded, `fact` is the goal and `cue` is empty. */
  event('questions_asked', { fact: text, cue: text }),
  /** `tokensBefore` is the size of the previous context, and `tokensAfter` that of the context that answered. */
  event('questions_answered', { answers: Answers, tokensBefore: z.number(), tokensAfter: z.number() }),
  /** After two failed checks: drops the model's summary, and starts a new conversation with the right answers.  */
  event('notes_repaired', {}),
] as const;
