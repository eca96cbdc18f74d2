import type { Command } from 'commander';
import { repositoryHere } from '../../hosts/cli/environment';
import { EXIT, print, printJson, tell } from '../../hosts/cli/output';
import { command, exits, type Json } from '../../hosts/cli/program';
import { canAsk, confirm } from '../../hosts/cli/prompt';
import { describeProblem } from '../../lib/source-file';
import { UserError } from '../../lib/user-error';
import { consentText, flagFor } from './run/choice';
import { knownServers, ownServersFile } from './run/known-servers';
import type { McpChoice } from './schema/events';

export function addMcpCommand(): void {
  command({
    usage: 'mcp',
    description: 'list the MCP servers that a mission can be given, starting none',
    group: 'Start a mission',
  }).action(exits(list));
}

export function withMcpOptions(command: Command): Command {
  return command
    .option('--mcp <name>', 'give Development the tools of this MCP server; repeatable', collect)
    .option('--no-mcp', 'go on without the servers that were chosen')
    .hook('preAction', () => askConsent(command.opts<{ mcp?: McpChoice[] | false }>().mcp || []));
}

function collect(text: string, earlier: McpChoice[] | false | undefined): McpChoice[] {
  const [, name = text, digest] = /^(.+)@([\da-f]{32})$/.exec(text) ?? [];
  if (!name.trim()) throw new UserError('--mcp needs the name of a server. "longhaul mcp" lists them.');
  return [...(earlier || []), { name, digest }];
}

/** On a terminal, asks for consent to each chosen server that the repository defines, and adds its digest if given. */
async function askConsent(choices: McpChoice[]): Promise<void> {
  if (choices.length === 0 || !canAsk()) return;
  const { servers } = knownServers((await repositoryHere()).root);
  for (const choice of choices) {
    const server = servers.find(({ name }) => name === choice.name);
    if (!server || server.isOwn || server.obstacle || choice.digest) continue;
    tell(consentText(server));
    if (!(await confirm('Use it in this mission?'))) throw new UserError('Nothing was started.');
    choice.digest = server.digest;
  }
}

async function list({ json }: Json): Promise<number> {
  const { servers, problems } = knownServers((await repositoryHere()).root);
  if (json) {
    const rows = servers.map(({ name, source, isOwn, digest, description, obstacle }) => ({
      ...{ name, source, needsConsent: !isOwn, digest, description, obstacle },
    }));
    printJson({ servers: rows, problems, ownFile: ownServersFile() });
  } else {
    for (const server of servers) {
      const use = server.obstacle ? `Cannot be used. ${server.obstacle}` : `Choose it with ${flagFor(server)}`;
      print(`${[`${server.name}, from ${server.source}`, ...server.description, use].join('\n  ')}\n`);
    }
    print(`Servers are defined in ${ownServersFile()}, under mcp in .agent/config.yaml, or in .vscode/mcp.json.`);
    for (const problem of problems) tell(describeProblem(problem));
  }
  return problems.length > 0 ? EXIT.badInput : EXIT.success;
}
