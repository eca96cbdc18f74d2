import type { Project, Service } from '../../../../core/plan';
import {
  type Data,
  entriesOf,
  type Entry,
  fieldsOf,
  isEmpty,
  namesOf,
  textField,
  textOf,
  unknownEntries,
} from '../../../../lib/data';
import { MAX_NAME_LENGTH, plainName, quote, type Report } from '../../../../lib/source-file';
import { didYouMean, misspeltAs } from '../../../../lib/suggestion';
import { readYaml } from '../../../../lib/yaml';
import { cyclesIn, describeCycle } from '../readiness';
import { CWD, settingsOf } from './command-settings';

const SECTIONS = ['commands', 'services'];
const STANDARD_COMMANDS = ['install', 'test', 'lint', 'typecheck', 'build'];
export const COMMAND = ['cmd', 'command', 'run'];
export const START = ['start', ...COMMAND];
export const HEALTHCHECK = ['healthcheck', 'health'];
const MAX_SERVICES = 200;
const NOTHING = /^(none|n\/a|无)$/i;
/**
 * Matches a health check written as an HTTP request. A bare path of several segments could be a program, so it matches
 * only under `/api/`.
 */
const REQUEST = /^(?:GET\s+(\/\S*|https?:\/\/\S+)|(\/(?:api\/\S*|[\w-]*)))$/;

/**
 * Parses services.yaml. A service's `stop` is ignored: the runner ends the processes that it started, and no others.
 */
export function readProject(text: string, report: Report): Project | undefined {
  const root = readYaml(text, report);
  if (!root) return undefined;
  reportUnknownKeys(root, report);
  const written = section(root, 'commands', report);
  const commands = written.flatMap(({ key, value }): [string, string][] => {
    const command = commandOf(key, value, COMMAND, report);
    return command ? [[commandName(key), command]] : [];
  });
  const settings = written
    .map(({ key, value }) => [commandName(key), settingsOf(key, value, report)] as const)
    .filter(([, each]) => Object.keys(each).length > 0);
  const entries = section(root, 'services', report);
  if (entries.length > MAX_SERVICES) report(entries[MAX_SERVICES]?.line, `The limit is ${MAX_SERVICES} services.`);
  const services = servicesOf(entries.slice(0, MAX_SERVICES), report);
  return {
    commands: Object.fromEntries(commands),
    ...(settings.length > 0 && { settings: Object.fromEntries(settings) }),
    services,
  };
}

/** Returns the names of all the services in services.yaml, also of those that are only described. */
export function readServiceNames(text: string, report: Report): string[] {
  const root = readYaml(text, report);
  return root ? section(root, 'services', report).map(({ key }) => key) : [];
}

function reportUnknownKeys(root: Data, report: Report): void {
  if (root.kind === 'text' || root.kind === 'list') {
    report(
      root.line,
      'The file must have "commands:" or "services:", with indented lines such as "test: npm test" below.',
    );
  }
  for (const { key, line } of unknownEntries(root, SECTIONS)) {
    const suggestion = didYouMean(key.slice(0, 30), SECTIONS);
    if (suggestion) report(line, `${quote(key)} is not a section.${suggestion}`);
    else if (STANDARD_COMMANDS.includes(plainName(key)))
      report(line, `${quote(key)} must be indented below "commands:".`);
  }
}

/** Returns a section's entries, which may be written as a map or as a list of items with a `name`. */
function section(root: Data, name: string, report: Report): Entry[] {
  const entries = fieldsOf(root, [name]).flatMap(({ value }) =>
    (value.kind === 'list' ? value.items : [value]).flatMap((item) => {
      if (NOTHING.test(textOf(item) ?? '')) return [];
      const key = value.kind === 'list' ? textField(item, ['name', 'id'], report) : undefined;
      if (item.kind === 'text')
        report(item.line, `Each of the ${name} must be written as "name: ...", with a space after the colon.`);
      return key ? [{ key, line: item.line, value: item }] : entriesOf(item);
    }),
  );
  const seen = new Set<string>();
  return entries.filter(({ key, line }) => {
    const spelling = name === 'commands' ? commandName(key) : key;
    if (key === '' || key.length > MAX_NAME_LENGTH) report(line, `Each of the ${name} needs a short name.`);
    else if (seen.has(spelling)) report(line, `Two ${name} are named ${quote(key)}. Keep one of the two.`);
    else return seen.add(spelling);
    return false;
  });
}

export function commandName(key: string): string {
  return STANDARD_COMMANDS.includes(key.toLowerCase()) ? key.toLowerCase() : key;
}

function commandOf(name: string, data: Data, fields: string[], report: Report): string | undefined {
  for (const { key, line, value } of fieldsOf(data, [...(fields === COMMAND ? [] : CWD), 'env', 'environment'])) {
    if (isEmpty(value) || textOf(value) === '.') continue;
    report(
      line,
      `${quote(key)} of ${quote(name)} is not applied. Put it in the command, as in "cd web && PORT=3000 npm start".`,
    );
  }
  const [field] = fieldsOf(data, fields);
  if (field) return commandOf(name, field.value, [], report);
  if (data.kind === 'text' || data.kind === 'none') return textOf(data)?.trim().replace(NOTHING, '') || undefined;
  report(
    data.line,
    `${quote(name)} must be one shell command${fields[0] ? `, or have one under "${fields[0]}"` : ''}. Join several with &&, and use quotes if it starts with [ or {.`,
  );
  return undefined;
}

function servicesOf(entries: Entry[], report: Report): Service[] {
  const names = entries.map(({ key }) => key);
  const read = entries.flatMap((entry) => serviceOf(entry, names, report) ?? []);
  const isRun = (name: string): boolean => read.some((service) => service.name === name);
  const services = read.map((service) => ({ ...service, dependsOn: service.dependsOn.filter(isRun) }));
  for (const cycle of cyclesIn(new Map(services.map(({ name, dependsOn }) => [name, dependsOn])))) {
    const line = entries.find(({ key }) => key === cycle[0])?.line;
    report(line, `Services wait for each other in a cycle: ${describeCycle(cycle)}. Remove one from its "depends_on".`);
  }
  return services;
}

function serviceOf({ key: name, value }: Entry, names: string[], report: Report): Service | undefined {
  const port = portOf(name, value, report);
  const healthcheck = healthcheckOf(name, value, port, report);
  const starts = value.kind === 'text' ? [value] : fieldsOf(value, START).map((field) => field.value);
  if (starts.every((each) => textOf(each)?.trim().replace(NOTHING, '') === '')) {
    // A service with no start command runs outside Longhaul, so the runner only waits for it. It gets no port and
    // cannot have a URL as its health check, because the runner treats a port that is already in use as an error.
    if (healthcheck && !/^https?:/i.test(healthcheck)) return { name, start: 'true', healthcheck, dependsOn: [] };
    // Any other is only described, unless a key is a near miss of "start".
    for (const { key, line } of unknownEntries(value, START)) {
      if (misspeltAs(key.slice(0, 30), START) || /^start.?(cmd|command|script)$/i.test(key))
        report(line, `${quote(key)} is not a field of a service. Did you mean "start"?`);
    }
    return undefined;
  }
  const start = commandOf(name, value, START, report);
  const dependsOn = fieldsOf(value, ['dependsOn']).flatMap((field) => {
    const awaited = field.value.kind === 'map' ? field.value.entries.map(({ key }) => key) : namesOf(field, report);
    const unknown = awaited.find((other) => !names.includes(other));
    if (unknown !== undefined) {
      const advice = didYouMean(unknown.slice(0, MAX_NAME_LENGTH), names) || ' Add it, or remove it here.';
      report(field.line, `${quote(name)} depends on ${quote(unknown)}, which is not a service.${advice}`);
    }
    return awaited;
  });
  return start ? { name, start, ...(healthcheck && { healthcheck }), ...(port && { port }), dependsOn } : undefined;
}

/** Returns the service's health check as a shell command or a full URL. */
function healthcheckOf(name: string, service: Data, port: number | undefined, report: Report): string | undefined {
  const [health] = fieldsOf(service, HEALTHCHECK);
  if (!health) return undefined;
  const written = commandOf(health.key, health.value, [...COMMAND, 'test', 'url', 'path'], report);
  const isPath = written?.startsWith('/') && written === textField(health.value, ['path'], report);
  const target = isPath
    ? written
    : REQUEST.exec(written ?? '')
        ?.slice(1)
        .find(Boolean);
  if (!target?.startsWith('/')) return target ?? written;
  if (port) return `http://localhost:${port}${target}`;
  report(
    health.line,
    `The health check of ${quote(name)} asks for ${quote(target)}. Give it a "port", or a whole URL.`,
  );
  return undefined;
}

function portOf(name: string, service: Data, report: Report): number | undefined {
  const text = textField(service, ['port'], report)?.trim() ?? '';
  if (/^(|0|false|none|n\/a)$/i.test(text)) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  report(
    fieldsOf(service, ['port'])[0]?.line,
    `The port of ${quote(name)} is ${quote(text)}. Write one number up to 65535, or null.`,
  );
  return undefined;
}
