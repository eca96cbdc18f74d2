export const MAX_FILE_BYTES = 5 * 1024 * 1024;

const COLOUR = new RegExp(`${String.fromCharCode(27)}\\[[\\d;?]*[A-Za-z]`, 'g');

/** The text of a file in any encoding that editors save by default, with LF endings and no byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  return decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r{1,2}\n|\r/g, '\n');
}

/** Without a terminal's escape sequences. */
export function withoutColour(text: string): string {
  return text.replace(COLOUR, '');
}

function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return decodeAs('utf-16le', bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return decodeAs('utf-16be', bytes);
  const utf8 = decodeAs('utf-8', bytes);
  const damage = count(utf8, (code) => code === 0xfffd);
  const utf16 = unmarkedUtf16(bytes, damage > 0);
  if (utf16) return decodeAs(utf16, bytes);
  // Other encodings make valid UTF-8 only by accident, so a few bad bytes among many good ones are damage.
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return utf8;
  if (damage * 5 <= count(utf8, (code) => code > 0x7f) || isValid('utf-8', bytes)) return utf8;
  return decodeAs(isValid('gb18030', bytes) && looksChinese(bytes) ? 'gb18030' : 'windows-1252', bytes);
}

/** In UTF-16 each ASCII character has a zero byte, and its side gives the byte order. */
function unmarkedUtf16(bytes: Uint8Array, isBadUtf8: boolean): string | undefined {
  if (bytes.length % 2 !== 0 || !bytes.includes(0)) return undefined;
  let [little, big] = [0, 0];
  for (let at = 0; at < bytes.length; at += 2) {
    if (bytes[at + 1] === 0) little++;
    if (bytes[at] === 0) big++;
  }
  if (!isBadUtf8 && Math.max(little, big) < bytes.length / 20) return undefined;
  return little >= big ? 'utf-16le' : 'utf-16be';
}

/** Western text is often valid GBK too, but its high bytes stand alone or inside words, and Chinese comes in runs. */
function looksChinese(bytes: Uint8Array): boolean {
  const isLetter = (byte = 0): boolean => /[a-z]/i.test(String.fromCharCode(byte));
  let [balance, run] = [0, 0];
  for (let at = 0; at <= bytes.length; at++) {
    if ((bytes[at] ?? 0) > 0x7f) run++;
    else if (run > 0) {
      const isWestern = run === 1 || (run === 2 && isLetter(bytes[at]) && isLetter(bytes[at - 3]));
      balance += isWestern ? -run : run;
      run = 0;
    }
  }
  return balance > 0;
}

function decodeAs(encoding: string, bytes: Uint8Array): string {
  const decoder = new TextDecoder(encoding);
  // Unless it streams, Node 20 decodes Windows-1252 as Latin-1 and loses curly quotes, dashes and the euro sign.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

function isValid(encoding: string, bytes: Uint8Array): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

function count(text: string, matches: (code: number) => boolean): number {
  let total = 0;
  for (let at = 0; at < text.length; at++) if (matches(text.charCodeAt(at))) total++;
  return total;
}
