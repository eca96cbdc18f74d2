import { existsSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolResultSchema, type ContentBlock, ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { version } from '../../../../package.json';
import { type Image, MAX_IMAGES_AT_ONCE } from '../../../core/image';
import { imageOf } from '../../../core/image-file';
import { oneLine } from '../../../lib/text';
import { messageOf, UserError } from '../../../lib/user-error';
import { fetchThrough } from '../../../platform/models/http-client';
import { proxyFor } from '../../../platform/models/proxy';
import type { Mask } from '../../../platform/workspace/secrets';
import { within } from '../../../platform/workspace/timeout';
import type { Address } from './choice';
import type { Arguments } from './mcp-tool';
import { ProcessTransport } from './process-transport';
import type { ListedTool } from './tool-spec';

/** A first start may have to download the server. */
const START_SECONDS = 120;
const MAX_PAGES = 100;
const KEPT_STDERR = 8192;

/** Looser than the SDK's schema, with which one unusual tool schema would fail the whole list. */
const ToolPage = z.object({
  tools: z.array(
    z.object({ name: z.string(), description: z.string().optional().catch(''), inputSchema: z.unknown() }),
  ),
  nextCursor: z.string().nullish(),
});

export interface Answer {
  text: string;
  images?: Image[];
  /** After `lost` (the connection failed) or `late` (the call timed out), the connection is closed. */
  outcome: 'done' | 'failed' | 'lost' | 'late';
}

/** A connection to a server, from its start to its end. Only this file and its transport load the SDK. */
export class Connection {
  isOpen = true;
  private readonly client = new Client({ name: 'longhaul', version });
  private readonly transport: Transport;
  private stderr = '';

  constructor(
    private readonly address: Address,
    private readonly mask: Mask,
  ) {
    this.transport = transportTo(address, (text) => (this.stderr = (this.stderr + text).slice(-KEPT_STDERR)));
    this.client.onclose = () => (this.isOpen = false);
  }

  /** Starts the server, and returns its tools. */
  async open(signal: AbortSignal): Promise<ListedTool[]> {
    try {
      if ('cwd' in this.address && !existsSync(this.address.cwd)) throw new UserError('Its cwd does not exist');
      const tools = await within(START_SECONDS * 1000, this.list(), signal);
      if (!tools) throw new UserError(`It gave no answer in ${START_SECONDS} s`);
      return tools;
    } catch (error) {
      await this.close();
      signal.throwIfAborted();
      throw new UserError(this.describe(error));
    }
  }

  async call(name: string, input: Arguments, seconds: number, signal: AbortSignal): Promise<Answer> {
    try {
      const request = { method: 'tools/call', params: { name, arguments: input } };
      // Use a derived signal: the SDK never removes its listener, so an abort would cancel every past call too.
      const options = { timeout: seconds * 1000, signal: AbortSignal.any([signal]) };
      const { content, structuredContent, isError } = await this.client.request(request, CallToolResultSchema, options);
      const { texts, images } = partsOf(content);
      const text = texts.join('\n') || (JSON.stringify(structuredContent, null, 1) ?? '');
      return { text: this.mask(text), images, outcome: isError ? 'failed' : 'done' };
    } catch (error) {
      const isLate = error instanceof McpError && error.code === Number(ErrorCode.RequestTimeout);
      if (error instanceof McpError && !isLate && this.isOpen && !signal.aborted)
        return { text: this.mask(error.message), outcome: 'failed' };
      // Close the server, which might otherwise keep changing files after the fence has stopped watching.
      await this.close();
      const text = isLate ? `It gave no answer in ${seconds} s.` : this.describe(error);
      return { text, outcome: isLate ? 'late' : 'lost' };
    }
  }

  async close(): Promise<void> {
    const { transport, isOpen } = this;
    this.isOpen = false;
    if (isOpen && transport instanceof StreamableHTTPClientTransport)
      await within(1000, transport.terminateSession()).catch(() => undefined);
    await transport.close();
  }

  private async list(): Promise<ListedTool[]> {
    const options = { timeout: START_SECONDS * 2000 };
    await this.client.connect(this.transport, options);
    const tools: ListedTool[] = [];
    if (!this.client.getServerCapabilities()?.tools) return tools;
    let cursor: string | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const listed = await this.client.request({ method: 'tools/list', params: { cursor } }, ToolPage, options);
      tools.push(...listed.tools);
      if (!listed.nextCursor) return tools;
      cursor = listed.nextCursor;
    }
    throw new UserError(`Its list of tools has over ${MAX_PAGES} pages`);
  }

  private describe(error: unknown): string {
    const { code, cause } = error as { code?: unknown; cause?: unknown };
    const reason =
      code === ErrorCode.ConnectionClosed
        ? 'It ended'
        : code === 401 || code === 403
          ? `It answered ${code}. Longhaul cannot sign in with OAuth, so give a token under headers`
          : `${messageOf(error)}${cause ? ` (${messageOf(cause)})` : ''}`;
    const printed = oneLine(this.mask(this.stderr).slice(-600));
    return `${oneLine(this.mask(reason), 400)}.${printed && ` It printed: ${printed}`}`;
  }
}

function transportTo(address: Address, onStderr: (text: string) => void): Transport {
  if ('url' in address) {
    const url = new URL(address.url);
    const proxy = proxyFor(url, process.env);
    const requestInit = { headers: address.headers };
    return new StreamableHTTPClientTransport(url, { requestInit, fetch: proxy ? fetchThrough(proxy) : undefined });
  }
  const program = { ...address, env: { ...getDefaultEnvironment(), ...address.env } };
  if (process.platform !== 'win32') return new ProcessTransport(program, onStderr);
  const transport = new StdioClientTransport({ ...program, stderr: 'pipe' });
  transport.stderr?.on('data', (chunk) => onStderr(String(chunk)));
  return transport;
}

function partsOf(content: ContentBlock[]): { texts: string[]; images: Image[] } {
  const texts: string[] = [];
  const images: Image[] = [];
  for (const block of content) {
    const data = imageDataOf(block);
    if (data === undefined) texts.push(textOf(block));
    else if (images.length >= MAX_IMAGES_AT_ONCE)
      texts.push(`[An image is left out: the limit is ${MAX_IMAGES_AT_ONCE}.]`);
    else {
      try {
        images.push(imageOf(`part ${content.indexOf(block) + 1}`, Buffer.from(data, 'base64')));
      } catch (error) {
        texts.push(`[Left out: ${messageOf(error)}]`);
      }
    }
  }
  return { texts, images };
}

function imageDataOf(block: ContentBlock): string | undefined {
  if (block.type === 'image') return block.data;
  const resource = block.type === 'resource' ? block.resource : undefined;
  return resource && 'blob' in resource && resource.mimeType?.startsWith('image/') ? resource.blob : undefined;
}

function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
  if (block.type === 'resource' && 'text' in block.resource) return block.resource.text;
  return `[A part of type ${block.type} is left out, since only text and images can be shown.]`;
}
