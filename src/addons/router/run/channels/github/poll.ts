import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf } from '../../../../../lib/user-error';
import { type Intake, RetryLaterError } from '../../channel';
import type { ChannelContext } from '../connection';
import { type GitHubApi, timeOf } from './api';
import type { RepositoryEvents } from './events';
import { Comment, Issue, IssueEvent, Pull, Review, Run } from './schemas';

/** An event can appear in a list some time after its timestamp, so each poll overlaps the last by this much. */
const OVERLAP_MS = 5 * 60_000;
/** The longest that a job may run. Runs are listed by start time, so a poll must look this much further back. */
const LONGEST_RUN_MS = 6 * 3600_000;

/** `first` is when polling began: older events are never stored. Both times are by GitHub's clock. */
const Cursor = z.object({ etag: z.string().optional(), first: z.number(), last: z.number() });

/** An entry of a list. The list is sorted by `listedAt`, and the entry is new if `changedAt` is recent. */
interface Entry {
  listedAt: number;
  changedAt: number;
  take: (since: number) => Promise<unknown> | undefined;
  /** True if only the timestamp shows a change, so a second change in the same second does not alter the ETag. */
  isSummary?: boolean;
}

/** A GitHub list, newest first. `path` must not contain a time, because an ETag is valid for only one URL. */
interface List {
  path: string;
  read: (data: unknown) => Entry[];
}

/** Polls until the channel is closed. A failing list does not block the others, and its error is reported once. */
export async function poll(
  api: GitHubApi,
  repositories: RepositoryEvents[],
  seconds: number,
  { intake, closed }: ChannelContext,
): Promise<void> {
  const began = performance.now();
  const lists = repositories.flatMap((events) => listsOf(api, events));
  let told = new Set<string>();
  while (!closed.aborted) {
    const faults = new Set<string>();
    let wait = seconds;
    for (const list of lists) {
      await pollList(api, list, began, intake).catch((error: unknown) => {
        faults.add(error instanceof z.ZodError ? `The answer for ${list.path} has another form.` : messageOf(error));
        if (error instanceof RetryLaterError) wait = Math.max(wait, error.seconds);
      });
      if (closed.aborted) return;
    }
    for (const fault of faults) if (!told.has(fault)) intake.warn(`A poll of GitHub failed. ${fault}`);
    told = faults;
    await sleep(wait * 1000, undefined, { signal: closed }).catch(() => undefined);
  }
}

/** Stores the new entries of a list. The cursor advances only after all of them are stored. */
async function pollList(api: GitHubApi, { path, read }: List, began: number, intake: Intake): Promise<void> {
  const name = `github:${path.split('?')[0]}`;
  const { data: old } = Cursor.safeParse(JSON.parse(intake.cursor(name) ?? 'null'));
  let next: z.infer<typeof Cursor> | undefined;
  let since = 0;
  const newEntries: Entry[] = [];
  for await (const { status, headers, data, isCut } of api.pages(path, { etag: old?.etag })) {
    if (status === 304) return;
    const now = timeOf(headers);
    // GitHub's times are whole seconds.
    const first = old?.first ?? now - Math.ceil((performance.now() - began) / 1000) * 1000;
    next ??= { etag: headers.etag?.toString(), first, last: now };
    since = Math.max(next.first, (old?.last ?? 0) - OVERLAP_MS);
    const entries = read(data);
    if (entries.some(({ isSummary, changedAt }) => isSummary && changedAt >= now - 1000)) next.etag = undefined;
    newEntries.push(...entries.filter(({ changedAt }) => changedAt >= since));
    if (entries.some(({ listedAt }) => listedAt < since)) break;
    if (isCut) intake.warn(`${name} has more new events than one poll reads. The oldest are left out.`);
  }
  for (const entry of newEntries.reverse()) await entry.take(since);
  await intake.keepCursor(name, JSON.stringify(next));
}

function listsOf(api: GitHubApi, events: RepositoryEvents): List[] {
  const base = `/repos/${events.repository}`;
  const list = <T>(path: string, items: z.ZodType<T[]>, entryOf: (item: T) => Entry): List => ({
    path: base + path,
    read: (data) => items.parse(data).map(entryOf),
  });
  const at = (time: number, take: Entry['take']): Entry => ({ listedAt: time, changedAt: time, take });
  const Runs = z.object({ workflow_runs: z.array(Run) }).transform(({ workflow_runs }) => workflow_runs);
  return [
    list('/issues?state=all&sort=created&direction=desc', z.array(Issue), (issue) =>
      at(issue.created_at, () => (issue.pull_request ? undefined : events.opened(issue))),
    ),
    list('/issues/events', z.array(IssueEvent), ({ event, issue, label, actor, created_at }) =>
      at(created_at, () =>
        event === 'labeled' && issue && label ? events.labelled(issue, label.name, actor, created_at) : undefined,
      ),
    ),
    list('/issues/comments?sort=created&direction=desc', z.array(Comment), (comment) =>
      at(comment.created_at, () => events.commented(comment)),
    ),
    list('/pulls?state=all&sort=updated&direction=desc', z.array(Pull), (pull) => ({
      isSummary: true,
      ...at(pull.updated_at, async (since) => {
        for (const review of await api.all(`${base}/pulls/${pull.number}/reviews`, Review)) {
          if (review.submitted_at && review.submitted_at >= since) await events.reviewed(review, pull);
        }
      }),
    })),
    list('/actions/runs?status=completed', Runs, (run) => ({
      listedAt: run.created_at + LONGEST_RUN_MS,
      changedAt: run.updated_at,
      take: () => events.ran(run),
    })),
  ];
}
