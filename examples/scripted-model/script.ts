import type { IncomingHttpHeaders, ServerResponse } from 'node:http';

/** Stands in for a model's mind. It sees each request that a real service would have accepted. */
export type Script = (request: ScriptedRequest) => ScriptedReply | Promise<ScriptedReply>;

export interface ScriptedRequest {
  model: string;
  system: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** Without the system message. */
  messages: ScriptedMessage[];
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
}

export interface ScriptedMessage {
  role: 'user' | 'assistant' | 'tool';
  text: string;
  /** Each image as a `data:` URL. */
  images?: string[];
  calls: { id: string; name: string; args: unknown }[];
}

export type ScriptedReply =
  | Answer
  | { status: number; body: unknown; headers?: Record<string, string> }
  /** Takes over the response, for stalls, resets and odd streams. */
  | { raw: (response: ServerResponse) => void };

export interface Answer {
  text?: string;
  /** A string as `args` is sent as it is, so that it can be broken JSON. */
  calls?: { name: string; args: unknown }[];
  finish?: string;
  usage?: false;
}

export function call(name: string, args: unknown): ScriptedReply {
  return { calls: [{ name, args }] };
}
