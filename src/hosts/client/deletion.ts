import * as z from 'zod';

/** The output of `delete --json`. `goes` and `stays` describe the parts of the mission that are removed and kept. */
export const Deletion = z.object({
  id: z.string(),
  title: z.string(),
  goes: z.array(z.string()),
  stays: z.array(z.string()),
  /** Describes work that exists nowhere else. That work is kept unless the owner discards it. */
  unmerged: z.string().optional(),
  /** True if the unmerged work is only in the mission's snapshots, so that deleting the mission would lose it. */
  needsDiscard: z.boolean(),
  /** A hash of what would be removed, to detect changes between the preview and the deletion. */
  digest: z.string(),
  deleted: z.boolean(),
});
export type Deletion = z.infer<typeof Deletion>;
