import * as z from 'zod';
import { sanitizeMarkdown } from '../../../../../lib/sanitize';
import { oneLine } from '../../../../../lib/text';
import type { PullRequest, Reply } from '../../channel';
import { replyMarker } from '../service-client';
import type { GitHubApi } from './api';
import { Comment } from './schemas';

/** GitHub allows 65,536 characters in a body, and 256 in a title. */
const MAX_BODY = 65_000;
const MAX_TITLE = 250;

const Opened = z.object({ number: z.number(), html_url: z.string() });

/** Recognises Longhaul's comments by their marker. The author is no guide, since the token may be the owner's own. */
export function isOurs(body: string): boolean {
  return /^<!-- longhaul-\w+ -->/.test(body);
}

export async function postComment(api: GitHubApi, issue: string, reply: Reply, signal: AbortSignal): Promise<void> {
  const body = bodyOf(reply.id, reply.text);
  if (reply.mayHaveArrived) {
    // The whole body is compared, so that a forged marker cannot suppress a reply.
    const comments = await api.all(`${issue}/comments`, Comment, signal);
    if (comments.some((comment) => plain(comment.body) === body)) return;
  }
  await api.call('POST', `${issue}/comments`, { body: { body }, signal });
}

/** Opens a pull request, or updates the text of the branch's open one. */
export async function openPullRequest(
  api: Pick<GitHubApi, 'call'>,
  { repository, fork = repository, branch, base, ...words }: PullRequest,
  signal: AbortSignal,
): Promise<{ thread: string; url: string }> {
  const pulls = `/repos/${repository}/pulls`;
  const text = {
    title: oneLine(sanitizeMarkdown(words.title), MAX_TITLE),
    body: withFolds(bodyOf(branch, words.body)),
  };
  const head = `${fork.split('/')[0]}:${branch}`;
  const listed = await api.call('GET', `${pulls}?state=open&head=${encodeURIComponent(head)}`, { signal });
  const [open] = z.array(Opened).parse(listed.data);
  const { data } = open
    ? await api.call('PATCH', `${pulls}/${open.number}`, { body: text, signal })
    : await api.call('POST', pulls, { body: { ...text, head: fork === repository ? branch : head, base }, signal });
  const { number, html_url: url } = Opened.parse(data);
  return { thread: `github:${repository}#${number}`, url };
}

function bodyOf(id: string, text: string): string {
  const body = Buffer.from(
    plain(`<!-- ${replyMarker(id)} -->\n${sanitizeMarkdown(text)}`).slice(0, MAX_BODY + 1),
  ).toString();
  return body.length > MAX_BODY ? `${body}\n\n(Cut here: it is longer than GitHub allows.)` : body;
}

/** Enables again the tags with which a report folds its details away. Without attributes, they can do nothing else. */
function withFolds(sanitized: string): string {
  return sanitized.replace(/<\u200b(\/?(?:details|summary)>)/g, '<$1');
}

function plain(text: string): string {
  return text.replace(/\r\n?/g, '\n').trim();
}
