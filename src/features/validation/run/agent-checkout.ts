import type { Service } from '../../../core/plan';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import { describeTreeServer } from '../../../platform/workspace/network/tree-servers';
import { once } from '../../../platform/workspace/queue';
import type { ServiceFault } from '../../../platform/workspace/workspace';
import { isTestPath } from '../../proof/model/split/test-paths';
import { Experiments, PortInUseError } from '../../proof/run/experiments';
import { looksLikeServiceData } from '../../scope/model/fence/blame';
import type { PrepareCheckout } from '../../scope/run/shell/agent-command';
import { servicesOf } from '../../scope/run/shell/services';
import { placeOf, planFor, withCheckout } from './checkout';
import { runLogOf } from './run-log';

/** A clean checkout for an agent. It is installed and built only when a command or a service first needs it. */
export interface LazyCheckout {
  prepare: PrepareCheckout;
  /** Returns the fault if a service does not start. */
  startServices(services: Service[]): Promise<ServiceFault | undefined>;
  /** Throws if the server on this port runs other files than the checkout's, so that its answers would prove nothing. */
  requireOwnServer?: (port: number) => Promise<undefined>;
}

/**
 * Lets an agent try a tree in a clean checkout, where nothing that it does reaches the owner's files or data. In a
 * review, a command that changes the work is tainted. A mission that has no checkout uses its folder.
 */
export async function withAgentCheckout<Result>(
  context: StepContext,
  { tree, isReview }: { tree: Snapshot; isReview: boolean },
  signal: AbortSignal,
  action: (checkout: LazyCheckout) => Promise<Result>,
): Promise<Result> {
  const { mission } = context.session;
  const { baseline } = mission.validation;
  const base = baseline?.snapshot ?? tree;
  if ((await placeOf(context, base, signal)).kind === 'folder') {
    const services = servicesOf(context);
    return services.during(() =>
      action({ prepare: () => Promise.resolve(undefined), startServices: () => services.start(signal) }),
    );
  }
  return withCheckout(context, base, signal, (checkout) => {
    let hasServices = false;
    const changes = async (): Promise<FileChange[]> => {
      const { rewritten, added } = await checkout.changedFiles();
      return [
        ...rewritten.map((path) => ({ path, kind: 'modified' as const })),
        // A reviewer may add tests of its own.
        ...added
          .filter((path) => !isTestPath(path))
          .map((path) => ({ path: path.replace(/\/$/, ''), kind: 'added' as const })),
      ];
    };
    const known = new Set<string>();
    const newChanges = async (): Promise<FileChange[]> => {
      const found = (await changes()).filter(({ path }) => !known.has(path));
      for (const { path } of found) known.add(path);
      return found;
    };
    const prepare: PrepareCheckout = once(async () => {
      const experiment = baseline ? 'final' : 'baseline';
      const plan = await planFor(context, { base, tree, checks: [] }, signal);
      await new Experiments({ checkout, plan, trees: { [experiment]: tree }, log: runLogOf(context), signal }).prepare(
        experiment,
      );
      await newChanges();
      const forbiddenChanges = async (command: string): Promise<FileChange[]> =>
        isReview
          ? (await newChanges()).filter(({ path }) => !hasServices || !looksLikeServiceData(mission, command, path))
          : [];
      return { handle: checkout.handle, tree, forbiddenChanges };
    });
    return action({
      prepare,
      async requireOwnServer(port) {
        if ((await checkout.portsOfOtherTrees()).includes(port))
          throw new UserError(`${describeTreeServer(port)} A server of your own needs another port.`);
      },
      async startServices(services) {
        await prepare();
        const fault = await checkout.startServices(services, signal);
        if (fault?.kind === 'busy') throw new PortInUseError(fault.message);
        hasServices = !fault;
        await newChanges();
        return fault;
      },
    });
  });
}
