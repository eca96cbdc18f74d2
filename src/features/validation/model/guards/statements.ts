import { closes, CONTINUES, opens, withBraces } from './brackets';
import type { Language } from './paths';
import { type Token, tokensOf } from './tokens';

export interface Statement {
  /** Its own tokens, with `{}` in the place of each block. Decorators and attributes come first. */
  tokens: Token[];
  blocks: Block[];
  /** Its tokens with no content in strings and with spaces only between words, for patterns to match. */
  code: string;
  line: number;
  from: number;
  to: number;
}

export interface Block {
  /** Where its `{}` stands among the statement's tokens. */
  at: number;
  body: Statement[];
}

/** Blocks below this depth are read as plain tokens, which bounds the stack and the work. */
const MAX_DEPTH = 24;
const MAX_CODE = 2000;
const BEFORE_DATA =
  /^([([,:=?<|&]|:=|\|\||&&|\.\.\.|[=!]==?|::|return|default|const|let|var|import|export|of|in|yield)$/;

/** The outline of a source file: enough to tell a change of meaning from one of layout, without a grammar. */
export function statementsOf(source: string, language: Language): Statement[] {
  const written = tokensOf(source, language)
    .filter((token) => token.kind !== 'comment')
    .filter((token, index, all) => token.text !== ';' || all[index + 1]?.text !== 'else');
  const tokens = language === 'python' ? withBraces(written) : written;
  let at = 0;

  const block = (depth: number): Statement[] => {
    const body: Statement[] = [];
    while (at < tokens.length && !(depth > 0 && closes(tokens[at]))) {
      if (closes(tokens[at]) || tokens[at]?.text === ';') at++;
      else body.push(statement(depth, false));
    }
    return body;
  };

  const statement = (depth: number, isExpression: boolean): Statement => {
    const own: Token[] = [];
    const blocks: Block[] = [];
    const start = at;
    let [open, isHeader] = [0, false];
    for (let token = tokens[at]; token; token = tokens[at]) {
      const last = own.at(-1);
      const isOver =
        closes(token) ||
        (isExpression && token.text === ',') ||
        (token.text === ';' && !(isHeader && language === 'go'));
      if (open === 0 && (isOver || (last && endsBetween(last, token, own, language)))) break;
      if (open === 0 && /^(if|for|while|switch|match|fn|impl|mod|trait)$/.test(token.text)) isHeader = true;
      const isArrow = language === 'js' && last?.text === '=>' && token.text !== '{' && !closes(token);
      if (depth < MAX_DEPTH && (isArrow || opensBlock(token, last, language, isHeader && open === 0, open))) {
        if (!isArrow) at++;
        blocks.push({ at: own.length, body: isArrow ? [statement(depth + 1, true)] : block(depth + 1) });
        own.push({ ...token, kind: 'mark', text: '{}' });
        if (!isArrow) at++;
        if (open === 0) isHeader = false;
        continue;
      }
      open += opens(token) ? 1 : closes(token) ? -1 : 0;
      own.push(token);
      at++;
    }
    const first = tokens[start];
    const to = tokens[Math.min(at, tokens.length) - 1]?.to ?? 0;
    return { tokens: own, blocks, code: codeOf(own), line: first?.line ?? 1, from: first?.from ?? 0, to };
  };

  return block(0);
}

export function codeOf(tokens: Token[]): string {
  let code = '';
  for (const token of tokens) {
    if (code.length > MAX_CODE) break;
    const isWord = token.kind === 'word' || token.kind === 'number';
    code += token.kind === 'string' ? '""' : isWord && /[\w$]/.test(code.at(-1) ?? '') ? ` ${token.text}` : token.text;
  }
  return code;
}

function endsBetween(last: Token, next: Token, own: Token[], language: Language): boolean {
  if (CONTINUES.test(next.text)) return false;
  if (last.text === ':' && next.kind === 'word' && /^(case|default)$/.test(own[0]?.text ?? '')) return true;
  if (last.text === '{}' && (next.kind === 'word' || /^[@#]$/.test(next.text))) return true;
  if (next.indent === undefined || (language !== 'js' && language !== 'go'))
    return last.text === ']' && own[1]?.text === '!' && own[0]?.text === '#';
  if (last.kind === 'mark' && !/^([)\]}]|\{\}|\+\+|--)$/.test(last.text)) return false;
  if (next.kind === 'mark') return language === 'go' || (last.text === '{}' && opens(next));
  return last.text !== 'else' && !(own[0]?.text === 'if' && last.text === ')' && own.length < 200 && isCondition(own));
}

function isCondition(own: Token[]): boolean {
  let open = 0;
  return own.slice(1, -1).every((token) => (open += opens(token) ? 1 : closes(token) ? -1 : 0) > 0);
}

function opensBlock(
  token: Token,
  last: Token | undefined,
  language: Language,
  isHeader: boolean,
  open: number,
): boolean {
  if (token.kind !== 'mark' || token.text !== '{') return false;
  if (language === 'python') return token.from === token.to;
  if (!last || last.text === ')' || (language === 'rust' && isHeader)) return true;
  if (last.text === ':' && open === 0) return true;
  if (BEFORE_DATA.test(last.text) || last.text === '{') return false;
  if (language === 'go')
    return (
      (last.to < token.from && last.text !== '{}') ||
      /^(struct|else)$/.test(last.text) ||
      (isHeader && !/^[A-Za-z{]/.test(last.text))
    );
  if (language === 'rust') return !/^[A-Z]/.test(last.text);
  return language !== 'java' || last.text !== ']';
}

/** The comma-separated parts inside the bracket that opens here. */
export function partsAt(tokens: Token[], start: number): Token[][] {
  const parts: Token[][] = [[]];
  for (let [at, open] = [start + 1, 0]; at < tokens.length; at++) {
    const token = tokens[at];
    open += opens(token) ? 1 : closes(token) ? -1 : 0;
    if (!token || open < 0) break;
    if (open === 0 && token.text === ',') parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

/** The places of the tokens that no bracket encloses. */
export function outermost(tokens: Token[]): number[] {
  let open = 0;
  return tokens.flatMap((token, at) => {
    const wasOutside = open === 0;
    open += opens(token) ? 1 : closes(token) ? -1 : 0;
    return wasOutside ? at : [];
  });
}

export function everyStatement(body: Statement[]): Statement[] {
  return body.flatMap((one) => [one, ...one.blocks.flatMap((block) => everyStatement(block.body))]);
}

/** The same for any two spellings that a formatter could turn into each other. */
export function keyOf(tokens: Token[]): string {
  const texts = tokens.flatMap((token, at) => {
    const next = tokens[at + 1];
    if (/^([();]|=>|function|const|let|var)$/.test(token.text) || (token.text === ',' && closes(next))) return [];
    if (token.text === '+' && next?.kind === 'string' && tokens[at - 1]?.kind === 'string') return [];
    return next?.text === ':' && /^"\w+"$/.test(token.text) && /^[{,]$/.test(tokens[at - 1]?.text ?? ',')
      ? token.text.slice(1, -1)
      : token.text;
  });
  return texts.join('\t').replaceAll('"\t"', '');
}
