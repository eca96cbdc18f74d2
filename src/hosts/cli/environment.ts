import type { Mission } from '../../core/mission';
import { isKeyVariable, type ModelSettings } from '../../core/models/settings';
import type { SessionHost } from '../../engine/session';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import { refuseAgent } from '../../features/scope/run/shell/agent-mark';
import { codeOf, UserError } from '../../lib/user-error';
import { findRepository, initRepository, type Repository } from '../../platform/workspace/repository';
import { providerFor } from '../runner/open-provider';
import { tell } from './output';
import { canAsk, confirm } from './prompt';

export function currentFolder(): string {
  try {
    return process.cwd();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    throw new UserError("The current folder no longer exists. Change to your project's folder.");
  }
}

export async function repositoryHere(folder = currentFolder()): Promise<Repository> {
  const repository = await findRepository(folder);
  if (repository) return repository;
  throw new UserError(`${folder} is not in a git repository, which a mission needs. Run "git init" there first.`);
}

/** Returns the current repository, for a command that only a person may run. Throws if an agent runs it. */
export async function ownersRepository(): Promise<Repository> {
  const repository = await repositoryHere();
  await refuseAgent(repository);
  return repository;
}

/** Returns the current repository. If there is none, offers to run `git init`, on a terminal only. */
export async function repositoryOrOffer(): Promise<Repository> {
  const folder = currentFolder();
  const repository = await findRepository(folder);
  if (repository) return repository;
  const isWanted = canAsk() && (await confirm(`${folder} is not in a git repository. Run "git init" here?`));
  return isWanted ? initRepository(folder) : repositoryHere();
}

/** Builds a session host whose secrets to redact are the keys in `settings` and the model keys in the environment. */
export function hostWith(settings: ModelSettings | undefined, notice: (text: string) => void = tell): SessionHost {
  const given = [settings, ...Object.values(settings?.elsewhere ?? {})].flatMap((each) => each?.apiKey ?? []);
  const ambient = Object.entries(process.env).flatMap(([name, key]) => (isKeyVariable(name) && key) || []);
  return { secrets: [...new Set([...given, ...ambient])], now: Date.now, notice };
}

/** Runs `action` with access to the mission's code, local or remote, without taking the mission's lock. */
export async function withProvider<Result>(
  { repository, mission }: { repository: Repository; mission?: Mission },
  action: (provider: WorkspaceProvider) => Promise<Result>,
): Promise<Result> {
  const provider = providerFor(repository, mission, hostWith(undefined).secrets);
  try {
    return await action(provider);
  } finally {
    await provider.close();
  }
}
