import * as z from 'zod';

// The fields that Longhaul reads from GitHub's objects. Webhooks and the REST API use the same shapes.

/** GitHub sends null for a deleted account, and shows it as "ghost". */
export const Login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? 'ghost');
const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? '');
const Time = z.string().transform((text) => Date.parse(text));

export const Label = z.object({ name: z.string() });

export const Issue = z.object({
  number: z.number(),
  title: z.string(),
  body: Text,
  user: Login,
  labels: z.array(Label).default([]),
  html_url: z.string(),
  created_at: Time,
  updated_at: Time,
  pull_request: z.unknown().optional(),
});
export type Issue = z.infer<typeof Issue>;

export const Pull = Issue.extend({ head: z.object({ ref: z.string(), sha: z.string() }) });
export type Pull = z.infer<typeof Pull>;

export const IssueEvent = z.object({
  event: z.string(),
  actor: Login,
  label: Label.nullish(),
  issue: Issue.nullish(),
  created_at: Time,
});

export const Comment = z.object({
  id: z.number(),
  body: Text,
  user: Login,
  html_url: z.string(),
  issue_url: z.string(),
  created_at: Time,
});
export type Comment = z.infer<typeof Comment>;

export const Review = z.object({
  id: z.number(),
  body: Text,
  user: Login,
  state: z.string().toLowerCase(),
  html_url: z.string(),
  commit_id: z.string().nullish(),
  submitted_at: Time.nullish(),
});
export type Review = z.infer<typeof Review>;

export const ReviewComment = z.object({ body: Text, path: z.string(), line: z.number().nullish(), diff_hunk: Text });

export const Run = z.object({
  id: z.number(),
  run_attempt: z.number().default(1),
  name: Text,
  conclusion: Text,
  head_branch: Text,
  head_sha: z.string(),
  head_repository: z.object({ id: z.number() }).nullish(),
  repository: z.object({ id: z.number() }),
  pull_requests: z
    .array(z.object({ number: z.number(), base: z.object({ repo: z.object({ id: z.number() }) }) }))
    .nullish(),
  html_url: z.string(),
  created_at: Time,
  updated_at: Time,
});
export type Run = z.infer<typeof Run>;

export const Jobs = z.object({
  jobs: z.array(
    z.object({
      id: z.number(),
      name: z.string(),
      conclusion: Text,
      steps: z.array(z.object({ name: z.string(), conclusion: Text })).default([]),
    }),
  ),
});
