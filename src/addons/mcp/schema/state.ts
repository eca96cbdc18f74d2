export interface McpListing {
  name: string;
  source: string;
  tools: number;
  tokens: number;
}

export interface McpState {
  /** What each MCP server offered when it was last started. */
  listings: Map<string, McpListing>;
  /** The skills that Development read last, oldest first, each with the conversation in which it did. */
  skillsInUse: Map<string, string | undefined>;
}

export function initialMcpState(): McpState {
  return { listings: new Map(), skillsInUse: new Map() };
}
