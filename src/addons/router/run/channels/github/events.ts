import type { Trigger } from '../../../schema/trigger';
import type { Intake } from '../../channel';
import type { GitHubApi } from './api';
import { FAILED, failuresOf } from './failures';
import { isOurs } from './post';
import { type Comment, Issue, type Pull, type Review, ReviewComment, type Run } from './schemas';

const REMEMBERED_KEYS = 5000;
/** GitHub reports the labels that an issue was opened with as added a moment later. */
const WITH_OPENING_MS = 2000;
const VERDICTS: Record<string, string> = { approved: 'Approved.', changes_requested: 'Changes are requested.' };

type Details = Omit<Trigger, 'key' | 'source' | 'place'>;

/** Turns one repository's events into triggers. Polls and webhooks both use it, so both give an event the same key. */
export class RepositoryEvents {
  /** Keys already stored. Polls overlap, and this avoids fetching the details of an event twice. */
  private readonly taken = new Set<string>();

  constructor(
    readonly repository: string,
    private readonly mention: string,
    private readonly api: GitHubApi,
    private readonly intake: Intake,
  ) {}

  opened(issue: Issue): Promise<void> {
    return this.take(`issue/${issue.number}`, () => ({
      ...this.about(issue),
      kind: 'issue',
      sender: issue.user,
      addressed: this.isAddressed(`${issue.title}\n${issue.body}`),
      text: issue.body,
    }));
  }

  /** The sender is whoever added the label, who need not have written the issue. */
  async labelled(issue: Issue, label: string, sender: string, at: number): Promise<void> {
    if (issue.pull_request) return;
    if (sender === issue.user && at - issue.created_at <= WITH_OPENING_MS) return this.opened(issue);
    return this.take(`issue/${issue.number}/label/${label}/${sender}`, () => ({
      ...this.about(issue),
      kind: 'issue',
      sender,
      author: issue.user,
      labels: [label],
      addressed: false,
      text: issue.body,
    }));
  }

  async commented(comment: Comment, known?: Issue): Promise<void> {
    if (isOurs(comment.body)) return;
    const path = `/repos/${this.repository}/issues/${Number(comment.issue_url.split('/').at(-1))}`;
    return this.take(`comment/${comment.id}`, async () => ({
      ...this.about(known ?? (await this.api.get(path, Issue))),
      kind: 'comment',
      sender: comment.user,
      addressed: this.isAddressed(comment.body),
      text: comment.body,
      url: comment.html_url,
    }));
  }

  /** Stores a review and its line comments as one trigger. On GitHub, even a lone line comment belongs to a review. */
  reviewed(review: Review, pull: Pull): Promise<void> {
    return this.take(`review/${review.id}`, async () => {
      const path = `/repos/${this.repository}/pulls/${pull.number}/reviews/${review.id}/comments`;
      const comments = await this.api.all(path, ReviewComment);
      const remarks = comments.map(({ path, line, diff_hunk, body }) => {
        const code = diff_hunk.split('\n').slice(-3).join('\n').replace(/^/gm, '> ');
        return `${path}${line ? `:${line}` : ''}\n${code}\n${body}`;
      });
      return {
        ...this.about(pull),
        kind: 'review',
        sender: review.user,
        addressed: [review, ...comments].some(({ body }) => this.isAddressed(body)),
        text: [VERDICTS[review.state], review.body, ...remarks].filter(Boolean).join('\n\n'),
        url: review.html_url,
        branch: pull.head.ref,
        commit: review.commit_id ?? pull.head.sha,
        // An approval can still ask for changes on lines.
        ...(review.state === 'approved' && comments.length === 0 && { passed: true }),
      };
    });
  }

  /** Stores a CI result. Runs from forks are skipped, because a fork's owner controls the branch name and the logs. */
  async ran(run: Run): Promise<void> {
    const passed = run.conclusion === 'success';
    if (run.head_repository?.id !== run.repository.id || !(passed || FAILED.includes(run.conclusion))) return;
    const pull = run.pull_requests?.find(({ base }) => base.repo.id === run.repository.id);
    const title = `${run.name || 'CI'} ${passed ? 'passed' : 'failed'} on ${run.head_branch}`;
    return this.take(`run/${run.id}/${run.run_attempt}`, async () => ({
      kind: 'ci',
      thread: `github:${this.repository}${pull ? `#${pull.number}` : `@${run.head_branch}`}`,
      sender: 'ci',
      labels: [],
      addressed: false,
      title,
      text: [`${title}.`, ...(passed ? [] : await failuresOf(this.api, this.repository, run))].join('\n\n'),
      url: run.html_url,
      branch: run.head_branch,
      commit: run.head_sha,
      passed,
    }));
  }

  private async take(name: string, details: () => Details | Promise<Details>): Promise<void> {
    const key = `github:${this.repository.toLowerCase()}/${name}`;
    if (this.taken.has(key)) return;
    await this.intake.take({ key, source: 'github', place: this.repository, ...(await details()) });
    if (this.taken.size >= REMEMBERED_KEYS) this.taken.clear();
    this.taken.add(key);
  }

  private about({ number, title, labels, html_url: url }: Issue): Pick<Trigger, 'thread' | 'title' | 'labels' | 'url'> {
    return { thread: `github:${this.repository}#${number}`, title, labels: labels.map(({ name }) => name), url };
  }

  /** True if the text mentions Longhaul outside quotations and code. */
  private isAddressed(text: string): boolean {
    const own = text.replace(/```[^]*?(```|$)|`[^`\n]*`/g, ' ').replace(/^ {0,3}>.*/gm, '');
    return new RegExp(`(?<![\\w/])@${this.mention}(?![\\w/-])`, 'i').test(own);
  }
}
