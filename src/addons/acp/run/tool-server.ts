import { randomBytes } from 'node:crypto';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { CallToolResult, JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { ToolCall, ToolSpec } from '../../../core/conversation';
import type { Image } from '../../../core/image';
import { parseJson } from '../../../lib/parse-json';
import type { Channel } from './connection';

export const SERVER_NAME = 'longhaul';

const INTERRUPTED =
  'The runner has interrupted your turn. End it now. The next message has the result of each call that was run.';

/**
 * Serves a role's tools to an outside agent over MCP. It runs none of them: each call waits here until the agent loop
 * has taken it and answered it.
 */
export class ToolServer {
  /** Calls are taken only while a turn is under way. */
  isOpen = false;
  onCall = (): void => undefined;
  /** Called when a call has waited so long that the agent may soon give up on it. */
  onSlow = (): void => undefined;
  private readonly untaken: ToolCall[] = [];
  private readonly waiting = new Map<string, (result: CallToolResult) => void>();

  constructor(
    private readonly tools: ToolSpec[],
    private readonly slowSeconds: number,
  ) {}

  get hasCalls(): boolean {
    return this.untaken.length > 0;
  }

  /** Serves each connection of a relay, until the relay is closed. */
  async serve(relay: Channel): Promise<void> {
    const transports = new Map<number, Transport>();
    for (let line = await relay.hear(); line !== undefined; line = await relay.hear()) {
      const number = parseInt(line);
      const transport = transports.get(number) ?? (await this.connect((text) => relay.say(`${number} ${text}`)));
      transports.set(number, transport);
      const message = parseJson(line.slice(line.indexOf(' ')));
      if (message) transport.onmessage?.(message as JSONRPCMessage);
    }
  }

  takeCalls(): ToolCall[] {
    return this.untaken.splice(0);
  }

  isWaitingFor(call: string): boolean {
    return this.waiting.has(call);
  }

  answer(call: string, text: string, images: Image[] = []): void {
    const pictures = images.map(({ mediaType, data }) => ({ type: 'image' as const, mimeType: mediaType, data }));
    this.waiting.get(call)?.({ content: [{ type: 'text', text }, ...pictures] });
  }

  /** Takes no more calls, and tells those that wait that their results come with the next prompt. */
  interrupt(): void {
    this.isOpen = false;
    for (const call of [...this.waiting.keys()]) this.answer(call, INTERRUPTED);
  }

  private async connect(say: Channel['say']): Promise<Transport> {
    const [{ McpServer }, { CallToolRequestSchema, ListToolsRequestSchema }] = await Promise.all([
      import('@modelcontextprotocol/sdk/server/mcp.js'),
      import('@modelcontextprotocol/sdk/types.js'),
    ]);
    const { server } = new McpServer({ name: SERVER_NAME, version: '1' }, { capabilities: { tools: {} } });
    const tools = this.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: { ...parameters, type: 'object' as const },
      // Claude Code would otherwise hide the tools until its model searches for them.
      _meta: { 'anthropic/alwaysLoad': true },
    }));
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) =>
      this.hold(params.name, params.arguments, signal),
    );
    const transport: Transport = {
      start: () => Promise.resolve(),
      close: () => Promise.resolve(),
      send: (message) => say(JSON.stringify(message)),
    };
    await server.connect(transport);
    return transport;
  }

  private hold(name: string, input: unknown, givenUp: AbortSignal): Promise<CallToolResult> | CallToolResult {
    if (!this.isOpen) return { content: [{ type: 'text', text: `Not run: ${INTERRUPTED}` }] };
    const id = `call_${randomBytes(8).toString('hex')}`;
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.onSlow(), this.slowSeconds * 1000);
      this.waiting.set(id, (result) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        resolve(result);
      });
      givenUp.addEventListener('abort', () => this.answer(id, INTERRUPTED));
      this.untaken.push({ id, name, arguments: JSON.stringify(input ?? {}) });
      this.onCall();
    });
  }
}
