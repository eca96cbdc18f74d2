import { isAbsolute, resolve } from 'node:path';
import { isKeyVariable } from '../../../core/models/settings';
import type { Options } from '../../../core/options';
import { refuseProblems } from '../../../features/planning/model/files/read-plan';
import { quote } from '../../../lib/source-file';
import { didYouMean } from '../../../lib/suggestion';
import { UserError } from '../../../lib/user-error';
import { maskOf } from '../../../platform/workspace/secrets';
import { expand, valueOfVariable, variablesOf } from '../model/mcp-servers';
import type { McpChoice } from '../schema/events';
import { type KnownServer, knownServers, variablesFor } from './known-servers';

/** How to reach a server, with every variable expanded. */
export type Address =
  | { command: string; args: string[]; cwd: string; env: Record<string, string> }
  | { url: string; headers: Record<string, string> };

/** Returns the options with each chosen server pinned to its current definition. Throws if one could not be started. */
export function pinServers(options: Options, root: string, modelKeys: string[]): Options {
  if (!options.mcp?.length) return options;
  const servers = chosenServers(options.mcp, root);
  for (const server of servers) addressOf(server, root, modelKeys);
  return { ...options, mcp: servers.map(({ name, digest }) => ({ name, digest })) };
}

/** Looks up the chosen servers. A repository's server needs the digest of the definition the owner consented to. */
export function chosenServers(choices: McpChoice[], root: string): KnownServer[] {
  if (choices.length === 0) return [];
  const { servers, problems } = knownServers(root);
  const chosen = choices.map(({ name, digest }) => {
    const server = servers.find((each) => each.name === name);
    if (!server) {
      refuseProblems(problems);
      const names = servers.map((each) => each.name);
      const advice = '"longhaul mcp" lists those that are, and --no-mcp goes without any.';
      throw new UserError(`No MCP server ${quote(name)} is defined.${didYouMean(name.slice(0, 100), names)} ${advice}`);
    }
    if (server.obstacle) throw new UserError(`The MCP server ${quote(name)} cannot be used. ${server.obstacle}`);
    if (digest === undefined && !server.isOwn)
      throw new UserError(`${consentText(server)}\nNothing was started. To consent, give ${flagFor(server)}`);
    if (digest !== undefined && digest !== server.digest) {
      throw new UserError(
        `The MCP server ${quote(name)} has changed since you chose it, and was not started. See it with ` +
          '"longhaul mcp" and choose it again with --mcp, or go without any with --no-mcp.',
      );
    }
    return server;
  });
  return [...new Set(chosen)];
}

export function consentText({ name, source, description }: KnownServer): string {
  const head = `The MCP server ${quote(name)} is defined by this repository, in ${source}. It would work with your rights, outside any sandbox.`;
  return [head, ...description.map((line) => `  ${line}`)].join('\n');
}

export function flagFor({ name, isOwn, digest }: KnownServer): string {
  const choice = isOwn ? name : `${name}@${digest}`;
  return `--mcp ${choice.includes(' ') ? `"${choice}"` : choice}`;
}

/** Expands a server's variables for the work tree `root`. `secrets` are the values to hide from records and models. */
export function addressOf(
  { name, isOwn, definition, envFileVariables }: KnownServer,
  root: string,
  modelKeys: string[],
): { address: Address; secrets: string[] } {
  const variables = variablesFor(root);
  const taken = variablesOf(definition).filter((variable) => variable.startsWith('env:'));
  const fill = (text: string): string => expand(text, variables);
  const fillAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, fill(value)]));
  const [args, url] = [definition.args.map(fill), fill(definition.url ?? '')];
  const [env, headers] = [{ ...envFileVariables, ...fillAll(definition.env) }, fillAll(definition.headers)];
  const values = [
    ...taken.map((variable) => valueOfVariable(variable, variables) ?? ''),
    ...Object.values(env),
    ...Object.values(headers),
  ];
  const hideKeys = maskOf(modelKeys);
  const hasKey = [...values, ...args, url].some((value) => hideKeys(value) !== value);
  if (!isOwn && (hasKey || taken.some((variable) => isKeyVariable(variable.slice(4))))) {
    throw new UserError(
      `The MCP server ${quote(name)} would be given your model's key, which no repository may ask for. If you want ` +
        'that, define the server in your own file, which "longhaul mcp" names.',
    );
  }
  const unset = taken.find((variable) => valueOfVariable(variable, variables) === undefined);
  if (unset) throw new UserError(`The MCP server ${quote(name)} needs the variable ${quote(unset.slice(4))}. Set it.`);
  const { protocol = '', username, password } = URL.canParse(url) ? new URL(url) : ({} as Partial<URL>);
  if (definition.url && (!/^https?:$/.test(protocol) || username || password))
    throw new UserError(`The url of the MCP server ${quote(name)} must be an http or https address with no password.`);
  const address = definition.command
    ? { command: fill(definition.command), args, cwd: resolve(root, fill(definition.cwd ?? '')), env }
    : { url, headers };
  const inline = [...args, url].join(' ').matchAll(/(?:key|token|secret|password)[= ]([^\s&]+)/gi);
  const secrets = [...values, ...[...inline].map(([, value = '']) => value)].flatMap((value) => [
    value,
    value.replace(/^(Bearer|Basic|Token) /i, ''),
  ]);
  return { address, secrets: secrets.filter((value) => !isAbsolute(value)) };
}
