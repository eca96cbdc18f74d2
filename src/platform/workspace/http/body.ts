import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { decodeFile } from '../files/encoding';
import { LONGEST_KEY, type Mask } from '../secrets';
import { shapeOf } from './shape';

const MAX_BODY_BYTES = 1_000_000;
const TEXT_TYPE = /^text\/|json|xml|javascript|urlencoded/i;

const CUTS = {
  limit: `the body is longer than ${MAX_BODY_BYTES} bytes`,
  deadline: 'the body had not ended at the deadline',
  broken: 'the server closed the connection before the body ended',
};

/** Reads a response body until it ends, reaches the size limit, or is destroyed at the deadline. */
export async function readBody(
  response: IncomingMessage,
  deadline: AbortSignal,
  mask: Mask,
): Promise<{ body: string; shape?: string }> {
  const { bytes, cut } = await collect(response, deadline);
  const text = await textOf(bytes, response.headers['content-type'], cut !== undefined);
  const note = cut ? `\n[cut here: ${CUTS[cut]}]` : '';
  if (text === undefined) return { body: `[${bytes.length} bytes of binary data]${note}` };
  const body = cut === 'limit' ? mask(text).slice(0, -LONGEST_KEY) : mask(text);
  const shape = cut ? undefined : shapeOf(body);
  return { body: body + note, ...(shape && { shape: mask(shape) }) };
}

async function collect(
  response: IncomingMessage,
  deadline: AbortSignal,
): Promise<{ bytes: Buffer; cut?: keyof typeof CUTS }> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BODY_BYTES) return { bytes: Buffer.concat(chunks, MAX_BODY_BYTES), cut: 'limit' };
    }
    return { bytes: Buffer.concat(chunks), cut: deadline.aborted ? 'deadline' : undefined };
  } catch {
    return { bytes: Buffer.concat(chunks), cut: deadline.aborted ? 'deadline' : 'broken' };
  }
}

/** Decodes a body. Returns undefined for binary data. */
async function textOf(bytes: Buffer, type: string | undefined, isCut: boolean): Promise<string | undefined> {
  // A truncated body can end in the middle of a character.
  const ends = (isCut ? [0, 1, 2, 3] : [0]).map((lost) => bytes.subarray(0, bytes.length - lost));
  const utf8 = ends.find((part) => isUtf8(part));
  return utf8 || TEXT_TYPE.test(type ?? '') ? (await decodeFile(utf8 ?? bytes))?.text : undefined;
}
