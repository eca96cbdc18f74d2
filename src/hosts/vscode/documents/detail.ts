import * as z from 'zod';

/**
 * What a click leads to. `page` is a file of the mission's folder. For `text`, the id is only the tab's name; for a
 * stored `patch`, the text is. For `context`, it counts the askings from 1, or is empty.
 */
export const Detail = z.object({
  kind: z.enum(['assertion', 'feature', 'page', 'context', 'text', 'patch']),
  id: z.string(),
  text: z.string().optional(),
  /** Commands whose output is shown below it. */
  evidence: z.array(z.string()).optional(),
});
export type Detail = z.infer<typeof Detail>;
