import type { CheckoutRequest, Checkouts } from '../workspace';
import type { Checkout } from './checkout';
import type { ProofTrees, Trees } from './trees';

/** Opens a checkout of a workspace, which may be on another machine. */
export async function checkoutOf(
  workspace: Checkouts,
  request: CheckoutRequest,
  signal: AbortSignal,
): Promise<Checkout & { handle: number }> {
  const opened = await workspace.openCheckout(request, signal);
  const methods = forwarding<Checkout>()(
    [
      'switchTo',
      'run',
      'runBuild',
      'changedFiles',
      'saveBuild',
      'restoreBuild',
      'startServices',
      'stopServices',
      'portsOfOtherTrees',
      'readFiles',
      'writeScratch',
      'close',
    ],
    (method, args) => workspace.callCheckout(opened.handle, method, args),
  );
  return { ...opened, ...methods };
}

type MissionTrees = ProofTrees & Pick<Trees, 'headCommit' | 'uncommitted'>;

export function treesOf(workspace: Checkouts): MissionTrees {
  return forwarding<MissionTrees>()(
    ['headCommit', 'uncommitted', 'withoutEnvironments', 'changes', 'files', 'read', 'withPaths', 'withTexts'],
    (method, args) => workspace.callTrees(method, args),
  );
}

function forwarding<Target>() {
  return <Method extends keyof Target & string>(
    methods: Method[],
    call: (method: Method, args: unknown[]) => Promise<unknown>,
  ): Pick<Target, Method> =>
    Object.fromEntries(methods.map((method) => [method, (...args: unknown[]) => call(method, args)])) as Pick<
      Target,
      Method
    >;
}
