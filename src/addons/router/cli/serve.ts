import { json } from 'node:stream/consumers';
import { readModelSettings } from '../../../core/models/settings';
import { DEFAULT_OPTIONS } from '../../../core/options';
import type { LaunchReply } from '../../../core/owner-command';
import { sandboxOf } from '../../../engine/choose-sandbox';
import { ownersRepository } from '../../../hosts/cli/environment';
import { askingWithoutSandbox } from '../../../hosts/cli/no-sandbox';
import { EXIT, print, printJson, tell } from '../../../hosts/cli/output';
import type { Json } from '../../../hosts/cli/program';
import { printLine } from '../../../hosts/cli/progress';
import { type RunFlags, settingsIn } from '../../../hosts/cli/run-options';
import { untilSignalled } from '../../../hosts/cli/signals';
import { plainWorkspace } from '../../../hosts/runner/launch';
import { messageOf } from '../../../lib/user-error';
import type { Repository } from '../../../platform/workspace/repository';
import { startRouter, stopRouter } from '../client/router-process';
import { readConfiguration } from '../run/configuration';
import { extractChannelVariables } from '../run/secrets';
import type { ServeHost } from '../run/serve';
import { ServeRequest } from '../schema/command';
import type { RouterEvent } from '../schema/events';
import type { Router } from '../schema/state';
import { describeRouterEvent } from '../view';

export async function serve(flags: RunFlags & { stop?: boolean }): Promise<number> {
  const repository = await ownersRepository();
  if (flags.stop) {
    const stopped = await stopRouter(repository);
    if (flags.json) printJson({ stopped });
    else print(stopped ? 'The router has stopped. Its missions go on.' : 'No router serves this repository.');
    return EXIT.success;
  }
  readConfiguration(repository);
  const settings = readModelSettings(process.env, undefined, flags);
  const variables = extractChannelVariables(process.env);
  const request = { settings, ...settingsIn(flags, repository), machine: flags.machine, variables };
  await askingWithoutSandbox(repository, () => refuseNoSandbox(repository, request));
  if (!flags.detach) {
    await run(repository, request, {
      notice: tell,
      onEvent: (event, router) => printRouterEvent(event, router, flags),
    });
    return EXIT.success;
  }
  const { notices, pid } = await startRouter({ script: __filename, folder: repository.root }, request);
  notices.forEach(tell);
  if (flags.json) printJson({ type: 'router_detached', pid });
  else print('The router runs in the background. See "longhaul router", and end it with "longhaul serve --stop".');
  return EXIT.success;
}

/** The entry point of a detached router. It reads its request from standard input, and prints one line of JSON. */
export async function serveDetached(): Promise<number> {
  const answer = (reply: LaunchReply): void => printJson(reply);
  const request = ServeRequest.parse(await json(process.stdin));
  const notices: string[] = [];
  try {
    const repository = await ownersRepository();
    await refuseNoSandbox(repository, request);
    await run(
      repository,
      { ...request, variables: extractChannelVariables(process.env, request.variables) },
      {
        notice: (each) => notices.push(each),
        onEvent: ({ type }) => type === 'router_started' && answer({ id: 'router', notices }),
      },
    );
    return EXIT.success;
  } catch (error) {
    answer({ refusal: messageOf(error) });
    return EXIT.badInput;
  }
}

/** Another machine may be offline now, so it is checked when each mission starts. */
async function refuseNoSandbox(repository: Repository, { options, machine }: ServeRequest): Promise<void> {
  if (machine === undefined)
    await sandboxOf(plainWorkspace(repository), { ...DEFAULT_OPTIONS, ...options }, { isReliedOn: true });
}

async function run(
  repository: Repository,
  request: ServeRequest,
  host: Pick<ServeHost, 'notice' | 'onEvent'>,
): Promise<void> {
  const signal = untilSignalled();
  const router = await import('../run/serve');
  const cli = { script: __filename, folder: repository.root };
  await router.serve(request, { cli, repository, signal, ...host });
}

function printRouterEvent(event: RouterEvent, router: Router, { json }: Json): void {
  if (json) return printJson(event);
  const line = describeRouterEvent(event, router);
  if (line) printLine(event.at, line, { whoWidth: 8, max: 1000 });
}
