import type { CheckCommand } from '../../../core/evidence';
import type { StepContext } from '../../../engine/step-context';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import { checkJob, Experiments } from '../../proof/run/experiments';
import type { ProofAssertion, ProofCommand, ProofPlan } from '../../proof/schema/proof';
import type { TestRun } from '../../proof/schema/test-run';
import { withFolder } from './in-folder';
import { type CheckoutChoice, withCheckoutAt } from './open-checkout';
import { planOnce } from './plan-once';
import { runLogOf } from './run-log';

/** The results of the project's commands in one place. */
export interface Attempt extends CheckoutChoice {
  plan: ProofPlan;
  commands: { command: ProofCommand; run: TestRun; detected?: TestRun }[];
  checks: { assertion: ProofAssertion; run: TestRun }[];
  hasFailedInstall: boolean;
}

/** Runs these commands and checks on the starting tree, in one place. */
export async function attempt(
  context: StepContext,
  choice: CheckoutChoice,
  wanted: CheckCommand[],
  signal: AbortSignal,
): Promise<Attempt> {
  const { session } = context;
  const plan = await planOnce(session, { place: choice.place, checks: wanted, trees: [choice.base] });
  return onStartingTree(context, { ...choice, plan }, signal, async (experiments) => {
    const [commands, checks]: [Attempt['commands'], Attempt['checks']] = [[], []];
    for (const command of plan.commands) {
      const run = await experiments.run('baseline', command);
      const replaced = command.kind === 'test' ? session.mission.planning.replaced[command.name] : undefined;
      const detected =
        replaced === undefined ? undefined : await experiments.run('baseline', { ...command, command: replaced });
      commands.push({ command, run, detected });
    }
    for (const assertion of plan.assertions)
      checks.push({ assertion, run: await experiments.run('baseline', checkJob(assertion, plan)) });
    return { ...choice, plan, commands, checks, hasFailedInstall: experiments.failedInstalls.baseline !== undefined };
  });
}

/** Opens a place for the length of `action`, whose `baseline` experiment is the starting tree. */
export function onStartingTree<Result>(
  context: StepContext,
  { base, place, plan }: CheckoutChoice & { plan: ProofPlan },
  signal: AbortSignal,
  action: (experiments: Experiments) => Promise<Result>,
): Promise<Result> {
  const log = runLogOf(context, place);
  const run = (checkout: Checkout): Promise<Result> =>
    action(new Experiments({ checkout, plan, trees: { baseline: base }, log, signal }));
  return place.kind === 'folder'
    ? withFolder(context, base, signal, run)
    : withCheckoutAt(context, { base, place }, signal, run);
}
