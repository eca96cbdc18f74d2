import { isDocPath, isTestData, isTestPath, languageOf, type Language } from './paths';
import { codeOf } from './statements';
import { tokensOf, type Token } from './tokens';

export interface LeftoverLine {
  kind: 'stub' | 'todo' | 'debug' | 'fake' | 'conflict';
  line: number;
  written: string;
  /** The same wherever the line moves, and however it is formatted. */
  key: string;
}

interface Line {
  code: string;
  strings: string;
  comment: string;
}

const NOTE =
  /(^|\n)[\s/*#!<;-]{0,40}(@?(TODO|FIXME|XXX)(?![\w.-]|\s(list|item|app)s?\b)|@todo\b|(todo|fixme|Todo)(\(\w+\))?:)|\s(TODO|FIXME)(\(\w+\))?:/;
const UNFINISHED =
  /\bnot (yet )?implemented( yet)?\W*$|\bnot (yet implemented|implemented yet)|^"(unimplemented|todo|stub|implement (me|this))\b(?! (not|is|item|list|with|id)\b)/i;
const EXCUSE =
  /\b(in a real (app|application|implementation|system)|(placeholder|stub|dummy) implementation|implementation goes here|implement (this|me) later)\b/i;
const PRINTS =
  /(^|[^\w.])(console\.(log|debug|error|warn|info|dir)|p?print|e?println!|fmt\.Print(ln|f)?|println|System\.(out|err)\.print(ln|f)?)\(/;
const DEBUG_TEXT =
  /^"\W{0,6}(DEBUG|DBG|XXX)\b|^"\W{0,3}(debug|dbg)(:|\]|"$)|^"\W{0,6}((got |in |reached )?here ?\d*|asdf|wtf)\W{0,6}"|^">>>+ ?\w/;
const FAKE_NAME =
  /\b(mock(ed)?|fake|dummy)_?(data|users?|items?|products?|orders?|results?|responses?|records?|rows|posts|customers?|prices?|stats|list)\w*(:[\w<>[\]]+)?:?=(?!=)(vec!)?[[{]/i;
const DEBUGGERS: Record<Language, RegExp> = {
  js: /(^|[{;)])debugger($|[;}])/,
  python: /(^|[;:])(breakpoint\(\)|import i?pdb\b|(i?pdb|pudb)\.set_trace\()/,
  go: /\b(spew\.Dump|runtime\.Breakpoint)\(/,
  rust: /\bdbg!\(/,
  java: /\bThread\.dumpStack\(/,
};

/** Every line of a file that looks unfinished. */
export function leftoverLines(path: string, text: string): LeftoverLine[] {
  if (isTestData(path) || /^.{0,400}(@generated|DO NOT EDIT|auto-?generated)/is.test(text.slice(0, 500))) return [];
  const written = text.split('\n').map((line) => line.slice(0, 1000));
  const language = languageOf(path);
  const lines = language ? linesOf(tokensOf(text, language), written.length) : plainLines(path, written);
  const isSample =
    isTestPath(path) ||
    isDocPath(path) ||
    /(^|[/._-])(examples?|demos?|mocks?|fakes?|seeds?|fixtures?|stories|bench\w*)[/._-]/i.test(path);
  const testsFrom =
    language === 'rust'
      ? lines.findIndex(
          (line, at) => line.code.startsWith('#[cfg(test)]') && /\bmod \w+\{/.test(line.code + lines[at + 1]?.code),
        )
      : -1;
  const hasConflict = written.some((line) => line.startsWith('>>>>>>> '));
  let [isFenced, isAbstract] = [false, false];
  return lines.flatMap((line, at) => {
    const source = written[at] ?? '';
    if (source.startsWith('```')) isFenced = !isFenced;
    if (/^(class|def)\b/.test(source))
      isAbstract = /^class .*(ABC|Abstract|Base|Protocol|Interface|Mixin)/.test(source);
    const isDouble = isSample || (testsFrom >= 0 && at > testsFrom);
    const above = written.slice(Math.max(at - 3, 0), at).join('\n');
    const isConflict =
      hasConflict && source.startsWith('<<<<<<< ') && !(isFenced && isDocPath(path)) && (!language || line.code !== '');
    const kind = isConflict ? 'conflict' : kindOf(line, language, isDouble, isAbstract, above);
    if (!kind) return [];
    const key = `${kind} ${kind === 'todo' ? line.comment : line.code + line.strings || source}`.replace(
      /[\s;,/*#]/g,
      '',
    );
    return { kind, line: at + 1, written: source, key };
  });
}

function kindOf(
  line: Line,
  language: Language | undefined,
  isDouble: boolean,
  isAbstract: boolean,
  above: string,
): LeftoverLine['kind'] | undefined {
  if (NOTE.test(line.comment)) return 'todo';
  if (language && DEBUGGERS[language].test(line.code)) return 'debug';
  const isAskedFor = /\bif\b.*(debug|verbose|trace)|(def|function|func|fn) \w*(debug|log|trace)/i.test(
    `${above}\n${line.code}`,
  );
  if (PRINTS.test(line.code) && DEBUG_TEXT.test(line.strings) && !isAskedFor) return 'debug';
  if (isDouble) return undefined;
  if (EXCUSE.test(line.comment) || (!isAbstract && isStub(line, above))) return 'stub';
  return FAKE_NAME.test(line.code) || (/lorem ipsum/i.test(line.strings) && !/placeholder/i.test(line.code))
    ? 'fake'
    : undefined;
}

function isStub({ code, strings }: Line, above: string): boolean {
  if (/\btodo!\(/.test(code)) return true;
  if (/abstract|subclass|overrid(e|den) (this|in|by)/i.test(above + strings)) return false;
  // Under a condition, it refuses a case that the program does not support.
  const last = above.slice(above.lastIndexOf('\n') + 1);
  if (/^\W*(if|else|elif|except|case|default)\b/.test(last) || /=>unimplemented|^if\b/.test(code)) return false;
  if (/\bunimplemented!\(\)|raise NotImplementedError(\(\))?$|new NotImplemented\w*\(\)/.test(code)) return true;
  return /\b(throw|raise|panic|unimplemented|errors\.New|Errorf)\b/.test(code) && UNFINISHED.test(strings);
}

function linesOf(tokens: Token[], count: number): Line[] {
  const lines = Array.from({ length: count }, () => ({ tokens: [] as Token[], comment: '' }));
  for (const token of tokens) {
    if (token.kind !== 'comment') lines[token.line - 1]?.tokens.push(token);
    else
      for (const [offset, part] of token.text.split('\n').entries()) {
        const line = lines[token.line - 1 + offset];
        if (line && line.comment.length < 1000) line.comment += `\n${part.slice(0, 1000)}`;
      }
  }
  return lines.map(({ tokens: own, comment }) => {
    const strings = own
      .filter((token) => token.kind === 'string')
      .map((token) => token.text)
      .join(' ')
      .slice(0, 1000);
    const code = codeOf(own);
    return { code, comment, strings: /\bLorem ipsum\b/.test(code) ? `${strings} lorem ipsum` : strings };
  });
}

/** In a language that is not read, a comment is known by its opening mark. */
function plainLines(path: string, written: string[]): Line[] {
  const isProse = isDocPath(path) || /\.(txt|json|lock|csv|svg|map|patch|diff|po)$/.test(path);
  const isPage = /\.(html?|vue|svelte|astro|ejs|hbs|erb|php|json)$/.test(path);
  return written.map((line) => ({
    code: '',
    strings: isPage && !line.includes('placeholder') ? line : '',
    comment: (isProse ? /^(<!--.*|TODO:.*)/ : /(?:^|\s)((?:#|\/\/|\/\*|<!--|--).*)/).exec(line)?.[1] ?? '',
  }));
}
