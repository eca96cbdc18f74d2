import { UserError } from '../../../../lib/user-error';
import type { RoutedMission } from '../../client/routed-mission';
import type { Task } from '../../schema/state';
import type { RouterContext } from '../router-context';

/** Merges the target branch and commits. If the settings ask for it, also pushes and opens a pull request. */
export async function publish(context: RouterContext, task: Task, mark: string): Promise<void> {
  const { push, pullRequests, channels } = context.settings;
  const routed = await context.watcher.missionOf(task);
  if (task.committed?.mark !== mark) {
    const isPushed = push || pullRequests;
    const result = await (isPushed ? routed.publish() : commitOnly(routed));
    // This step is due again once the gate has passed on the merged tree.
    if (result.kind === 'reopened') return;
    if (!('commit' in result)) return context.record({ type: 'publishing_failed', task: task.id, mark });
    const { branch, commit } = result;
    context.record({ type: 'branch_committed', task: task.id, mark, branch, commit, isPushed });
  }
  if (!pullRequests) return;
  const github = context.channels.find(({ source }) => source === 'github');
  // The branch is in the first repository. Any others are only sources of events.
  const repository = channels.github?.repositories[0];
  if (!github?.openPullRequest || !repository) throw new UserError('No GitHub repository is set up.');
  const opened = await github.openPullRequest(
    { ...routed.pullRequest(), title: task.title, repository },
    context.signal,
  );
  context.record({ type: 'pull_opened', task: task.id, mark, thread: opened.thread, url: opened.url });
}

async function commitOnly(
  routed: RoutedMission,
): Promise<{ kind: 'reopened' } | { kind: 'committed'; branch: string; commit: string }> {
  const { status } = await routed.mergeTarget();
  if (status !== 'done') return { kind: 'reopened' };
  return { kind: 'committed', branch: routed.mission.threads.origin?.branch ?? '', commit: await routed.commit() };
}
