import * as z from 'zod';
import { Role, Usage } from '../conversation';
import { event } from '../event';

const text = z.string();
const CALL = { conversation: text, role: Role };

const Range = z.object({ low: z.number(), high: z.number() });

/** What the rest of a mission is likely to take. There is a `cost` only if one is known for the work so far. */
export const Forecast = z.object({ seconds: Range, tokens: Range, cost: Range.optional() });
export type Forecast = z.infer<typeof Forecast>;

export const SPENDING_EVENTS = [
  /**
   * One attempt at a model request. It counts as a step unless it is a retry (`again`), and ends in `model_replied` or
   * `model_dropped`. If the runner dies first, the estimate in `prompt` is charged. `editor` marks a request to one of
   * the editor's own models.
   */
  event('model_called', {
    ...CALL,
    prompt: Usage.optional(),
    again: z.boolean().optional(),
    editor: z.boolean().optional(),
  }),
  event('model_replied', { ...CALL, usage: Usage }),
  /** The attempt failed, was cut off or was cancelled. It has a `usage` if it had produced output. */
  event('model_dropped', { ...CALL, usage: Usage.optional() }),
  /**
   * A wait before a retry begins. For a rate limit, `limited` is the model that no role may call meanwhile. An outside
   * agent's usage limit outlasts the runner.
   */
  event('model_retried', {
    role: Role,
    reason: text,
    waitSeconds: z.number(),
    limited: text.optional(),
    isUsageLimit: z.boolean().optional(),
  }),
  /** A wait with no known end begins, or gets a new reason: the model is the editor's, and no window offers it. */
  event('model_awaited', { ...CALL, reason: text }),
  event('model_wait_ended', CALL),
  /** The model `to` replaces the role's model for a while. With `once`, it does so for one subagent's request only. */
  event('model_fell_back', { role: Role, from: text, to: text, reason: text, once: z.boolean().optional() }),
  /** A request was sent again without images. With `takesNone`, the model gets none until the runner ends. */
  event('images_refused', { role: Role, model: text, reason: text, takesNone: z.boolean() }),
  event('forecast_made', { forecast: Forecast }),
] as const;
