import { type Language, languageOf, tokensOf } from '../../../../lib/source-tokens';
import { isDocPath, isTestPath } from '../../../proof/model/split/test-paths';
import { isTestData } from './paths';
import { type Line, linesOf, plainLines } from './source-lines';

export interface LeftoverLine {
  kind: 'stub' | 'todo' | 'debug' | 'fake' | 'conflict';
  line: number;
  written: string;
  /** The same wherever the line moves, and however it is formatted. */
  key: string;
}

const NOTE =
  /(^|\n)[\s/*#!<;-]{0,40}(@?(TODO|FIXME|XXX)(?![\w.-]|\s(list|item|app)s?\b)|@todo\b|(todo|fixme)(\(\w+\))?:|[tT]odo:? (implement|fix|remove|handle)\b)|\s(TODO|FIXME)(\(\w+\))?:/;
const UNFINISHED =
  /\bnot (yet )?implemented( yet)?\W*$|\bnot (yet implemented|implemented yet)|^"((unimplemented|not implemented|implement (me|this))\b|(todo|stub)[:"])/i;
const EXCUSE =
  /\b(in a real (app|application|implementation|system)|(placeholder|stub|dummy) implementation|implementation goes here|implement (this|me) later)\b/i;
const PRINTS =
  /(^|[^\w.])(console\.(log|debug|error|warn|info|dir)|p?print|e?println!|fmt\.Print(ln|f)?|println|System\.(out|err)\.print(ln|f)?)\(/;
const DEBUG_TEXT =
  /^"\W{0,6}(DEBUG|DBG|XXX)\b|^"\W{0,3}(debug|dbg)(:|\]|"$)|^"\W{0,6}(([gG]ot |in |[rR]eached )?[hH]ere ?\d*|(GOT )?HERE ?\d*|asdf|wtf)\W{0,6}"|^">>>+ ?\w|^"\{[\w.]+ ?= ?\}/;
const FAKE_NAME =
  /\b(mock(ed)?|fake|dummy)_?(data|users?|items?|products?|orders?|results?|responses?|records?|rows|posts|customers?|prices?|stats|list)\w*(:[\w<>[\]]+)?:?=(?!=)(vec!)?[[{]/i;
const ON_REQUEST = /\bif\b.{0,80}(debug|verbose|trace)|(def|function|func|fn) \w{0,40}(debug|log|trace)/i;
const SAMPLES = /(^|[/._-])(examples?|demos?|mocks?|fakes?|seeds?|fixtures?|stories|bench(es|marks?)?)[/._-]/i;
const DEBUGGERS: Record<Language, RegExp> = {
  js: /(^|[{;)])debugger($|[;}])/,
  python: /(^|[;:])(breakpoint\(\)|import i?pdb\b|(i?pdb|pudb)\.set_trace\()/,
  go: /\b(spew\.Dump|runtime\.Breakpoint)\(/,
  rust: /\bdbg!\(/,
  java: /\bThread\.dumpStack\(/,
};

/** Most files hold none of these words, and need not be read. */
const HINTS =
  /todo|fixme|xxx|implement|in a real|stub|debug|dbg|here|asdf|wtf|>>>|= ?\}|mock|fake|dummy|lorem|breakpoint|pu?db|dump/i;

/** Every line of a file that looks unfinished. `bases` are the classes that others extend. */
export function leftoverLines(path: string, text: string, bases: Set<string>): LeftoverLine[] {
  if (isTestData(path) || !HINTS.test(text)) return [];
  const written = text.split('\n').map((line) => line.slice(0, 1000));
  const language = languageOf(path);
  const lines = language ? linesOf(tokensOf(text, language), written.length) : plainLines(path, written);
  const isSample = isTestPath(path) || isDocPath(path) || SAMPLES.test(path);
  const hasConflict = written.some((line) => line.startsWith('>>>>>>> '));
  const abstract = abstractLines(lines, written, bases);
  let [isFenced, isInTests] = [false, false];
  return lines.flatMap((line, at) => {
    const source = written[at] ?? '';
    if (source.startsWith('```')) isFenced = !isFenced;
    if (language === 'rust' && /^\S/.test(source))
      isInTests = /^(pub\S* )?mod \w+ \{/.test(source) && /test/.test(source + written[at - 1]);
    if (!HINTS.test(source + line.strings) && !source.startsWith('<')) return [];
    const isConflict = hasConflict && source.startsWith('<<<<<<< ') && !isFenced && (!language || line.code !== '');
    const above = written.slice(Math.max(at - 3, 0), at).join('\n');
    const kind = isConflict
      ? 'conflict'
      : (slipOf(line, language, above) ??
        (isSample || isInTests ? undefined : shamOf(line, abstract[at] ?? false, above)));
    if (!kind) return [];
    const said = kind === 'todo' ? line.comment : line.code + line.strings || source;
    return { kind, line: at + 1, written: source, key: `${kind} ${said.replace(/[\s;,/*#]/g, '')}` };
  });
}

/** The names of the classes that are extended in this text. */
export function basesIn(text: string): string[] {
  return [...text.matchAll(/\bextends (\w+)|^class \w+\((?:\w+\.)?(\w+)/gm)].map((match) => match[1] ?? match[2] ?? '');
}

/** For each line, whether it is in a class or method that is there to be overridden. */
function abstractLines(lines: Line[], written: string[], bases: Set<string>): boolean[] {
  let [isBase, isMarked, isMethod] = [false, false, false];
  return lines.map(({ code }, at) => {
    const name = /^(?:\w+ ){0,3}class (\w+)/.exec(code)?.[1];
    if (name) isBase = bases.has(name) || /ABC|Abstract|abstract|Base(?!Model)|Protocol|Interface|Mixin/.test(code);
    else if (/^\w/.test(written[at] ?? '') && code !== '') isBase = false;
    if (/^@.*(abstract|overload)/.test(code)) isMarked = true;
    else if (/^(async )?def /.test(code)) [isMethod, isMarked] = [isMarked, false];
    return isBase || isMethod;
  });
}

/** What belongs in no file. */
function slipOf(line: Line, language: Language | undefined, above: string): 'todo' | 'debug' | undefined {
  if (NOTE.test(line.comment)) return 'todo';
  if (language && DEBUGGERS[language].test(line.code)) return 'debug';
  if (!PRINTS.test(line.code) || !DEBUG_TEXT.test(line.strings)) return undefined;
  return ON_REQUEST.test(`${above}\n${line.code.replace(PRINTS, '')}`) ? undefined : 'debug';
}

/** What stands in for the real thing, as it may in tests and examples. */
function shamOf(line: Line, isAbstract: boolean, above: string): 'stub' | 'fake' | undefined {
  if (EXCUSE.test(line.comment) || (!isAbstract && isStub(line, above))) return 'stub';
  const isFiller = /lorem ipsum/i.test(line.strings) && !/placeholder/i.test(line.code);
  return isFiller || FAKE_NAME.test(line.code) ? 'fake' : undefined;
}

function isStub({ code, strings }: Line, above: string): boolean {
  if (/\btodo!\(/.test(code)) return true;
  if (/abstract|subclass|overrid(e|den) (this|in|by)/i.test(above + strings)) return false;
  // Under a condition, it refuses a case that the program does not support.
  const last = above.slice(above.lastIndexOf('\n') + 1);
  if (/^\W*(if|else|elif|except|case|default)\b/.test(last) || /=>unimplemented|^(if|case|default)\b/.test(code))
    return false;
  if (/support|cannot|can't|only/i.test(strings)) return false;
  if (/\bunimplemented!\(|raise NotImplementedError|new NotImplemented\w*\(/.test(code)) return true;
  return /\b(throw|raise|panic|errors\.New|Errorf)\b/.test(code) && UNFINISHED.test(strings);
}
