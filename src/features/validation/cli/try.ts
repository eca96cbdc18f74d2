import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { PLAN_FILES } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import { reliesOnSandbox } from '../../../core/no-sandbox';
import type { Assertion } from '../../../core/plan';
import { Authorship } from '../../../engine/authorship';
import { sandboxOf } from '../../../engine/choose-sandbox';
import { refuseLostWorktree } from '../../../engine/locks';
import type { WorkspaceProvider } from '../../../engine/workspace-provider/provider';
import { repositoryHere, withProvider } from '../../../hosts/cli/environment';
import { EXIT, print, printJson } from '../../../hosts/cli/output';
import type { OfMission } from '../../../hosts/cli/steer';
import { MissionView } from '../../../hosts/client/mission-view';
import { didYouMean } from '../../../lib/suggestion';
import { UserError } from '../../../lib/user-error';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import { checkoutOf } from '../../../platform/workspace/checkout/through-workspace';
import { SERVICE_WAIT_SECONDS } from '../../../platform/workspace/services/services';
import { readPlanFiles } from '../../planning/model/files/plan-files';
import { refuseProblems } from '../../planning/model/files/read-plan';
import { namedFile } from '../../planning/run/plan-input';
import { passesExcept } from '../../proof/model/compare-runs';
import { servicesFor } from '../../proof/model/plan';
import { runTests } from '../../proof/run/run-tests';
import { refuseAgent } from '../../scope/run/shell/agent-mark';
import { commandEnvironment } from '../../scope/run/shell/environment';

/** Runs one assertion's check for the owner, on the current tree. Nothing is recorded, so it is not evidence. */
export async function tryCheck(wanted: string, flags: OfMission & { contract?: string }): Promise<number> {
  const repository = await repositoryHere();
  await refuseAgent(repository);
  const { mission } = await MissionView.open(repository, flags.mission);
  if (flags.contract !== undefined) await useContract(mission, flags.contract, wanted);
  const { assertions } = mission.plan.contract;
  const assertion = assertions.find(({ id }) => id.toLowerCase() === wanted.toLowerCase());
  if (!assertion)
    throw new UserError(
      `There is no assertion "${wanted}".${didYouMean(
        wanted,
        assertions.map(({ id }) => id),
      )}`,
    );
  const { id, check: command } = assertion;
  if (!command) throw new UserError(`${id} has no check. Acceptance tries it when the gate runs.`);

  return withProvider({ repository, mission }, (provider) =>
    runCheck(provider, mission, { ...assertion, check: command }, flags),
  );
}

async function runCheck(
  provider: WorkspaceProvider,
  mission: Mission,
  assertion: Assertion & { check: string },
  flags: OfMission,
): Promise<number> {
  const { id, check: command } = assertion;
  await refuseLostWorktree(provider, mission);
  const workspace = provider.workspace({ place: mission.place });
  const isConfined =
    (await sandboxOf(workspace, mission.options, {
      isReliedOn: reliesOnSandbox(mission.options, mission),
      machine: provider.link?.name,
    })) !== null;
  const setting = commandEnvironment({ provider, mission, authorship: new Authorship() }, 'runner', isConfined);
  // The signal is never aborted: the command's processes end with this process, however it ends.
  const { signal } = new AbortController();
  const services = servicesFor(assertion, mission.plan.project.services);
  const timeoutSeconds = mission.options.checkSeconds;
  // The owner's folder stands in for a checkout, so there is no base tree.
  const folder: Checkout = {
    ...(await checkoutOf(workspace, { base: '', inFolder: true, sandbox: 'off' }, signal)),
    run: (given, signal) => workspace.run({ ...given, ...setting, env: { ...given.env, ...setting.env } }, signal),
  };
  try {
    const fault = await workspace.startServices({ services, waitSeconds: SERVICE_WAIT_SECONDS, ...setting }, signal);
    if (fault) throw new UserError(`${fault.message}\n${fault.output}`.trim());
    const run = await runTests(folder, { command, timeoutSeconds }, signal);
    const { exitCode, output, seconds, problem } = run;
    const passed = passesExcept(run, mission.validation.excluded);
    const why = !passed && exitCode === 0 && problem ? ` ${problem.message}` : '';
    if (flags.json)
      printJson({ id, command, passed, exitCode, timedOut: problem?.kind === 'timed_out', output, seconds });
    else print(`$ ${command}\n${output}\n${id} ${passed ? 'passes' : 'fails'} on this tree.${why}`);
    return passed ? EXIT.success : EXIT.notDone;
  } finally {
    await workspace.stopServices();
    await folder.close();
  }
}

/** Replaces the contract in this process's copy of the mission. Problems in other assertions are ignored. */
async function useContract(mission: Mission, file: string, wanted: string): Promise<void> {
  const source =
    file === '-' ? { name: PLAN_FILES.contract, bytes: await buffer(process.stdin) } : namedFile(resolve(file));
  const { contract, problems } = readPlanFiles({ contract: source });
  const meant = contract?.assertions.filter(({ id }) => id.toLowerCase() === wanted.toLowerCase()) ?? [];
  if (meant.length !== 1 || !meant[0]?.check) refuseProblems(problems);
  if (contract) mission.plan = { ...mission.plan, contract };
}
