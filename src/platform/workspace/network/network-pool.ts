import { queue } from '../queue';
import type { NetworkRule } from './host-filter';
import { PrivateNetwork } from './private-network';

/** A network that is not given to another tree until `release` is called. */
export interface Lease {
  network: PrivateNetwork;
  release: () => void;
}

interface Pooled {
  network: PrivateNetwork;
  /** The folder of the checkout that it serves. The work trees have none, and share a network. */
  folder?: string;
  leases: number;
}

const leasing = queue();
let pool: Pooled[] = [];

/**
 * Returns the network of a command's tree, in which it reaches the servers of that tree's other commands directly. One
 * in which nothing runs passes to the next tree that needs one, since opening a network starts a second Node.
 */
export function leaseNetwork({ checkout, isLearning }: NetworkRule): Promise<Lease> {
  return leasing(async () => {
    // A command that may reach any host gets a network of its own, where no other command can borrow its way out.
    if (isLearning) {
      const network = await PrivateNetwork.open();
      network.serve(checkout?.repository);
      return { network, release: () => network.close() };
    }
    pool = pool.filter(({ network }) => network.namespace.isAlive);
    const known = pool.find(({ folder }) => folder === checkout?.folder) ?? pool.find(({ leases }) => leases === 0);
    const pooled = known ?? { network: await PrivateNetwork.open(), leases: 0 };
    if (!known) pool.push(pooled);
    pooled.folder = checkout?.folder;
    pooled.network.serve(checkout?.repository);
    pooled.leases++;
    return { network: pooled.network, release: () => void pooled.leases-- };
  });
}

/** Resolves once this process can reach every server that its sandboxed commands have started. */
export async function exposeServers(): Promise<void> {
  await Promise.all(pool.map(({ network }) => network.mirror.update('inside')));
}
