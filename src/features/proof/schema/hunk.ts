import * as z from 'zod';

/** A few changed lines of source, and what would be there without the change. */
export const Hunk = z.object({
  path: z.string(),
  /** The first of `lines`, counted from 1. */
  line: z.number(),
  lines: z.array(z.string()),
  /** As many of the preceding lines as it takes to tell `lines` from others like them. */
  above: z.array(z.string()),
  reverted: z.array(z.string()),
  /** A `function` is new, and `lines` is its head. A `removal` has no lines of its own, so `lines` is its neighbour. */
  kind: z.enum(['edit', 'function', 'removal']),
});
export type Hunk = z.infer<typeof Hunk>;

/** What the tests did without a hunk. It is `unknown` if they could not run, as when the code no longer compiles. */
export const HunkResult = z.object({
  outcome: z.enum(['pinned', 'unpinned', 'unknown']),
  /** For an unpinned hunk that the whole suite was not run on: the test files and checks that were. */
  onlyRan: z.array(z.string()).optional(),
});
export type HunkResult = z.infer<typeof HunkResult>;
