import type { IncomingHttpHeaders } from 'node:http';

/** How one API spells requests and replies. The checks and the script see only the shapes below. */
export interface Wire {
  path: string;
  keyIn(headers: IncomingHttpHeaders): unknown;
  /** Throws for a body that this API would not take. */
  read(body: unknown, headers: IncomingHttpHeaders): Transcript;
  /** The whole reply as server-sent events. */
  write(transcript: Transcript, completion: Completion): string;
  error(code: string, message: string): unknown;
}

export interface Transcript {
  model: string;
  tools: { name: string; definition: string }[];
  turns: Turn[];
  wantsUsage: boolean;
  /** Whether the reply is to have reasoning that can be sent back. */
  wantsSeal?: boolean;
  /** Where only marked prompts are cached: how many turns lie before each mark. */
  marks?: number[];
}

export interface Turn {
  role: 'system' | 'user' | 'assistant' | 'tool';
  text: string;
  calls: Call[];
  /** Each image as a `data:` URL. */
  images?: string[];
  /** The id of the call that a tool result answers. */
  answers?: string;
}

export interface Call {
  id: string;
  name: string;
  arguments: string;
}

export interface Completion {
  /** Counts the service's replies. */
  number: number;
  text: string;
  calls: Call[];
  finish?: string;
  usage?: { inputTokens: number; cachedTokens: number; writtenTokens: number; outputTokens: number };
}

/** Thirds, whatever they cut through. */
export function fragments(text: string): string[] {
  const size = Math.ceil(text.length / 3);
  return [text.slice(0, size), text.slice(size, 2 * size), text.slice(2 * size)].filter(Boolean);
}

export function namedEvents(events: ({ type: string } & Record<string, unknown>)[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

/** A message's content, as the checks and the script see it. */
export function contentOf(content: string | (string | { url: string })[]): Pick<Turn, 'text' | 'images'> {
  const parts = [content].flat();
  const images = parts.flatMap((part) => (typeof part === 'string' ? [] : part.url));
  return { text: parts.filter((part) => typeof part === 'string').join(''), ...(images.length > 0 && { images }) };
}
