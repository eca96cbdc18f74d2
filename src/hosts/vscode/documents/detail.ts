import * as z from 'zod';

/**
 * Identifies a read-only document that a click opens. For `page`, `id` is a file in the mission's folder, or names `text`. For
 * `context`, it is the number of a context check, from 1, or empty for all. The tab is named by `id` for `text`, and by
 * `text` for `patch`.
 */
export const Detail = z.object({
  kind: z.enum(['assertion', 'feature', 'page', 'context', 'text', 'patch']),
  id: z.string(),
  text: z.string().optional(),
  /** The ids of the evidence whose output is shown at the end. */
  evidence: z.array(z.string()).optional(),
});
export type Detail = z.infer<typeof Detail>;
