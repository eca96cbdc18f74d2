import * as z from 'zod';

const Pairs = z.record(z.string(), z.string());

/** An MCP server that the owner's editor hands to one runner. It may hold secrets, so it is never stored. */
export const GivenServer = z.object({
  name: z.string(),
  command: z.string().optional(),
  args: z.array(z.string()),
  env: Pairs,
  url: z.string().optional(),
  headers: Pairs,
});
export type GivenServer = z.infer<typeof GivenServer>;
