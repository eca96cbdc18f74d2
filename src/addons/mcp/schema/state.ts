export interface McpListing {
  name: string;
  source: string;
  tools: number;
  tokens: number;
}

export interface ExtensionState {
  /** What each MCP server offered when it was last started. */
  mcpListings: Map<string, McpListing>;
  /** The skills that Development read last, oldest first, each with the conversation in which it did. */
  skillsInUse: Map<string, string | undefined>;
}

export function noExtensions(): ExtensionState {
  return { mcpListings: new Map(), skillsInUse: new Map() };
}
