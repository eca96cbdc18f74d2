import { Refusal } from '../../domain/refusal';
import type { Task } from '../../domain/router/state';
import type { Post } from '../post';

/** Brings in the target branch, commits and, where the team has opted in, pushes and opens a pull request. */
export async function publish(post: Post, task: Task, mark: string): Promise<void> {
  const { push, pullRequests, channels } = post.settings;
  const routed = await post.lookout.missionOf(task);
  if (task.committed?.mark !== mark) {
    const { proof, branch = '' } = await routed.mergeTarget();
    // The merge has reopened it, and it comes back here once its gate has passed on the merged tree.
    if (`done:${proof}` !== mark) return;
    const isPushed = push || pullRequests;
    const commit = isPushed ? (await routed.push()).commit : await routed.commit();
    post.record({ type: 'branch_committed', task: task.id, mark, branch, commit, isPushed });
  }
  if (!pullRequests) return;
  const github = post.channels.find((channel) => channel.openPullRequest);
  const repository = task.origin.source === 'github' ? task.origin.place : channels.github?.repositories[0];
  if (!github?.openPullRequest || !repository) throw new Refusal('No GitHub repository is set up.');
  const opened = await github.openPullRequest({ ...routed.pullRequest(), title: task.title, repository }, post.signal);
  post.record({ type: 'pull_opened', task: task.id, mark, thread: opened.thread, url: opened.url });
}
