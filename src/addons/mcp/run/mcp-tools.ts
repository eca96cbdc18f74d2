import { estimateTokens, type Role, type ToolSpec } from '../../../core/conversation';
import { windowOf } from '../../../core/mission';
import type { Tool } from '../../../engine/agent/tool';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { quote } from '../../../lib/source-file';
import { plural } from '../../../lib/text';
import { messageOf, UserError } from '../../../lib/user-error';
import { chosenServers } from './choice';
import { fencedCall } from './fenced-call';
import type { KnownServer } from './known-servers';
import { mcpTool, unavailableTool } from './mcp-tool';
import { Server } from './server';
import { MCP_PREFIX, specOfListed } from './tool-spec';

/** Providers accept 128 tools, which must include Development's own. */
const MAX_TOOLS = 110;
/** The share of the context window that MCP tool definitions may use. */
const MAX_SHARE = 0.3;

interface Offer {
  server: Server;
  tool: string;
  spec: ToolSpec;
}

const offered = new WeakMap<StepContext, Tool<unknown>[]>();

/** Starts the mission's servers, and returns a function that stops them. If one cannot start, pauses the mission. */
export async function startServers(context: StepContext, signal: AbortSignal): Promise<() => Promise<unknown>> {
  const { session } = context;
  const { mission, repository } = session;
  let servers: Server[] = [];
  const halted = new AbortController();
  const unsubscribe = session.subscribe(() => mission.halt && halted.abort());
  const until = AbortSignal.any([signal, halted.signal]);
  try {
    const chosen = chosenServers(mission.options.mcp ?? [], repository.root);
    servers = [...chosen, ...editorServers(session, chosen)].map((known) => new Server(known, session));
    const offers: Offer[] = [];
    for (const server of servers) offers.push(...(await offersOf(context, server, until)));
    refuseTooMany(offers, windowOf(mission));
    const tools = offers.map(({ server, tool, spec }) =>
      mcpTool(spec, (input, signal) => fencedCall(context, { server, tool, input }, signal)),
    );
    offered.set(context, tools);
  } catch (error) {
    if (!until.aborted) session.record({ type: 'mission_paused', reason: messageOf(error), cause: 'configuration' });
  } finally {
    unsubscribe();
  }
  return () => Promise.all(servers.map((server) => server.close()));
}

/** Returns the servers that the owner set up in their ACP client. A mission on another machine goes without them. */
function editorServers({ host, mission }: Session, chosen: KnownServer[]): KnownServer[] {
  if (mission.remote.machine) return [];
  return (host.servers ?? [])
    .filter(({ name }) => !chosen.some((each) => each.name === name))
    .map((given) => ({
      name: given.name,
      source: 'your editor',
      isOwn: true,
      definition: { ...given, tools: [] },
      envFileVariables: {},
      digest: '',
      description: [],
    }));
}

/** Only Development gets MCP tools. A tool that a conversation lists, and that has since gone, returns an error. */
export function mcpTools(context: StepContext, role: Role, listed?: ToolSpec[]): Tool<unknown>[] {
  if (role !== 'development') return [];
  const tools = offered.get(context) ?? [];
  if (!listed) return tools;
  return listed
    .filter(({ name }) => name.startsWith(MCP_PREFIX))
    .map((spec) => tools.find(({ name }) => name === spec.name) ?? unavailableTool(spec));
}

async function offersOf({ session }: StepContext, server: Server, signal: AbortSignal): Promise<Offer[]> {
  const { name, source, definition } = server.known;
  const { tools } = await server.start(signal).catch((error: unknown) => {
    throw new UserError(
      `The MCP server ${quote(name)} did not start. ${messageOf(error)}\nFix it and resume, or resume with --no-mcp.`,
    );
  });
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const missing = definition.tools.find((tool) => !byName.has(tool));
  if (missing) throw new UserError(`The MCP server ${quote(name)} has no tool ${quote(missing)}. Fix its "tools".`);
  const offers = [...byName.values()]
    .filter((tool) => definition.tools.length === 0 || definition.tools.includes(tool.name))
    .map((tool) => {
      const masked = JSON.stringify(specOfListed(name, tool), (key, value: unknown) =>
        key === 'description' && typeof value === 'string' ? server.mask(value) : value,
      );
      return { server, tool: tool.name, spec: JSON.parse(masked) as ToolSpec };
    })
    .sort((a, b) => (a.spec.name < b.spec.name ? -1 : 1));
  session.record({ type: 'mcp_listed', name, source, tools: offers.length, tokens: tokensOf(offers) });
  return offers;
}

function refuseTooMany(offers: Offer[], window: number): void {
  const [tokens, most] = [tokensOf(offers), Math.floor(window * MAX_SHARE)];
  if (offers.length <= MAX_TOOLS && tokens <= most) return;
  throw new UserError(
    `The MCP servers have ${plural(offers.length, 'tool')} of ${plural(tokens, 'token')}, and there is room for ` +
      `${MAX_TOOLS} of ${plural(most, 'token')}. Name the ones that you need under a server's "tools", and resume ` +
      'with --mcp.',
  );
}

function tokensOf(offers: Offer[]): number {
  return offers.reduce((sum, { spec }) => sum + estimateTokens(JSON.stringify(spec)), 0);
}
