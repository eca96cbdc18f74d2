import assert from 'node:assert/strict';
import { scratchFolder } from '../../../../test/support/scratch';
import { missionStore } from '../../store/layout';
import { type CheckoutOptions, openCheckout } from '../checkout/open-checkout';
import { openTrees } from '../checkout/trees';
import { openWorkspace } from '../local-workspace';
import { findRepository, type Repository } from '../repository';
import type { IgnoredRequest } from '../workspace';
import { KEY } from './open';

const NEVER = new AbortController().signal;

/** Gives each test of the suite a data folder of its own, and closes what it opened with the returned functions. */
export function useCheckouts() {
  const opened: { close(): Promise<void> }[] = [];
  const before = process.env.XDG_DATA_HOME;
  beforeEach(() => void (process.env.XDG_DATA_HOME = scratchFolder()));
  afterEach(async () => {
    for (const each of opened.splice(0)) await each.close();
    if (before === undefined) delete process.env.XDG_DATA_HOME;
    else process.env.XDG_DATA_HOME = before;
  });

  async function treesOf(root: string) {
    const repository = await findRepository(root);
    assert.ok(repository);
    const trees = await openTrees(repository);
    opened.push(trees);
    return { ...trees, repository };
  }

  /** Opens the checkout, with the present files as its base. `sh` runs a command that must succeed. */
  async function checkoutOf(root: string, options: Partial<CheckoutOptions> = {}) {
    const trees = await treesOf(root);
    const base = options.base ?? (await trees.present());
    const { repository, snapshotDir } = trees;
    const checkout = await openCheckout(repository, { snapshotDir, base, secrets: [KEY], sandbox: 'auto', ...options });
    let closing: Promise<void> | undefined;
    const close = () => (closing ??= checkout.close());
    opened.push({ close });
    const switchTo = (tree = base) => checkout.switchTo(tree, NEVER);
    const run = (command: string) => checkout.run({ command, timeoutSeconds: 600 }, NEVER);
    const sh = async (command: string) => {
      const { exitCode, output } = await run(command);
      assert.equal(exitCode, 0, `${command}\n${output}`);
      return output.trim();
    };
    return {
      ...checkout,
      checkout,
      close,
      trees,
      base,
      switchTo,
      run,
      sh,
      edited: (texts) => trees.withTexts(base, texts),
    };
  }

  /** Starts a mission's workspace on the present files. `checkout` takes the ignored files that `save` has stored. */
  async function missionOf(root: string, id = 'one', place?: Repository) {
    const owner = await findRepository(root);
    assert.ok(owner);
    const store = missionStore(owner.commonDir, id);
    const snapshotDir = store.snapshots;
    const workspace = openWorkspace(place ?? owner, { snapshotDir, secrets: [KEY], owner });
    const base = await workspace.snapshot();
    return {
      ...workspace,
      owner,
      store,
      base,
      save: (request: Partial<IgnoredRequest> = {}) =>
        workspace.saveIgnored({ base, copy: [], all: false, ...request }),
      checkout: (options: Partial<CheckoutOptions> = {}) =>
        checkoutOf(root, { snapshotDir, base, ignored: 'saved', ...options }),
    };
  }

  return { treesOf, checkoutOf, missionOf };
}
