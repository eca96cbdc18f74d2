import { readNoSandboxRefusal } from '../../core/no-sandbox';
import { messageOf, UserError } from '../../lib/user-error';
import type { Repository } from '../../platform/workspace/repository';
import { reachProvider } from '../runner/open-provider';
import { hostWith } from './environment';
import { tell } from './output';
import { canAsk, confirm } from './prompt';

/** Calls `start`. If it is refused for want of a sandbox, asks on the terminal, keeps a yes, and calls it again. */
export async function askingWithoutSandbox<Result>(
  repository: Repository,
  start: () => Promise<Result>,
): Promise<Result> {
  try {
    return await start();
  } catch (error) {
    const refusal = canAsk() ? readNoSandboxRefusal(messageOf(error)) : undefined;
    if (!refusal) throw error;
    tell(`There is no sandbox. ${refusal.missing}`);
    const where = refusal.machine ?? 'this machine';
    if (!(await confirm(`Let commands run with all your rights on ${where}, in this and later missions?`)))
      throw new UserError('Nothing was started, since there is no sandbox.');
    tell(await allowNoSandboxOn(repository, refusal.machine));
    return start();
  }
}

/** Keeps the owner's word on the machine that runs the commands, and returns the reply. */
export async function allowNoSandboxOn(repository: Repository, machine: string | undefined): Promise<string> {
  const provider = await reachProvider(repository, machine, hostWith(undefined).secrets);
  try {
    const file = await provider.workspace().allowNoSandbox();
    return `Missions on ${machine ?? 'this machine'} now go on when it has no sandbox. To take that back, delete ${file}.`;
  } finally {
    await provider.close();
  }
}
