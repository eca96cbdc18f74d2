import type { Snapshot } from '../../../core/snapshot';
import type { StepContext } from '../../../engine/step-context';
import { shellQuoted } from '../../../lib/text';
import { outputOf } from '../../../platform/store/evidence-files';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import { checkoutOf } from '../../../platform/workspace/checkout/through-workspace';
import { runFenced } from '../../scope/run/shell/fenced-command';
import { servicesOf } from '../../scope/run/shell/services';

/**
 * Lets the mission's own folder, which holds `tree`, stand in for a checkout. Commands run within the fence there, as
 * they execute the mission's code among the owner's files. Nothing is installed, and no other tree can be tried.
 */
export async function withFolder<Result>(
  context: StepContext,
  tree: Snapshot,
  signal: AbortSignal,
  action: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const { workspace, store, mission } = context.session;
  const services = servicesOf(context);
  const opened = await checkoutOf(workspace, { base: tree, inFolder: true, sandbox: 'off' }, signal);
  let start = tree;
  const folder: Checkout = {
    ...opened,
    async switchTo(wanted) {
      if (wanted !== tree) throw new Error("The mission's folder cannot be switched to another tree.");
      await services.stop();
      start = await workspace.snapshot();
      return {};
    },
    async run({ command, cwd, env = {}, timeoutSeconds = mission.options.checkSeconds }, signal) {
      const exports = Object.entries(env).map(([name, value = '']) => `export ${name}=${shellQuoted(value)}; `);
      const fenced = { by: 'runner', command: exports.join('') + command, cwd, timeoutSeconds } as const;
      const { evidence, notices } = await runFenced(context, fenced, signal);
      const { id, exitCode, tainted, timedOut, seconds } = evidence;
      const output = [outputOf(store, id), ...notices].join('\n');
      return { exitCode: exitCode || Number(tainted), timedOut, seconds, output };
    },
    async changedFiles() {
      const changes = await workspace.changes(start, await workspace.snapshot());
      const paths = (isAdded: boolean): string[] =>
        changes.filter(({ kind }) => (kind === 'added') === isAdded).map(({ path }) => path);
      return { rewritten: paths(false), added: paths(true) };
    },
    runBuild: (...args) => folder.run(...args),
    saveBuild: () => Promise.resolve(),
    restoreBuild: () => Promise.resolve(false),
    startServices: (_, signal) => services.start(signal),
    stopServices: () => services.stop(),
    portsOfOtherTrees: () => Promise.resolve([]),
  };
  try {
    return await services.during(() => action(folder));
  } finally {
    await opened.close();
  }
}
