import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import type { Mission } from '../../core/mission';
import type { Question } from '../../core/question';
import { plural } from '../../lib/text';
import type { McpListing } from './schema/state';

export function describeMcpEvent(event: Event): EventLine | undefined {
  return event.type === 'mcp_listed' ? line('Runner', `Started the MCP server ${costOf(event)}.`) : undefined;
}

/** Describes the chosen servers to the owner at plan approval. */
export function mcpTerms({ options, mcp: { listings: mcpListings } }: Mission): string[] {
  // An editor's servers are not among the options.
  const names = new Set([...(options.mcp ?? []).map(({ name }) => name), ...mcpListings.keys()]);
  const servers = [...names].map((name) => {
    const listing = mcpListings.get(name);
    return listing ? costOf(listing) : `${name}: not started yet`;
  });
  return servers.length > 0 ? [...servers, 'They run with your rights, outside any sandbox.'] : [];
}

/** Names the servers in the question about the plan too, since a plan can be approved without being read. */
export function mcpWarnings(mission: Mission, question: Question): string[] {
  const terms = question.kind === 'plan' ? mcpTerms(mission) : [];
  return terms.length > 0 ? [`MCP: ${terms.map((term) => term.replace(/\.?$/, '.')).join(' ')}`] : [];
}

function costOf({ name, source, tools, tokens }: McpListing): string {
  return `${name}, from ${source}: ${plural(tools, 'tool')}, about ${plural(tokens, 'token')} in each of Development's requests`;
}
