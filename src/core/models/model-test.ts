import * as z from 'zod';

/** The part of a model's set-up that is to blame, where that is clear. `tools`: it cannot call any. */
export const Fault = z.enum(['address', 'key', 'model', 'tools', 'consent']);
export type Fault = z.infer<typeof Fault>;

/** `said` is the service's or the system's own words, without the key. */
export const ModelProblem = z.object({ message: z.string(), fault: Fault.optional(), said: z.string().optional() });
export type ModelProblem = z.infer<typeof ModelProblem>;

/** What came of listing a service's models, or of asking one for a tool call. */
export const ModelTest = z.object({
  models: z.array(z.string()).optional(),
  window: z.number().optional(),
  problem: ModelProblem.optional(),
});
export type ModelTest = z.infer<typeof ModelTest>;
