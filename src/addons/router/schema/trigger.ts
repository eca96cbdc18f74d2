import * as z from 'zod';

export const Source = z.enum(['inbox', 'github', 'slack', 'feishu', 'webhook', 'schedule']);
export type Source = z.infer<typeof Source>;

/** One outside event, whichever service it came from. All its text is the sender's, and so is only data. */
export const Trigger = z.object({
  /** The same however often, and by whichever way, the event arrives. */
  key: z.string(),
  source: Source,
  kind: z.enum(['message', 'issue', 'comment', 'review', 'ci', 'schedule']),
  /** Where an answer goes. It begins with the source, as in `github:acme/shop#12`. */
  thread: z.string(),
  /** The repository, the chat channel or the schedule's name. */
  place: z.string(),
  /** What the service vouches for, never a name that its bearer can choose freely. */
  sender: z.string(),
  /** Who wrote the text, if the sender did not: an issue's author, when somebody else labels it. */
  author: z.string().optional(),
  labels: z.array(z.string()),
  /** Whether it names Longhaul, or was sent to it alone. */
  addressed: z.boolean(),
  title: z.string().optional(),
  text: z.string(),
  url: z.string().optional(),
  /** For a pull request, or a CI result. */
  branch: z.string().optional(),
  commit: z.string().optional(),
  /** For a CI result, and true for a review that approves with no comment on a line. */
  passed: z.boolean().optional(),
});
export type Trigger = z.infer<typeof Trigger>;
