import type { Project } from '../../../core/plan';
import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import type { PlanningShell } from '../../planning/run/plan-step';
import { type PrepareCheckout, shellContext } from '../../scope/run/shell/agent-command';
import { jobsOf } from '../../scope/run/shell/jobs';
import { withAgentCheckout } from './agent-checkout';

/** A checkout that was opened for this `project`. */
interface Held {
  project: Project;
  prepare: PrepareCheckout;
  release(): Promise<void>;
}

/** Returns Master's shell. Its checkout is opened by the first command, and again once the project's commands change. */
export function masterShell(context: StepContext, signal: AbortSignal): PlanningShell {
  const { session } = context;
  let held: Held | undefined;
  const close = async (): Promise<void> => {
    const last = held;
    held = undefined;
    await jobsOf(session).stopAll('master');
    await last?.release();
  };
  const prepare: PrepareCheckout = async () => {
    if (held && held.project !== session.mission.plan.project) await close();
    held ??= await hold(context, signal);
    const checkout = await held.prepare();
    if (!checkout) throw new UserError('This project has no clean checkout, so no command runs before approval.');
    return checkout;
  };
  return { ...shellContext(context, 'master', prepare), close };
}

async function hold(context: StepContext, signal: AbortSignal): Promise<Held> {
  const { mission, workspace } = context.session;
  const tree = await workspace.snapshot();
  return new Promise((resolve, reject) => {
    const closed: Promise<void> = withAgentCheckout(context, { tree, isReview: false }, signal, ({ prepare }) => {
      return new Promise<void>((end) => {
        const release = (): Promise<void> => {
          end();
          return closed;
        };
        resolve({ project: mission.plan.project, prepare, release });
      });
    });
    closed.catch(reject);
  });
}
