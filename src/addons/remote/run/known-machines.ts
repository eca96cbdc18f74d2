import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { refuseProblems } from '../../../features/planning/model/files/read-plan';
import { namedFile } from '../../../features/planning/run/plan-input';
import { quote } from '../../../lib/source-file';
import { didYouMean } from '../../../lib/suggestion';
import { UserError } from '../../../lib/user-error';
import { settingsFolder } from '../../../platform/workspace/commands/sandbox-settings';
import { contains } from '../../../platform/workspace/files/paths';
import { type MachineDefinition, readMachines, SILENCE_SECONDS } from '../model/machines';
import { MACHINE_NAME_RULE, MachineName } from '../schema/machine';

/**
 * Looks up a machine in the environment or the owner's own file. A repository cannot define one, because the command
 * runs with the owner's rights.
 */
export function knownMachine(name: string, repositoryRoot: string): MachineDefinition {
  if (!MachineName.safeParse(name).success)
    throw new UserError(`${quote(name)} cannot name a machine. A name is ${MACHINE_NAME_RULE}.`);
  const variable = `LONGHAUL_MACHINE_${name.toUpperCase().replaceAll('-', '_')}`;
  const command = process.env[variable]?.trim();
  if (command) return { name, command, silenceSeconds: SILENCE_SECONDS.usual };

  const file = join(settingsFolder(), 'machines.yaml');
  const machines = existsSync(file) ? machinesIn(file, repositoryRoot) : [];
  const machine = machines.find((each) => each.name === name);
  if (machine) return machine;
  const names = machines.map((each) => each.name);
  throw new UserError(
    `No machine "${name}" is defined.${didYouMean(name, names)} Add a line such as ` +
      `"${name}: ssh HOST longhaul executor FOLDER" to ${file}, or set ${variable} to that command.`,
  );
}

function machinesIn(file: string, repositoryRoot: string): MachineDefinition[] {
  const places = [realpathSync(file), realpathSync(dirname(file))];
  if (places.some((place) => contains(repositoryRoot, place)))
    throw new UserError(`${file} lies inside this repository, where an agent could write it. Keep it outside.`);
  const { machines, problems } = readMachines(namedFile(file));
  refuseProblems(problems);
  return machines;
}
