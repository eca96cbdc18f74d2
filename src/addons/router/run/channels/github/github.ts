import { UserError } from '../../../../../lib/user-error';
import type { GitHubSettings } from '../../../schema/channel-settings';
import type { ChannelContext, Connection } from '../connection';
import { openServiceClient, secretsOf } from '../service-client';
import { GitHubApi } from './api';
import { RepositoryEvents } from './events';
import { githubHook } from './hook';
import { poll } from './poll';
import { openPullRequest, postComment } from './post';

export function connectGitHub(
  { repositories, pollSeconds, mention }: GitHubSettings,
  context: ChannelContext,
): Connection {
  const { env, intake, closed } = context;
  const { GITHUB_TOKEN: token } = secretsOf('github', env);
  const secret = env.GITHUB_WEBHOOK_SECRET?.trim();
  if (pollSeconds === 0 && !secret) {
    throw new UserError('With "pollSeconds: 0" events come from GitHub only by webhook, so set GITHUB_WEBHOOK_SECRET.');
  }
  const api = new GitHubApi(openServiceClient('github', env, 'https://api.github.com', closed), token);
  const watched = repositories.map((repository) => new RepositoryEvents(repository, mention, api, intake));
  const eventsOf = (name: string): RepositoryEvents | undefined =>
    watched.find(({ repository }) => repository.toLowerCase() === name.toLowerCase());
  const configured = (name: string): string => {
    const events = eventsOf(name);
    if (!events) throw new UserError(`${name} is not among the repositories under triggers in .agent/config.yaml.`);
    return events.repository;
  };
  return {
    channel: {
      source: 'github',
      async send(reply, signal) {
        const [, name, number] = /^github:([^#@]+)#(\d+)$/.exec(reply.thread) ?? [];
        if (!name) throw new UserError(`${reply.thread} is neither an issue nor a pull request, so it takes no reply.`);
        await postComment(api, `/repos/${configured(name)}/issues/${number}`, reply, signal);
      },
      openPullRequest: async (request, signal) =>
        openPullRequest(api, { ...request, repository: configured(request.repository) }, signal),
    },
    hook: secret ? githubHook(secret, eventsOf) : undefined,
    watch: pollSeconds > 0 ? () => poll(api, watched, pollSeconds, context) : undefined,
  };
}
