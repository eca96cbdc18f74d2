import { isUtf8 } from 'node:buffer';

export interface Encoding {
  name: 'UTF-8' | 'UTF-16LE' | 'UTF-16BE' | 'GBK' | 'Latin-1';
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
}

/** A decoded text file. `bom` followed by `encoding.encode(text)` gives back the file's exact bytes. */
export interface Decoded {
  text: string;
  encoding: Encoding;
  bom: Buffer;
}

const UTF_8 = builtIn('UTF-8', 'utf8');
const LATIN_1 = builtIn('Latin-1', 'latin1');
const UTF_16LE = builtIn('UTF-16LE', 'utf16le');
const UTF_16BE: Encoding = {
  name: 'UTF-16BE',
  encode: (text) => UTF_16LE.encode(text).swap16(),
  decode: (bytes) => UTF_16LE.decode(Buffer.from(bytes).swap16()),
};

/** Detects a file's encoding and decodes it. Returns undefined for a binary file. */
export async function decodeFile(bytes: Buffer): Promise<Decoded | undefined> {
  const marked = [UTF_8, ...(bytes.length % 2 === 0 ? [UTF_16LE, UTF_16BE] : [])].find((encoding) => {
    const mark = encoding.encode('\uFEFF');
    return mark.equals(bytes.subarray(0, mark.length));
  });
  const bom = marked?.encode('\uFEFF') ?? Buffer.alloc(0);
  const body = bytes.subarray(bom.length);
  const isWide = marked !== undefined && marked !== UTF_8;
  // As in git, a file is binary if it has a NUL near the start.
  if ((isWide ? marked : LATIN_1).decode(body.subarray(0, 8000)).includes('\0')) return undefined;
  const encoding = isWide ? marked : await guessEncoding(body);
  return { text: encoding.decode(body), encoding, bom };
}

/** Decodes command output or a patch, in which UTF-8 lines can be mixed with lines in another encoding. */
export async function decodeMixed(bytes: Buffer): Promise<string> {
  if (isUtf8(bytes)) return bytes.toString();
  const lines = LATIN_1.decode(bytes)
    .split(/(?<=\n)/)
    .map((line) => LATIN_1.encode(line));
  const other = await guessEncoding(Buffer.concat(lines.filter((line) => !isUtf8(line))));
  return lines.map((line) => (isUtf8(line) ? UTF_8 : other).decode(line)).join('');
}

/** Returns the first character of `text` that the encoding cannot represent. */
export function firstUnencodable(encoding: Encoding, text: string): string | undefined {
  const holds = (part: string): boolean => encoding.decode(encoding.encode(part)) === part;
  return holds(text) ? undefined : [...new Set(text)].find((character) => !holds(character));
}

/** Falls back to Latin-1, which round-trips any bytes, so a wrong guess shows odd letters but damages nothing. */
async function guessEncoding(bytes: Buffer): Promise<Encoding> {
  if (isUtf8(bytes)) return UTF_8;
  if (!looksChinese(LATIN_1.decode(bytes.subarray(0, 2 ** 20)))) return LATIN_1;
  const { default: iconv } = await import('iconv-lite');
  const gbk: Encoding = {
    name: 'GBK',
    encode: (text) => iconv.encode(text, 'gbk'),
    decode: (encoded) => iconv.decode(encoded, 'gbk'),
  };
  return gbk.encode(gbk.decode(bytes)).equals(bytes) ? gbk : LATIN_1;
}

/**
 * Tells GBK from Latin-1, much of which is also valid GBK. Accented letters come singly, or in pairs inside a word
 * ("Größe"). Chinese comes in longer runs of high bytes, or stands apart from Latin letters.
 */
function looksChinese(raw: string): boolean {
  let balance = 0;
  for (const { 0: run, index } of raw.matchAll(/[\x80-\xff]+/g)) {
    const isChinese = run.length > 2 || (run.length === 2 && !/[a-z]/i.test(raw[index - 1] ?? ''));
    balance += isChinese ? run.length : -run.length;
  }
  return balance >= 0;
}

function builtIn(name: Encoding['name'], encoding: BufferEncoding): Encoding {
  return { name, encode: (text) => Buffer.from(text, encoding), decode: (bytes) => bytes.toString(encoding) };
}
