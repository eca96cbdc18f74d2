export type Language = 'js' | 'python' | 'go' | 'rust' | 'java';

const LANGUAGES: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, 'js'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.java$/, 'java'],
];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([ending]) => ending.test(path))?.[1];
}

export interface Token {
  kind: 'word' | 'number' | 'string' | 'mark' | 'comment';
  /** A string is given in double quotes, however it was written. */
  text: string;
  line: number;
  from: number;
  to: number;
  /** How far it is indented, if it is the first of its line. */
  indent?: number;
}

const WORD = /[\p{L}_$][\p{L}\p{N}_$]{0,999}/uy;
const NUMBER = /\d\w{0,999}(\.\d\w{0,999})?/y;
const MARK = /=>|->|::|:=|\.\.\.|[=!]==?|[<>+*/|&-]=|&&|\|\||\?\.|\+\+|--|[^]/y;
const REGEX = /\/(?![*>])(\\.|\[(\\.|[^\]\\\n]){0,100}\]|[^/\\[\n]){1,300}\/[a-z]{0,8}/y;
const OPENERS: Record<Language, RegExp> = {
  js: /()(['"`])/y,
  python: /([rbuft]{0,2})("""|'''|['"])/iy,
  go: /()(['"`])/y,
  rust: /([bc]?r#{0,9}|[bc]?)("|'(?=\\|[^']{1,2}'(?!\w)))/y,
  java: /()("""|['"])/y,
};

/** Reads any text, however broken, in one pass. */
export function tokensOf(source: string, language: Language): Token[] {
  const tokens: Token[] = [];
  let [at, line, lineStart, lastLine] = [0, 1, 0, 0];
  let last: Token | undefined;
  while (at < source.length) {
    if (source.charCodeAt(at) <= 32 || (language === 'python' && source.startsWith('\\\n', at))) {
      if (source[at] === '\\') [at, line, lastLine] = [at + 1, line + 1, line + 1];
      else if (source[at] === '\n') [line, lineStart] = [line + 1, at + 1];
      at++;
      continue;
    }
    const [kind, to, text = source.slice(at, to)] = read(source, at, language, last);
    const token: Token = { kind, text, line, from: at, to, indent: line > lastLine ? at - lineStart : undefined };
    tokens.push(token);
    for (; at < to; at++) if (source[at] === '\n') [line, lineStart] = [line + 1, at + 1];
    if (kind !== 'comment') [last, lastLine] = [token, line];
  }
  return tokens;
}

function read(source: string, at: number, language: Language, last?: Token): [Token['kind'], number, string?] {
  const match = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    return pattern.exec(source);
  };
  const upTo = (end: string): number => (source.indexOf(end, at + 1) + 1 || source.length + 1) - 1;
  if (source.startsWith(language === 'python' ? '#' : '//', at) || (at === 0 && source.startsWith('#!/')))
    return ['comment', upTo('\n')];
  if (language !== 'python' && source.startsWith('/*', at)) return ['comment', Math.min(upTo('*/') + 2, source.length)];
  const [, prefix = '', quote] = match(OPENERS[language]) ?? [];
  if (quote) return readString(source, at, prefix, quote, language);
  const word = match(WORD)?.[0];
  if (word) return ['word', at + word.length];
  const number = match(NUMBER)?.[0];
  if (number) return ['number', at + number.length, number.toLowerCase().replace(/_|\.0+$/g, '')];
  const mayBeRegex =
    language === 'js' && source[at] === '/' && /^([(,=:[!?{;]|=>|&&|\|\||return)$/.test(last?.text ?? ';');
  const regex = mayBeRegex ? match(REGEX)?.[0] : undefined;
  return regex ? ['string', at + regex.length] : ['mark', at + (match(MARK)?.[0].length ?? 1)];
}

function readString(
  source: string,
  at: number,
  prefix: string,
  quote: string,
  language: Language,
): ['string', number, string] {
  const isRaw = (language === 'go' && quote === '`') || (language === 'rust' && prefix.includes('r'));
  const isLong = quote === '`' || quote.length === 3 || language === 'rust';
  const end = quote + prefix.replace(/[^#]/g, '');
  const start = at + prefix.length + quote.length;
  let [to, depth] = [start, 0];
  for (; to < source.length && (depth > 0 || !source.startsWith(end, to)); to++) {
    if (source[to] === '\n' && !isLong) return ['string', to, `"${source.slice(start, to)}"`];
    if (source[to] === '\\' && !isRaw) to++;
    else if (language !== 'js' || quote !== '`') continue;
    else if (source[to] === '{' && (depth > 0 || source[to - 1] === '$')) depth++;
    else if (source[to] === '}' && depth > 0) depth--;
  }
  const text = source
    .slice(start, to)
    .replace(/\\(['"`\\])|\\(x[\dA-F]{2}|u[\dA-F]{4})/gi, (all, plain?: string) => plain ?? all.toLowerCase());
  // A formatter also rewrites the code inside a template.
  const isTemplate = language === 'js' ? quote === '`' : /f/i.test(prefix);
  const inside = language === 'js' ? /\$\{[^{}]{0,200}\}/g : /\{[^{}]{0,200}\}/g;
  const settled = isTemplate ? text.replace(inside, (code) => code.replace(/\s/g, '').replaceAll("'", '"')) : text;
  return ['string', Math.min(to + end.length, source.length), `"${settled}"`];
}
