export const MAX_FILE_BYTES = 5 * 1024 * 1024;

const COLOUR = new RegExp(`${String.fromCharCode(27)}\\[[\\d;?]*[A-Za-z]`, 'g');

/** Decodes a file in any encoding that editors save by default. The result has LF endings and no byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r{1,2}\n|\r/g, '\n');
}

/** Removes terminal escape sequences. */
export function withoutColour(text: string): string {
  return text.replace(COLOUR, '');
}

function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return decodeAs('utf-16le', bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return decodeAs('utf-16be', bytes);
  const utf8 = decodeAs('utf-8', bytes);
  const damage = count(utf8, (code) => code === 0xfffd);
  const utf16 = unmarkedUtf16(bytes, damage > 0 && !isValid('utf-8', bytes));
  if (utf16) return decodeAs(utf16, bytes);
  // Text with a UTF-8 mark, or with few bad bytes among many good ones, is damaged UTF-8 and not another encoding.
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return utf8;
  if (damage * 5 <= count(utf8, (code) => code > 0x7f) || isValid('utf-8', bytes)) return utf8;
  return decodeAs(isValid('gb18030', bytes) && looksChinese(bytes) ? 'gb18030' : 'windows-1252', bytes);
}

/**
 * Detects UTF-16 without a byte order mark. Each ASCII character has a zero byte, whose position gives the byte order.
 */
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

/**
 * Tells GBK from Western text, which is often valid GBK too. Western high bytes stand alone or inside words, while
 * Chinese ones come in runs.
 */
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
  // Without `stream`, Node 20 decodes Windows-1252 as Latin-1 and loses curly quotes, dashes and the euro sign.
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
