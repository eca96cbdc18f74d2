import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { assertDefined } from '../../../core/mission';
import type { Environment } from '../../../core/models/settings';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import type { Json } from '../../../hosts/cli/program';
import { targetOf } from '../../../hosts/cli/steer';
import type { MissionView } from '../../../hosts/client/mission-view';
import { UserError } from '../../../lib/user-error';
import { currentBranch, urlsOf } from '../../../platform/workspace/branches/mission-branch';
import { pullRequestText } from '../client/pull-request-text';
import { hostedAt, isRepositoryName } from '../model/hosted-repository';
import { RetryLaterError } from '../run/channel';
import { GitHubApi } from '../run/channels/github/api';
import { ghApi } from '../run/channels/github/gh';
import { openPullRequest } from '../run/channels/github/post';
import { openServiceClient, secretsOf } from '../run/channels/service-client';

interface Flags extends Json {
  base?: string;
  remote?: string;
  repo?: string;
  /** The editor passes its stored GitHub variables this way, so that git's hooks do not inherit the token. */
  variablesOnStdin?: boolean;
}

/** Pushes a finished mission's branch, and opens its pull request or updates the text of the open one. */
export async function createPullRequest(id: string | undefined, flags: Flags): Promise<number> {
  const stored = flags.variablesOnStdin ? z.record(z.string(), z.string()).parse(await json(process.stdin)) : {};
  const target = await targetOf(id);
  const { view } = target;
  const { origin } = view.mission.threads;
  if (!view.mission.proof)
    throw new UserError(`Mission ${view.mission.id} is not done, and only proven work is pushed.`);
  const remote = flags.remote ?? origin?.remote ?? 'origin';
  const { host, repository, fork } = await destinationOf(view, remote, flags.repo);
  const base = flags.base ?? origin?.target ?? (await baseOf(view));
  const closed = new AbortController();
  try {
    const api = apiFor(host, { ...process.env, ...stored }, closed.signal);
    // The login and the repository are tried first, so that nothing is pushed in vain.
    await api.call('GET', `/repos/${repository}/pulls?per_page=1`);
    const pushed = await target.send({ type: 'push', remote });
    if (!flags.json) print(pushed.text);
    pushed.warnings?.forEach(tell);
    await view.refresh();
    const { branch } = origin ?? assertDefined(view.mission.delivery.committed, 'commit');
    const request = { repository, fork, branch, base, ...pullRequestText(view.mission) };
    const { url } = await openPullRequest(api, request, closed.signal);
    if (flags.json) printJson({ id: view.mission.id, url, branch, base, ...pushed });
    else print(`Pull request into ${base}: ${url}`);
    return EXIT.success;
  } catch (error) {
    throw error instanceof RetryLaterError ? new UserError(`${error.message} Try again later.`) : error;
  } finally {
    closed.abort();
  }
}

async function destinationOf(
  { repository, mission }: MissionView,
  remote: string,
  named: string | undefined,
): Promise<{ host: string; repository: string; fork?: string }> {
  if (named !== undefined && !isRepositoryName(named))
    throw new UserError(`${JSON.stringify(named)} is not a repository's name, such as acme/shop.`);
  const urls = await urlsOf(repository, remote);
  const hosted = urls.map(hostedAt).find(Boolean);
  const name = named ?? hosted?.name;
  if (name) return { host: hosted?.host ?? 'github.com', repository: name, fork: hosted?.name };
  throw new UserError(
    urls.length > 0 || mission.remote.machine
      ? `The remote ${remote} names no repository on GitHub. Give one with --repo OWNER/NAME.`
      : `The repository has no remote ${JSON.stringify(remote)}. Add it with "git remote add".`,
  );
}

async function baseOf({ repository, mission }: MissionView): Promise<string> {
  const { committed } = mission.delivery;
  const base = committed?.base ?? (mission.remote.machine ? undefined : await currentBranch(repository));
  if (base !== undefined && base !== committed?.branch) return base;
  throw new UserError('It is not known which branch the work is for. Give it with --base BRANCH.');
}

/** A token is used only for github.com, unless GITHUB_API_URL says where it belongs. */
function apiFor(host: string, env: Environment, closed: AbortSignal): Pick<GitHubApi, 'call'> {
  const hasToken = env.GITHUB_TOKEN?.trim() && (host === 'github.com' || env.GITHUB_API_URL?.trim());
  if (!hasToken) return ghApi(host);
  const client = openServiceClient('github', env, 'https://api.github.com', closed);
  return new GitHubApi(client, secretsOf('github', env).GITHUB_TOKEN);
}
