import { readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { canonicalHost, notAHost } from '../../../core/hosts';
import { SECRET_NAME_RULE, SecretName } from '../../../core/withheld';
import { entriesOf, type Entry, namesOf } from '../../../lib/data';
import { describeProblem, plainName, quote, readSource, type Report } from '../../../lib/source-file';
import { didYouMean } from '../../../lib/suggestion';
import { UserError } from '../../../lib/user-error';
import { readYaml } from '../../../lib/yaml';
import { attempt } from '../files/attempt';
import { contains } from '../files/paths';

/** The settings of `sandbox.yaml`. Each is a list. */
const KEYS = ['allowHosts', 'allowSecrets', 'allowWrite'] as const;

/** What the owner allows all sandboxed commands on this machine. */
export type SandboxSettings = Record<(typeof KEYS)[number], string[]>;

/** Returns the folder of the owner's own settings files. */
export function settingsFolder(): string {
  const { XDG_CONFIG_HOME: folder, HOME: home = homedir() } = process.env;
  return join(folder && isAbsolute(folder) ? folder : join(home, '.config'), 'longhaul');
}

/** Reads the owner's `sandbox.yaml`. Throws if it has a mistake, or lies in the repository at `root`. */
export function readSandboxSettings(root: string): SandboxSettings {
  const file = join(settingsFolder(), 'sandbox.yaml');
  const bytes = attempt(() => readFileSync(file));
  const settings = Object.fromEntries(KEYS.map((key) => [key, [] as string[]])) as SandboxSettings;
  if (!bytes) return settings;
  if (contains(root, realpathSync.native(file)))
    throw new UserError(`${file} lies inside this repository, where an agent could write it. Keep it outside.`);
  const { problems } = readSource({ name: file, bytes }, (text, report) => readInto(settings, text, report));
  if (problems.length > 0) throw new UserError(problems.map(describeProblem).join('\n'));
  return settings;
}

function readInto(settings: SandboxSettings, text: string, report: Report): void {
  const data = readYaml(text, report);
  if (data && data.kind !== 'map' && data.kind !== 'none')
    report(data.line, 'The file must hold settings as "name: [values]", such as "allowSecrets: [DATABASE_URL]".');
  for (const entry of entriesOf(data)) {
    const key = KEYS.find((known) => plainName(known) === plainName(entry.key));
    const advice = didYouMean(entry.key.slice(0, 100), KEYS) || ` The settings are ${KEYS.join(', ')}.`;
    if (key === 'allowHosts') settings[key].push(...hostsIn(entry, report));
    else if (key) settings[key].push(...namesOf(entry, report));
    else report(entry.line, `${quote(entry.key)} is not a setting.${advice}`);
    if (key === 'allowSecrets' && settings[key].some((name) => !SecretName.safeParse(name).success))
      report(entry.line, `Each entry of "allowSecrets" must be ${SECRET_NAME_RULE}.`);
  }
}

function hostsIn(entry: Entry, report: Report): string[] {
  const names = namesOf(entry, report);
  for (const name of names) if (canonicalHost(name) === undefined) report(entry.line, notAHost(name));
  return names.flatMap((name) => canonicalHost(name) ?? []);
}
