import { linesOf } from './read-markdown';

/** Matches `![text](address "title")`, whose address may be in angle brackets or hold parentheses, and `<img src>`. */
const IMAGE_LINK =
  /(?<!\\)!\[[^[\]]*\]\((?: *<([^<>]+)>[^()]*|((?:[^()]|\([^()]*\)){1,2000}))\)|<img\s[^<>]*?(?<=\s)src=["']([^"'<>]+)["']/gi;
const TITLE = /\s("[^"]*"|'[^']*')$/;

/** Returns the decoded addresses of the images that a Markdown text embeds, outside code and comments. */
export function imageLinksIn(markdown: string): string[] {
  const prose = linesOf(markdown, () => undefined).filter(({ kind }) => !['code', 'fence', 'comment'].includes(kind));
  const matches = prose.flatMap(({ raw }) => [...raw.replace(/`[^`]*`/g, '').matchAll(IMAGE_LINK)]);
  const addresses = matches.map(
    ([, bracketed, bare = '', source]) => bracketed ?? source ?? bare.trim().replace(TITLE, '').trim(),
  );
  return [...new Set(addresses.filter(Boolean).map(decoded))];
}

/** Returns a line of Markdown without the `![text](address)` images that are outside code. */
export function withoutImageLinks(line: string): string {
  const strip = (text: string): string => text.replace(IMAGE_LINK, (match) => (match.startsWith('!') ? '' : match));
  return line.replace(/`[^`]*`|[^`]+/g, (part) => (part.startsWith('`') ? part : strip(part)));
}

/** True for an address such as `https://…` or `data:…`. One letter before a colon is a Windows drive. */
export function isUrl(address: string): boolean {
  return /^([a-z][a-z\d+.-]+:|[\\/]{2})/i.test(address);
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}
