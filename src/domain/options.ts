import * as z from 'zod';

export const MIN_WINDOW = 2000;

const count = z.number().int().positive();
/** Timers hold at most 2^31 milliseconds. */
const seconds = z.number().positive().max(2_000_000);

/** Per million tokens, in the currency of `maxCost`. */
export const Price = z.object({
  input: z.number().nonnegative(),
  cached: z.number().nonnegative().optional(),
  output: z.number().nonnegative(),
});
export type Price = z.infer<typeof Price>;

export const Options = z.object({
  yes: z.boolean(),
  fence: z.enum(['enforce', 'flag']),
  sandbox: z.enum(['auto', 'off', 'required']),
  contextWindow: z.number().int().min(MIN_WINDOW),
  streamIdleSeconds: seconds,
  firstByteSeconds: seconds,
  /** How long a model that has answered before may be unavailable until the mission pauses. */
  outageSeconds: seconds,
  /** The deadline of an agent's command that names none. */
  commandSeconds: seconds,
  /** The deadline of a check or a project command, and the most that an agent can ask for. */
  checkSeconds: seconds,
  maxMinutes: z.number().positive(),
  maxSteps: count,
  maxTokens: count,
  maxCost: z.number().positive().optional(),
  maxFixRounds: z.number().int().nonnegative(),
  /** By model name. */
  prices: z.record(z.string(), Price),
  /** Whether Acceptance is asked to see that the docs follow the change. */
  docs: z.boolean(),
});
export type Options = z.infer<typeof Options>;

export const DEFAULT_OPTIONS: Options = {
  yes: false,
  fence: 'enforce',
  sandbox: 'auto',
  contextWindow: 128_000,
  streamIdleSeconds: 60,
  firstByteSeconds: 1200,
  outageSeconds: 900,
  commandSeconds: 600,
  checkSeconds: 3600,
  maxMinutes: 480,
  maxSteps: 5000,
  maxTokens: 200_000_000,
  maxFixRounds: 5,
  prices: {},
  docs: true,
};
