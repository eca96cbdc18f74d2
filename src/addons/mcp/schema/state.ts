export interface McpListing {
  name: string;
  source: string;
  tools: number;
  tokens: number;
}

export interface McpState {
  /** What each MCP server offered when it was last started. */
  listings: Map<string, McpListing>;
  /** The skills that Development read most recently, oldest first, each with the conversation that read it. */
  skillsInUse: Map<string, string | undefined>;
}

export function initialMcpState(): McpState {
  return { listings: new Map(), skillsInUse: new Map() };
}
