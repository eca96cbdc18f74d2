import { someOf } from '../lib/text';
import type { Mission } from './mission';
import type { Withheld } from './withheld';

const MAX_NAMES = 20;

/** What tools print when they find no login. */
const NO_LOGIN =
  /Permission denied \(publickey|Host key verification failed|could not read (Username|Password)|Unable to locate credentials|default credentials|\b(gh auth|gcloud auth|az|docker|cargo) login\b|\bE401\b|ENEEDAUTH|FETCH_401|401 (Client Error|\(?Unauthorized)|status code: 401|no token found|No secret key/i;

/** The plan's lines on why there is no sandbox, and on what commands do not get. */
export function confinementLines({ runner }: Mission): string[] {
  return [
    ...(runner?.sandboxMissing ? [runner.sandboxMissing] : []),
    ...(runner?.withheld ? withheldLines(runner.withheld, runner.sandbox !== null) : []),
  ];
}

export function withheldLines({ stores, variables, forInstalls, allowed }: Withheld, hasSandbox: boolean): string[] {
  const names = [...(hasSandbox ? stores : []), ...variables];
  const line = (list: string[], text: (listed: string) => string): string[] =>
    list.length > 0 ? [text(someOf(list, MAX_NAMES))] : [];
  return [
    ...line(
      names.filter((name) => !forInstalls.includes(name)),
      (listed) =>
        `Credentials withheld from commands: ${listed}. Pass one on with allowSecrets in ~/.config/longhaul/sandbox.yaml, or with --allow-secret in a terminal.`,
    ),
    ...line(
      names.filter((name) => forInstalls.includes(name)),
      (listed) => `Given only to package managers: ${listed}.`,
    ),
    ...line(allowed, (listed) => `Passed on to all commands: ${listed}.`),
  ];
}

/** Tells the agent whose command has failed what it was not given, if the command or its output points to that. */
export function withheldNotice({ runner }: Mission, command: string, output: string): string[] {
  if (!runner?.withheld) return [];
  const { stores, variables, forInstalls } = runner.withheld;
  const text = `${command}\n${output}`;
  const words = new Set(text.match(/\w+/g));
  const hidden = runner.sandbox === null ? [] : stores;
  const named = [
    ...variables.filter((name) => words.has(name)),
    ...hidden.filter((name) => text.includes(`/.${name}/`)),
  ];
  const names = named.length > 0 || !NO_LOGIN.test(output) ? named : [...hidden, ...variables];
  if (names.length === 0) return [];
  const installs = names.filter((name) => forInstalls.includes(name));
  return [
    `These credentials of the owner's are withheld from commands: ${someOf(names, MAX_NAMES)}. ` +
      (installs.length > 0 ? `A package manager's own install command gets ${someOf(installs, MAX_NAMES)}. ` : '') +
      'Do not look for them. If the work needs one, say which: the owner can resume in a terminal with --allow-secret NAME.',
  ];
}
