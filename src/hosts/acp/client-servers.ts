import type { McpServer } from '@agentclientprotocol/sdk';
import type { GivenServer } from '../../addons/mcp/schema/given-server';
import { UserError } from '../../lib/user-error';

/** Converts the MCP servers of a client's session. Throws on a transport that `initialize` did not offer. */
export function clientServers(servers: McpServer[]): GivenServer[] {
  const byName = (pairs: { name: string; value: string }[]): Record<string, string> =>
    Object.fromEntries(pairs.map(({ name, value }) => [name, value]));
  return servers.map((server) => {
    const { name } = server;
    if ('command' in server)
      return { name, command: server.command, args: server.args, env: byName(server.env), headers: {} };
    if (server.type === 'http') return { name, url: server.url, args: [], env: {}, headers: byName(server.headers) };
    throw new UserError(
      `The MCP server "${name}" uses the old SSE transport. Give its Streamable HTTP address instead.`,
    );
  });
}
