import { closes, opens } from './brackets';
import { keyOf, outermost, partsAt, type Statement } from './statements';
import type { Token } from './tokens';
import type { Subject } from './unit';

const LOOPS = /^for\b|\.(each|for|forEach)\b|parametrize|parameterized|@\w+Source\(|#\[(case|test_case)/;

/** Whether the statement runs something once for each row of a table. */
export const isLoop = ({ code, tokens }: Statement): boolean =>
  LOOPS.test(code) || (tokens[0]?.text === '[' && tokens.some((token) => token.text === 'forEach'));

/** The names that a loop goes over. */
export function tablesOf({ tokens }: Statement): string[] {
  return tokens.flatMap((token, at) => {
    const before = tokens.slice(Math.max(at - 4, 0), at).map((one) => (one.kind === 'string' ? '""' : one.text));
    const [next, member = ''] = [tokens[at + 1]?.text, tokens[at + 2]?.text];
    const isGiven = /(^| )((of|in|range|:)( &)?|(each|for|entries|enumerate|expand) \(|parametrize \( "" ,)$/.test(
      before.join(' '),
    );
    const isTable = next === '.' ? /^(forEach|iter|into_iter|items|length|len)$/.test(member) : isGiven && next !== '(';
    return token.kind === 'word' && isTable ? token.text : [];
  });
}

/** The rows of the outermost lists among these tokens. */
export function rowsIn(tokens: Token[]): Token[][] {
  const rows: Token[][][] = [];
  const ends = endsOf(tokens);
  for (let at = 0; at < tokens.length; at++) {
    const [last, token] = [tokens[at - 1], tokens[at]];
    if (last?.text === 'each' && token?.kind === 'string')
      rows.push((token.text.slice(1, -1).replace(/[ \t]/g, '').match(/.+/g) ?? []).map((text) => [{ ...token, text }]));
    const isCase = /^(case|test_case)$/.test(last?.text ?? '');
    const isAccess = last?.text === '#' || (last?.kind === 'word' && !/^(in|of|return)$/.test(last.text));
    const isCall = !isCase && !/^(=|in|of|asList)$/.test(last?.text ?? '=');
    const end = ends.get(at);
    if (end === undefined || (token?.text === '[' && isAccess) || (token?.text === '(' && isCall)) continue;
    const parts = /^(const|let|var|for)$/.test(last?.text ?? '') ? [] : partsAt(tokens, at);
    rows.push(isCase ? [parts.flat()] : parts.filter((part) => part.some(isLiteral) || part.length > 1));
    at = end;
  }
  return rows.flat();
}

/** Where each bracket closes. A comprehension is left out, since its rows are in a list inside it. */
function endsOf(tokens: Token[]): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const [at, token] of tokens.entries()) {
    if (opens(token)) open.push(at);
    else if (closes(token)) ends.set(open.pop() ?? -1, at);
    else if (token.text === 'for' && open.length > 0) open[open.length - 1] = -1;
  }
  return ends;
}

export function isLiteral(token: Token): boolean {
  return token.kind === 'string' || token.kind === 'number' || /^(true|false|True|False)$/.test(token.text);
}

export function isList(value: Token[]): boolean {
  return (
    /^&?([[({]|vec|map|new|List|Arrays|Stream)/.test(keyOf(value.slice(0, 2)).replace('\t', '')) ||
    value[0]?.text === '('
  );
}

/** The name that a statement gives a value, and that value. */
export function assignmentIn({ tokens, code }: Statement): { name: string; value: Token[] } | undefined {
  if (/^(if|for|while|with|import|type|use)\b|^[@#]|=require\(/.test(code)) return undefined;
  const outside = outermost(tokens);
  const at = outside.find((place) => /^:?=$/.test(tokens[place]?.text ?? ''));
  if (at === undefined) return undefined;
  const end = outside.find((place) => place < at && /^[:,]$/.test(tokens[place]?.text ?? '')) ?? at;
  const left = tokens.slice(0, end).filter((token) => token.kind === 'word');
  const name = (left[0]?.text === 'var' ? left[1] : left.at(-1))?.text;
  return name && name !== '_' ? { name, value: tokens.slice(at + 1) } : undefined;
}

export function subjectOf(value: Token[], line: number): Subject {
  return {
    key: keyOf(value),
    shape: keyOf(value.map((token) => (isLiteral(token) ? { ...token, text: '?' } : token))),
    isComputed: value.some(
      (token) => token.kind === 'word' && !isLiteral(token) && !/^(want|expect)/i.test(token.text),
    ),
    line,
  };
}
