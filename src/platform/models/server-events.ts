import { parseJson } from '../../lib/parse-json';
import { Failure } from './failure';
import type { StreamWatch } from './provider-adapter';

/**
 * One event. The kind `body` is a whole response that was not an event stream: a web page, an error or a plain reply.
 */
export interface ServerEvent {
  kind: 'data' | 'error' | 'body';
  text: string;
  /** Undefined when the text is not JSON. */
  json: unknown;
}

/** Each token costs a few hundred bytes of framing, so this is several times the longest real reply. */
const LONGEST_STREAM_BYTES = 100_000_000;

/** Reads server-sent events, including those that lack the blank line between them. Skips keep-alives. */
export async function* serverEvents(bytes: AsyncIterable<Uint8Array>, watch: StreamWatch): AsyncGenerator<ServerEvent> {
  let name = '';
  let data: string[] = [];
  let unframed: string[] | undefined = [];
  for await (const lines of linesOf(bytes, watch)) {
    for (const line of lines) {
      const [prefix = '', field] = /^(data|event|error|id|retry|): ?/.exec(line) ?? [];
      const value = line.slice(prefix.length);
      if (field === 'event') name = value.trim();
      else if (field === 'error') yield eventOf('error', value);
      else if (field === 'data' && value.trim()) data.push(value);
      else if (field === undefined && line) unframed?.push(line);

      // If the first data line is complete JSON, the event is yielded without waiting for a blank line.
      if (data.length > 0 && (line === '' || (field === 'data' && data.length === 1))) {
        const event = eventOf(name === 'error' ? 'error' : 'data', data.join('\n'));
        if (line !== '' && event.json === undefined && event.text !== '[DONE]') continue;
        if (name !== 'ping') yield event;
        data = [];
        unframed = undefined;
      }
      if (line === '') name = '';
    }
  }
  if (unframed?.length) yield eventOf('body', unframed.join('\n'));
}

function eventOf(kind: ServerEvent['kind'], text: string): ServerEvent {
  return { kind, text: text.trim(), json: parseJson(text) };
}

async function* linesOf(bytes: AsyncIterable<Uint8Array>, watch: StreamWatch): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let size = 0;
  let unfinished = '';
  for await (const piece of bytes) {
    watch.report('bytes');
    if ((size += piece.length) > LONGEST_STREAM_BYTES) throw new Failure('runaway', 'The stream grew beyond 100 MB.');
    const lines = decoder.decode(piece, { stream: true }).replaceAll('\r', '').split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield lines;
  }
  yield [unfinished];
}
