import { MissionView } from '../client/mission-view';
import { fenceIn } from '../domain/fence';
import { Refusal } from '../domain/refusal';
import { didYouMean } from '../domain/suggestion';
import { needsServices } from '../domain/trials';
import { hiddenFailuresIn } from '../formats/test-results';
import { AGENT_MARK, refuseAgent } from '../runner/fence/agent-mark';
import { plainWorkspace } from '../runner/launch';
import { SERVICE_WAIT_SECONDS } from '../runner/proof/services';
import { repositoryHere } from './here';
import { EXIT, print, printJson } from './output';
import type { OfMission } from './steer';

/** Runs one assertion's check for the owner, on the present tree. It is no evidence, and nothing is recorded. */
export async function tryCheck(wanted: string, flags: OfMission): Promise<number> {
  const repository = await repositoryHere();
  await refuseAgent(repository);
  const { mission } = await MissionView.open(repository, flags.mission);
  const { assertions } = mission.plan.contract;
  const assertion = assertions.find(({ id }) => id.toLowerCase() === wanted.toLowerCase());
  if (!assertion)
    throw new Refusal(
      `There is no assertion "${wanted}".${didYouMean(
        wanted,
        assertions.map(({ id }) => id),
      )}`,
    );
  const { id, check: command } = assertion;
  if (!command) throw new Refusal(`${id} has no check. Acceptance tries it when the gate runs.`);

  const workspace = plainWorkspace({ ...repository, ...mission.place });
  const isConfined = mission.options.sandbox !== 'off' && 'name' in (await workspace.sandbox());
  const setting = { env: { [AGENT_MARK]: repository.commonDir }, confine: isConfined ? fenceIn(mission) : undefined };
  // The command's processes end with this one, however it ends.
  const { signal } = new AbortController();
  const services = needsServices(mission, { kind: 'assertion', subject: id, command })
    ? mission.plan.project.services
    : [];
  try {
    const fault = await workspace.startServices({ services, waitSeconds: SERVICE_WAIT_SECONDS, ...setting }, signal);
    if (fault) throw new Refusal(`${fault.message}\n${fault.output}`.trim());
    const result = await workspace.run({ command, timeoutSeconds: mission.options.checkSeconds, ...setting }, signal);
    const passed = result.exitCode === 0 && hiddenFailuresIn(command, result.output).length === 0;
    if (flags.json) printJson({ id, command, passed, ...result });
    else print(`$ ${command}\n${result.output}\n${id} ${passed ? 'passes' : 'fails'} on this tree.`);
    return passed ? EXIT.success : EXIT.notDone;
  } finally {
    await workspace.stopServices();
  }
}
