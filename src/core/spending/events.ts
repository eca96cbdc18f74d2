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
   * One attempt at a request, which is a step unless it is made `again`. Its outcome is one of the next two. If the
   * runner dies first, the estimate of its `prompt` is charged. `editor` marks one to a model of the editor's.
   */
  event('model_called', {
    ...CALL,
    prompt: Usage.optional(),
    again: z.boolean().optional(),
    editor: z.boolean().optional(),
  }),
  event('model_replied', { ...CALL, usage: Usage }),
  /** It failed, or was cut or cancelled. There is a `usage` if it had produced output. */
  event('model_dropped', { ...CALL, usage: Usage.optional() }),
  /** A wait begins. If it is for a rate limit, `limited` is the model that nobody may ask meanwhile. */
  event('model_retried', { role: Role, reason: text, waitSeconds: z.number(), limited: text.optional() }),
  /** A wait with no known end begins, or has a new reason: the model is the editor's, and no window offers it. */
  event('model_awaited', { ...CALL, reason: text }),
  event('model_wait_ended', CALL),
  /** `to` takes over from the role's model: for a while or, if only a helper's request failed, for that one. */
  event('model_fell_back', { role: Role, from: text, to: text, reason: text, once: z.boolean().optional() }),
  event('forecast_made', { forecast: Forecast }),
] as const;
