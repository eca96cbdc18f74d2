import * as z from 'zod';

/** The part of a model's setup that caused a problem. `tools` means that the model cannot call tools. */
export const Fault = z.enum(['address', 'key', 'model', 'tools', 'consent']);
export type Fault = z.infer<typeof Fault>;

/** `said` is the error text from the service or the operating system, with the API key removed. */
export const ModelProblem = z.object({ message: z.string(), fault: Fault.optional(), said: z.string().optional() });
export type ModelProblem = z.infer<typeof ModelProblem>;

/** The result of listing a service's models, or of asking one model for a tool call. */
export const ModelTest = z.object({
  models: z.array(z.string()).optional(),
  window: z.number().optional(),
  problem: ModelProblem.optional(),
});
export type ModelTest = z.infer<typeof ModelTest>;
