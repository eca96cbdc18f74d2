import assert from 'node:assert/strict';
import { scratchFolder } from '../../../../test/support/scratch';
import { type CheckoutOptions, openCheckout } from '../checkout/open-checkout';
import { openTrees } from '../checkout/trees';
import { findRepository } from '../repository';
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
    const base = await trees.present();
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

  return { treesOf, checkoutOf };
}
