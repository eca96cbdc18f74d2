import { codeSpan, leadingCode } from '../../../../lib/read-markdown';

export const EXCEPTION =
  /\b(except(ions?)?|excluding|but|other than|apart from|besides|unless)\b|除了|除外|[以之例]外|不含|不包[含括]|但/i;

const MAX_LINE_LENGTH = 20_000;
const NOTHING = /^[(（]?(none|nothing|n\/a|null|\[\]|[-—–]|无|暂无|没有)?[)）]?[.。]?$/i;
const NOT_A_NAME = /^(all|any|anything|everything|others?|rest|tbd|todo|yes|no|true|false|etc|none|n\/a|and\/or)$/i;
const SEPARATOR = /^(?:\s*[,;，；、]\s*(?:(?:and|or)\s+)?|\s+(?:and|or|&|\+)\s+|\s*(?:以及|[和及与或])\s*)/i;
const WORD = /^(?:\{[^\s{}]*\}|(?<![/`])[和及与或]|[^\s,;，；、（。：`"“”和及与或])+/;
const KIND_OF_PATH =
  /^(?:\s+(?:folder|directory|dir|file)s?\b|\s*(?:目录|文件夹|文件)?[下中内]的?(?:所有|全部)?(?:文件|内容|代码)|\s*(?:目录|文件夹|文件))/i;

/**
 * Parses the paths on one scope line. Returns undefined if any part is neither a path nor a harmless remark: accepting
 * half a line could drop the part that its author cared about.
 */
export function pathsIn(line: string, isOneEntry = false): string[] | undefined {
  let rest = line.trim();
  if (NOTHING.test(rest)) return [];
  if (rest.length > MAX_LINE_LENGTH) return undefined;
  if (
    isOneEntry &&
    /^[\w.-]+\/[\w./ -]*\w [\w -]+[./][\w./*-]*$/.test(rest.slice(0, 300)) &&
    !/ (and|or) /.test(rest) &&
    !EXCEPTION.test(rest)
  )
    return [rest];
  if (/^\[(["']|[^\]]*[,/]).*\]$/.test(rest.slice(0, 2000))) rest = rest.slice(1, -1).trim();
  const paths: string[] = [];
  while (rest !== '') {
    const next = leadingPath(rest);
    if (!next || !isInRepository(next.path)) return undefined;
    // In "Note: ask first", "Note" is a label and not a file name.
    if (!isClearPath(next) && /^[:：]/.test(next.rest)) return undefined;
    paths.push(next.path);
    rest = afterRemark(next.rest.replace(KIND_OF_PATH, ''));
    const separator = SEPARATOR.exec(rest)?.[0];
    if (separator) rest = rest.slice(separator.length);
    else if (/^\s/.test(rest) && next.isClosed && isClearPath(leadingPath(rest.trim()))) rest = rest.trim();
    else if (rest !== '') return undefined;
  }
  return paths;
}

/** True if the line lists paths, and at least one of them cannot be mistaken for an ordinary word. */
export function isClearlyPaths(line: string): boolean {
  const paths = pathsIn(line) ?? [];
  return paths.some((path) => /\/$|\*|\.[a-z]\w*$|^[a-z.][^\s]*[/\\]/.test(path));
}

/** Formats a path for a front matter list, adding backticks if it would not otherwise be parsed back unchanged. */
export function writePath(path: string): string {
  const read = pathsIn(path, true);
  return read?.length === 1 && read[0] === path ? path : codeSpan(path);
}

interface LeadingPath {
  path: string;
  rest: string;
  /** True if the path clearly ends here, so that a following space is not part of its name. */
  isClosed: boolean;
}

function leadingPath(text: string): LeadingPath | undefined {
  const bold = /^\*\*(`[^`]+`|[\w.][^\s*]*)\*\*(?=$|[\s,;:，；、：（])/.exec(text);
  if (bold) return leadingPath(`${bold[1]}${text.slice(bold[0].length)}`);
  const link = /^\[[^\]]{1,200}\]\(([^\s()#]{1,500})\)(?=$|[\s,;，；、])/.exec(text);
  if (link?.[1]) return { path: link[1], rest: text.slice(link[0].length), isClosed: true };
  const span = leadingCode(text);
  if (span) return { path: span.code, rest: span.rest, isClosed: true };
  const quoted = /^["'“‘]([^"'”’]+)["'”’]/.exec(text);
  if (quoted?.[1] && (isName(quoted[1]) || /^\S*\/|^\S+ \S+\/$/.test(quoted[1]))) {
    return { path: quoted[1], rest: text.slice(quoted[0].length), isClosed: true };
  }
  const word = WORD.exec(text)?.[0] ?? '';
  const path = word.replace(/(?<=[^.])[.:]$/, '').replace(/(?<=[\w/*])(?:目录|文件夹|文件|下的).*$/, '');
  return isName(path) ? { path, rest: text.slice(path.length), isClosed: /[/\\*]$|\.\w+$/.test(path) } : undefined;
}

function isClearPath(next: LeadingPath | undefined): boolean {
  return next !== undefined && (next.isClosed || /[/\\]/.test(next.path));
}

function isName(word: string): boolean {
  if (word.length > 500 || !/^[\p{L}\p{N}_.*?/\\[\]{}(),@+$~#=-]+$/u.test(word) || NOT_A_NAME.test(word)) return false;
  if (/^[-#(]|^\.\.\.$/.test(word) || word.split('(').length !== word.split(')').length) return false;
  if (!/\p{Script=Han}/u.test(word)) return true;
  // Chinese has no spaces, so a whole phrase arrives here as one word.
  const mixesScripts = /\p{Script=Han}[a-z]|[a-z]\p{Script=Han}/iu.test(word.split('/')[0] ?? '');
  return /[/*]$|\.[a-z]\w*$/i.test(word) && !mixesScripts && !EXCEPTION.test(word);
}

function isInRepository(path: string): boolean {
  return path !== '' && !/^(!|~[/\\]|[a-z]:[/\\]|\w+:\/\/)|(^|[/\\])\.\.([/\\]|$)/i.test(path);
}

/** Skips a remark in parentheses, or one that takes the rest of the line, unless it changes what the path means. */
function afterRemark(text: string): string {
  const remark = /^(?:\s+\(([^()]*)\)|\s*（([^（）]*)）)/.exec(text);
  if (remark) return isHarmless(remark[1] ?? remark[2] ?? '') ? afterSentence(text.slice(remark[0].length)) : text;
  return afterSentence(text);
}

function afterSentence(text: string): string {
  const mark = /^(?:\s+(?:--?|#|\/\/)\s|\s*[—–]+|[:.](?:\s|$)|[：。])/.exec(text)?.[0];
  if (!mark) return text;
  const remark = text.slice(mark.length).trim();
  const namesMorePaths = /^[.:。：]/.test(mark) ? /[/`]/.test(remark) : /^\S*[/`]/.test(remark);
  return isHarmless(remark) && !namesMorePaths ? '' : text;
}

function isHarmless(remark: string): boolean {
  return !EXCEPTION.test(remark) && !(/^(and|also|plus|以及|还有|和)/i.test(remark) && /[/`.]/.test(remark));
}
