import type { Evidence } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import type { StepContext } from '../../../engine/step-context';
import { Experiments } from '../../proof/run/experiments';
import { runFenced } from '../../scope/run/shell/fenced-command';
import { planFor, withCheckoutOrFolder } from './checkout';
import { inTurnFor } from './checkout-turns';
import { runLogOf } from './run-log';

/** Runs a command in a clean checkout of the present tree, unless it has already run on that tree. */
export async function runInCheckout(context: StepContext, command: string, signal: AbortSignal): Promise<Evidence> {
  const { mission, workspace } = context.session;
  const [start, tree] = [assertDefined(mission.validation.baseline, 'baseline').snapshot, await workspace.snapshot()];
  const plan = await planFor(context, { base: start, tree, checks: [] }, signal);
  const job = { kind: 'lint' as const, command, timeoutSeconds: plan.timeoutSeconds };
  const result = await inTurnFor(context.session, tree, () =>
    withCheckoutOrFolder(context, { base: start, tree }, signal, (checkout) =>
      new Experiments({ checkout, plan, trees: { final: tree }, log: runLogOf(context), signal }).run('final', job),
    ),
  );
  return assertDefined(mission.evidence.get(result.evidence ?? ''), `evidence of ${command}`);
}

/** Runs the project's install command, if it has one, in the folder where Development works. */
export async function installInWorkTree(context: StepContext, signal: AbortSignal): Promise<Evidence | undefined> {
  const { plan, options } = context.session.mission;
  const { cwd, timeout: timeoutSeconds = options.checkSeconds } = plan.project.settings?.install ?? {};
  const command = plan.project.commands.install;
  return command
    ? (await runFenced(context, { by: 'runner', command, cwd, timeoutSeconds }, signal)).evidence
    : undefined;
}
