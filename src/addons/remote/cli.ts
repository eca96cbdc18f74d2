import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { refuseAgent } from '../../features/scope/run/shell/agent-mark';
import { currentFolder, hostWith } from '../../hosts/cli/environment';
import { EXIT, tell } from '../../hosts/cli/output';
import { exits, subcommand } from '../../hosts/cli/program';
import { UserError } from '../../lib/user-error';
import { findRepository, type Repository } from '../../platform/workspace/repository';
import { serveProvider } from './run/executor';
import { CLOSED } from './run/rpc-connection';

export function addRemoteCommands(): void {
  subcommand({
    usage: 'executor [folder]',
    description: 'serve a repository to a runner on another machine',
    group: 'On a server',
    examples: ['~/shop'],
  }).action(exits(executor));
}

/** Serves a repository on standard input and output, to a runner on another machine. */
async function executor(folder: string | undefined): Promise<number> {
  const { stdin: input, stdout: output } = process;
  if (input.isTTY || output.isTTY)
    throw new UserError(
      'An executor is started by a runner on another machine, with no terminal. See "run --machine".',
    );
  const ending = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => ending.abort());
  const { secrets } = hostWith(undefined);
  const reason = await serveProvider({
    input,
    output,
    find: () => repositoryAt(folder),
    secrets,
    signal: ending.signal,
  });
  if (reason !== CLOSED) tell(`longhaul: the executor has disconnected: ${reason}.`);
  // After a timeout, standard input is still open and would keep this process alive.
  process.exit(reason === CLOSED ? EXIT.success : EXIT.notDone);
}

async function repositoryAt(written: string | undefined): Promise<Repository> {
  // Expand a tilde here, since no shell does it under `docker exec` or when it is quoted.
  const folder = written === undefined ? currentFolder() : resolve(written.replace(/^~(?=$|[\\/])/, homedir));
  const repository = await findRepository(folder);
  if (!repository)
    throw new UserError(`${folder} is not in a git repository. Give "longhaul executor" the project's folder.`);
  await refuseAgent(repository);
  return repository;
}
