import {
  type Data,
  entriesOf,
  type Entry,
  fieldsOf,
  isEmpty,
  itemsOf,
  namesOf,
  textField,
  textOf,
} from '../../../lib/data';
import { quote, type Report } from '../../../lib/source-file';

/** An MCP server's definition, with its `${...}` variables unexpanded. It has either a command or a url. */
export interface ServerDefinition {
  name: string;
  command?: string;
  args: string[];
  cwd?: string;
  env: Record<string, string>;
  envFile?: string;
  url?: string;
  headers: Record<string, string>;
  /** The tools to offer. If empty, all are offered. */
  tools: string[];
  /** Why Longhaul cannot start the server, although its definition is valid. */
  obstacle?: string;
}

/** The values of named variables such as `${workspaceFolder}`, and of `${env:NAME}`. */
export interface Variables {
  named: Record<string, string>;
  env: Record<string, string | undefined>;
}

const MAX_SERVERS = 100;
const VARIABLE = /\$\{([^{}]*)\}/g;

/** Reads the servers of a config file in Longhaul's format, VS Code's, or the one that other agents use. */
export function serversIn(file: Data | undefined, report: Report): ServerDefinition[] {
  return fieldsOf(file, ['mcp', 'servers', 'mcpServers']).flatMap(({ value }) => readServers(value, report));
}

/** Reads a map of servers. Invalid ones are reported and left out. */
export function readServers(data: Data, report: Report): ServerDefinition[] {
  if (data.kind !== 'map' && !isEmpty(data))
    report(data.line, 'MCP servers go by name, such as "docs: { command: npx, args: [docs-server] }".');
  const entries = entriesOf(data);
  if (entries.length > MAX_SERVERS) report(data.line, `There are more than ${MAX_SERVERS} MCP servers.`);
  return entries.slice(0, MAX_SERVERS).flatMap((entry) => {
    const problems: Parameters<Report>[] = [];
    const server = serverOf(entry, (...problem) => void problems.push(problem));
    for (const problem of problems) report(...problem);
    return problems.length > 0 ? [] : [server];
  });
}

function serverOf({ key: name, line, value }: Entry, report: Report): ServerDefinition {
  const text = (field: string): string | undefined => textField(value, [field], report)?.trim() || undefined;
  const list = (field: string): Entry[] => fieldsOf(value, [field]).slice(0, 1);
  const pairs = (field: string): Record<string, string> =>
    Object.fromEntries(list(field).flatMap((entry) => pairsOf(entry, report)));
  const server = {
    name,
    command: text('command'),
    args: list('args').flatMap((entry) => argumentsOf(entry, report)),
    cwd: text('cwd'),
    env: pairs('env'),
    envFile: text('envFile'),
    url: text('url'),
    headers: pairs('headers'),
    tools: list('tools').flatMap((entry) => namesOf(entry, report)),
  };
  if (!/^[\p{L}\p{N}_./@ -]{1,100}$/u.test(name))
    report(line, "An MCP server's name takes up to 100 letters, digits, spaces and the signs _ . / @ -.");
  else if (!server.command === !server.url) report(line, `The MCP server ${quote(name)} needs a command or a url.`);
  return { ...server, obstacle: obstacleOf(server, text('type')) };
}

function argumentsOf({ line, value }: Entry, report: Report): string[] {
  const texts = itemsOf(value).map(textOf);
  if (value.kind !== 'list' || texts.includes(undefined))
    report(line, '"args" must be a list of texts, such as [a, b].');
  return texts.map((text) => text ?? '');
}

function pairsOf({ key, line, value }: Entry, report: Report): [string, string][] {
  const entries = entriesOf(value).filter((entry) => entry.value.kind !== 'none');
  if (value.kind !== 'map' || entries.some((entry) => entry.value.kind !== 'text'))
    report(line, `${quote(key)} must hold names, each with one text.`);
  return entries.map((entry) => [entry.key, textOf(entry.value) ?? '']);
}

function obstacleOf(server: ServerDefinition, type: string | undefined): string | undefined {
  if (type?.toLowerCase() === 'sse') return 'It uses the old SSE transport. Give its Streamable HTTP address instead.';
  const input = variablesOf(server).find((variable) => /^(input|command):/.test(variable));
  return (
    input &&
    `It needs ${shown(`\${${input}}`)}, which VS Code would ask you for. A mission runs unattended and cannot ask: ` +
      'write ${env:NAME} instead, there or in a server of the same name in your own file.'
  );
}

/** Returns the name inside each `${...}` of the definition. */
export function variablesOf({ command, args, cwd, env, envFile, url, headers }: ServerDefinition): string[] {
  const texts = [command, ...args, cwd, ...Object.values(env), envFile, url, ...Object.values(headers)];
  return [...new Set(texts.flatMap((text = '') => [...text.matchAll(VARIABLE)].map(([, name = '']) => name)))];
}

/** Returns undefined if the variable has no value. */
export function valueOfVariable(variable: string, { named, env }: Variables): string | undefined {
  const [values, name] = variable.startsWith('env:') ? [env, variable.slice(4)] : [named, variable];
  return Object.hasOwn(values, name) ? values[name] : undefined;
}

/** Expands variables in one pass, so values are never expanded again. Unknown ones stay: they may be a shell's. */
export function expand(text: string, variables: Variables): string {
  return text.replace(VARIABLE, (whole, variable: string) => valueOfVariable(variable, variables) ?? whole);
}

export function readEnvFile(text: string): Record<string, string> {
  const lines = text.matchAll(/^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|(.*))/gm);
  return Object.fromEntries(
    [...lines].map(([, name = '', double, single, bare = '']) => [
      name,
      double?.replaceAll('\\n', '\n') ?? single ?? bare.replace(/(^|\s)#.*/, '').trim(),
    ]),
  );
}

/**
 * Describes everything that the owner consents to, without truncation. Values from the owner's own file or an `envFile`
 * may be secrets, so only their names are shown.
 */
export function describeServer(server: ServerDefinition, envFileVariables: string[], isOwn: boolean): string[] {
  const { command, args, cwd, env, envFile, url, headers } = server;
  const pairs = (values: Record<string, string>): string =>
    Object.entries(values)
      .map(([name, value]) => (isOwn ? shown(name) : `${shown(name)}=${shown(value)}`))
      .join(' ');
  const taken = variablesOf(server).flatMap((variable) => (variable.startsWith('env:') ? variable.slice(4) : []));
  const rows = {
    Runs: command && [command, ...args].map(shown).join(' '),
    In: cwd && shown(cwd),
    'Connects to': url && shown(url),
    Variables: pairs(env),
    Headers: pairs(headers),
    [`From ${shown(envFile ?? '')}`]: envFile && (envFileVariables.join(' ') || 'nothing'),
    'From your environment': taken.map(shown).join(' '),
  };
  return Object.entries(rows).flatMap(([label, text]) => (text ? `${label}: ${text}` : []));
}

/** Escapes any character that could move a terminal's cursor or hide other text. */
function shown(text: string): string {
  if (/^[\w./:@=${}+,?&%-]+$/.test(text)) return text;
  return JSON.stringify(text).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (each) => `\\u{${each.codePointAt(0)?.toString(16)}}`);
}
