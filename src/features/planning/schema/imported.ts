import * as z from 'zod';
import { Assertion, FeatureStatus } from '../../../core/plan';

const texts = z.array(z.string());

export const Task = z.object({
  id: z.string(),
  title: z.string(),
  /** The rest of its text, with any subtasks and their ticks. */
  details: z.string(),
  /** The heading that it is under. */
  group: z.string(),
  status: FeatureStatus,
  dependsOn: texts,
  /** The ids of the requirements that it cites. */
  cites: texts,
});
export type Task = z.infer<typeof Task>;

/** What a mission keeps of another tool's plan. Each requirement is in every contract that Master writes. */
export const ImportedPlan = z.object({ requirements: z.array(Assertion), tasks: z.array(Task) });
export type ImportedPlan = z.infer<typeof ImportedPlan>;
