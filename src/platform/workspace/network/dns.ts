import type { Socket } from 'node:dgram';

const HEADER_BYTES = 12;
const TYPE_A = 1;
/** The flags of an answer from a server that resolves recursively, and of one for a name that does not exist. */
const FOUND = 0x8180;
const NO_SUCH_NAME = 0x8183;

/** Answers DNS queries with the IPv4 address that `addressOf` gives. It forwards none, as a name can carry data out. */
export function serveNames(socket: Socket, addressOf: (name: string) => Promise<string | undefined>): void {
  socket.unref().on('error', () => undefined);
  socket.on('message', (query, { address, port }) => {
    const question = questionIn(query);
    if (!question) return;
    addressOf(question.name)
      .catch(() => undefined)
      .then((found) => socket.send(answerTo(query.subarray(0, question.end), found), port, address))
      .catch(() => undefined);
  });
}

function questionIn(query: Buffer): { name: string; end: number } | undefined {
  const labels: string[] = [];
  let at = HEADER_BYTES;
  for (let length; (length = query[at++]); at += length) labels.push(query.toString('latin1', at, at + length));
  // The name is followed by the record's type and class, of two bytes each.
  return at + 4 <= query.length ? { name: labels.join('.').toLowerCase(), end: at + 4 } : undefined;
}

function answerTo(question: Buffer, address: string | undefined): Buffer {
  const hasRecord = address !== undefined && question.readUInt16BE(question.length - 4) === TYPE_A;
  // A record points at the question's name, and has the type A, the class IN, no time to live and four bytes of data.
  const record = hasRecord ? [0xc0, HEADER_BYTES, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, ...address.split('.').map(Number)] : [];
  const answer = Buffer.concat([question, Buffer.from(record)]);
  const fields = [address === undefined ? NO_SUCH_NAME : FOUND, 1, Number(hasRecord), 0, 0];
  for (const [index, value] of fields.entries()) answer.writeUInt16BE(value, 2 + 2 * index);
  return answer;
}
