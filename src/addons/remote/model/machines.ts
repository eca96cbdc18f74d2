import { entriesOf, type Entry, fieldsOf, isEmpty, textField, unknownEntries } from '../../../lib/data';
import { type Problem, quote, readSource, type Report, type SourceFile } from '../../../lib/source-file';
import { didYouMean } from '../../../lib/suggestion';
import { readYaml } from '../../../lib/yaml';
import { MACHINE_NAME_RULE, MachineName } from '../schema/machine';

export const SILENCE_SECONDS = { least: 1, usual: 30, most: 3600 };

const SETTINGS = ['command', 'silenceSeconds'];

/** How to reach a machine. */
export interface MachineDefinition {
  name: string;
  /** A POSIX shell command that runs `longhaul executor` on that machine. */
  command: string;
  /** How long either side may receive nothing before it treats the connection as lost. */
  silenceSeconds: number;
}

/** Reads the owner's `machines.yaml`, which maps each name to a command or to a map of settings. */
export function readMachines(file: SourceFile): { machines: MachineDefinition[]; problems: Problem[] } {
  const { value = [], problems } = readSource(file, (text, report) => {
    const data = readYaml(text, report);
    if (data && data.kind !== 'map' && !isEmpty(data)) report(data.line, 'Write each machine as "NAME: COMMAND".');
    return entriesOf(data).flatMap((entry) => machineIn(entry, report) ?? []);
  });
  return { machines: value, problems };
}

function machineIn({ key: name, line, value }: Entry, report: Report): MachineDefinition | undefined {
  if (!MachineName.safeParse(name).success)
    return void report(line, `${quote(name)} cannot name a machine. Use ${MACHINE_NAME_RULE}.`);
  for (const { key, line } of unknownEntries(value, SETTINGS))
    report(line, `${quote(key)} is no setting of a machine.${didYouMean(key.slice(0, 100), SETTINGS)}`);
  const command = (value.kind === 'text' ? value.text : textField(value, ['command'], report))?.trim();
  if (!command) return void report(line, `${quote(name)} needs a command, such as: ssh HOST longhaul executor FOLDER`);
  const { least, usual, most } = SILENCE_SECONDS;
  const silenceSeconds = Number(textField(value, ['silenceSeconds'], report) ?? usual);
  if (silenceSeconds >= least && silenceSeconds <= most) return { name, command, silenceSeconds };
  report(fieldsOf(value, ['silenceSeconds'])[0]?.line, `"silenceSeconds" must be a number from ${least} to ${most}.`);
  return undefined;
}
