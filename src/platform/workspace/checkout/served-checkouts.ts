import { projectMask } from '../credentials/env-files';
import { once } from '../queue';
import type { Repository } from '../repository';
import type { Checkouts } from '../workspace';
import { type LocalCheckout, openCheckout } from './open-checkout';
import { type OpenFolder, openFolder } from './open-folder';
import { openTrees } from './trees';

/** Implements a workspace's `Checkouts` on this machine. `checkoutAt` returns an open checkout by its handle. */
export function serveCheckouts(
  repository: Repository,
  { snapshotDir, secrets }: { snapshotDir: string; secrets: string[] },
  workRoot: string,
): Checkouts & { checkoutAt: (handle: number) => LocalCheckout } {
  const open = new Map<number, LocalCheckout | OpenFolder>();
  const trees = once(() => openTrees(repository, snapshotDir));
  let opened = 0;
  const openAt = (handle: number): LocalCheckout | OpenFolder => {
    const checkout = open.get(handle);
    if (!checkout) throw new Error(`Checkout ${handle} is not open.`);
    return checkout;
  };
  return {
    checkoutAt(handle) {
      const checkout = openAt(handle);
      if (!('launchOf' in checkout)) throw new Error(`${handle} is not a checkout.`);
      return checkout;
    },
    async openCheckout(request, signal) {
      const checkout = request.inFolder
        ? await openFolder(workRoot, projectMask(repository, secrets))
        : await openCheckout(repository, { ...request, snapshotDir, secrets, signal });
      open.set(++opened, checkout);
      const { root, scratch, sandbox } = checkout;
      return { handle: opened, root, scratch, sandbox };
    },
    async callCheckout(handle, method, args) {
      // After a lost connection, the checkout has been closed with the executor that held it.
      if (method === 'close' && !open.has(handle)) return undefined;
      const checkout = openAt(handle);
      if (method === 'close') open.delete(handle);
      return call(checkout, method, args);
    },
    callTrees: async (method, args) => call(await trees(), method, args),
  };
}

function call(target: object, method: string, args: unknown[]): Promise<unknown> {
  return (Reflect.get(target, method) as (...args: unknown[]) => Promise<unknown>)(...args);
}
