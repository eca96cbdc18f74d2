import { allChecks } from '../../../core/checks';
import { describeEnding, succeeded } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import { hasPassed } from '../../proof/model/compare-runs';
import { checkJob } from '../../proof/run/experiments';
import { runOnTree } from '../../proof/run/run-on-tree';
import { proofPlanOf } from '../model/proof-plan';
import { withCheckout } from './checkout';
import { installInWorkTree } from './run-check';
import { runLogOf } from './run-log';
import { saveTimings } from './timings';

const MAX_TIMINGS = 500;

/** Runs the project's commands and the checks before any work, so that old failures are not blamed on the mission. */
export async function baseline(context: StepContext, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission, workspace } = session;
  // A new worktree has none of the installed packages of the owner's folder.
  const install = mission.place && (await installInWorkTree(context, signal));
  if (install && !succeeded(install)) {
    throw new UserError(
      `The install command ${describeEnding(install)} in the new worktree. "longhaul evidence ${install.id}" shows why.`,
    );
  }
  const [tree, checks] = [await workspace.snapshot(), allChecks(mission)];
  const plan = proofPlanOf(mission, checks);
  const jobs = [...plan.commands, ...plan.assertions.map((assertion) => checkJob(assertion, plan))];
  const results = await withCheckout(context, tree, signal, (checkout) =>
    runOnTree({ experiment: 'baseline', tree, jobs }, { checkout, plan, log: runLogOf(context), signal }),
  );
  saveTimings(session.repository.commonDir, Object.fromEntries([...mission.validation.timings].slice(-MAX_TIMINGS)));
  // Development runs the same commands in its own folder, and what they write there is not its work.
  const paths = [...new Set(results.flatMap(({ rewritten = [], added = [] }) => [...rewritten, ...added]))];
  if (paths.length > 0) session.record({ type: 'files_churned', paths });
  const trials = checks.map((trial, at) => {
    const result = assertDefined(results[at], `result of ${trial.subject}`);
    return {
      trial,
      evidence: assertDefined(result.evidence, `evidence of ${trial.subject}`),
      passed: hasPassed(result),
    };
  });
  session.record({ type: 'baseline_recorded', snapshot: tree, trials });
}
