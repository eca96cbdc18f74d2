import { openCheckout } from '../../src/platform/workspace/checkout/open-checkout';
import { openTrees } from '../../src/platform/workspace/checkout/trees';
import { findRepository } from '../../src/platform/workspace/repository';
import { scratchFolder, scratchRepository } from '../support/scratch';

const FILES = 10_000;
const ROUNDS = 7;
const NEVER = new AbortController().signal;

/** Makes as many installed files as the project has files of its own. */
const INSTALL =
  'mkdir node_modules && for n in $(seq 100); do mkdir node_modules/$n && (cd node_modules/$n && touch $(seq 100)); done';

async function timed<T>(action: () => Promise<T>): Promise<[number, T]> {
  const started = performance.now();
  const result = await action();
  return [Math.round(performance.now() - started), result];
}

export async function warmCheckout(goal) {
  console.log('\nThe clean checkout of 10,000 files, with 10,000 installed ones');
  process.env.XDG_DATA_HOME = scratchFolder();
  const pathOf = (n: number) => `src/${n % 500}/${n}.js`;
  const files = Array.from({ length: FILES }, (_, n) => [pathOf(n), `exports.value = ${n};\n`]);
  const repository = (await findRepository(scratchRepository(Object.fromEntries(files))))!;
  const trees = await openTrees(repository);
  const [reading, { tree: base }] = await timed(() => trees.ofRevision('HEAD'));

  /** Takes the checkout as a new proof does, and leaves a file behind as a test run does. */
  const proof = async (tree: string) => {
    const options = { snapshotDir: trees.snapshotDir, base, install: { command: INSTALL }, secrets: [] };
    const [ms, { checkout, install }] = await timed(async () => {
      const opened = await openCheckout(repository, { ...options, sandbox: 'auto' });
      return { checkout: opened, ...(await opened.switchTo(tree, NEVER)) };
    });
    await checkout.run({ command: 'mkdir out && touch out/left', timeoutSeconds: 60 }, NEVER);
    await checkout.close();
    return { ms, install };
  };

  const cold = await proof(base);
  const warm = [];
  for (let round = 0; round < ROUNDS; round++) {
    const edits = Array.from({ length: 20 }, (_, n) => [pathOf(n * 37), `exports.round = ${round};\n`]);
    warm.push(await proof(await trees.withTexts(base, Object.fromEntries(edits))));
  }
  await trees.close();
  const times = warm.map(({ ms }) => ms).sort((a, b) => a - b);
  const median = times[Math.floor(ROUNDS / 2)];
  console.log(`  reading the two trees takes ${reading} ms, and the first checkout ${cold.ms} ms`);
  goal(median < 1000, `a warm checkout is ready in ${median} ms, at worst ${times.at(-1)} (goal: 1,000)`);
  goal(
    warm.every(({ install }) => !install),
    'no install without a changed manifest',
  );
}
