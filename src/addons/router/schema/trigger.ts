import * as z from 'zod';

export const Source = z.enum(['inbox', 'github', 'slack', 'feishu', 'webhook', 'schedule']);
export type Source = z.infer<typeof Source>;

/** An outside event, in a form common to all services. Its text comes from the sender, so it is untrusted data. */
export const Trigger = z.object({
  /** Identifies the event. It is the same for every resend, and whether the event comes by poll or by webhook. */
  key: z.string(),
  source: Source,
  kind: z.enum(['message', 'issue', 'comment', 'review', 'ci', 'schedule']),
  /** The thread that replies go to, prefixed with the source, as in `github:acme/shop#12`. */
  thread: z.string(),
  /** The repository, the chat channel or the schedule's name. */
  place: z.string(),
  /** An id that the service has authenticated. Never a display name, which a user could choose freely. */
  sender: z.string(),
  /** Who wrote the text, if the sender did not: an issue's author, when somebody else labels it. */
  author: z.string().optional(),
  labels: z.array(z.string()),
  /** True if the event mentions Longhaul or is a direct message to it. */
  addressed: z.boolean(),
  title: z.string().optional(),
  text: z.string(),
  url: z.string().optional(),
  /** Set for a pull request or a CI result. */
  branch: z.string().optional(),
  commit: z.string().optional(),
  /** The outcome of a CI run. Also true for a review that approves and has no line comments. */
  passed: z.boolean().optional(),
});
export type Trigger = z.infer<typeof Trigger>;
