import * as z from 'zod';

/** What `delete --json` prints: each part of a mission, in words, by what becomes of it. */
export const Deletion = z.object({
  id: z.string(),
  title: z.string(),
  goes: z.array(z.string()),
  stays: z.array(z.string()),
  /** Work that is nowhere else. It stays, unless the owner discards it. */
  unmerged: z.string().optional(),
  /** That work is only in the mission's snapshots, so the mission cannot go without it. */
  needsDiscard: z.boolean(),
  /** Changes whenever what would go does. */
  digest: z.string(),
  deleted: z.boolean(),
});
export type Deletion = z.infer<typeof Deletion>;
