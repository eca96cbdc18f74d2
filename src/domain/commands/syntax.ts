/** A word is a row of literal text, variables and command substitutions. */
export type Word = (string | { variable: string } | { script: Script })[];

export interface Redirection {
  operator: string;
  /** For a here-document, its body. */
  target: Word;
}

export interface Statement {
  words: Word[];
  redirections: Redirection[];
  subshell?: Script;
  /** The operator that follows, such as `&&` or `|`. A new line is `;`. */
  then: string;
}

/** Conditions, loops and braces are flattened: a script is every command that may run, in the order written. */
export type Script = Statement[];

const MAX_DEPTH = 16;
/** The variable that stands for an expansion which only the shell could work out. */
const OPAQUE = { variable: '?' };

const BLANKS = /(?:[ \t\r]|\\\n)+/y;
const COMMENT = /#[^\n]*/y;
const SEPARATOR = /&&|\|\||;;&?|;&|\|&|[;&|\n]/y;
const REDIRECTION = /\d{0,4}(?:<<<|<<-|<<|<>|<&|>&|>>|>\||[<>](?!\())|&>>?/y;
const KEYWORD = /(?:if|then|elif|else|fi|while|until|do|done|case|esac|function|[!{}])(?=[\s;&|()<>]|$)/y;
const PLAIN = /[^ \t\r\n;&|()<>'"`$\\]+/y;
const QUOTED = /[^"`$\\}()]+/y;
const NAME = /[A-Za-z_]\w*|[\d@*#?$!-]/y;

/** Reads a POSIX shell command line, with the forms of bash that models use. It reads what it can of a broken one. */
export function parseScript(text: string): { script: Script; isUnderstood: boolean } {
  const result = { isUnderstood: true };
  return { script: new Parser(text, result, 0).script(), ...result };
}

class Parser {
  private at = 0;
  private documents: { redirection: Redirection; delimiter: string; isQuoted: boolean }[] = [];

  constructor(
    private readonly text: string,
    private readonly result: { isUnderstood: boolean },
    private depth: number,
  ) {}

  script(isInParentheses = false): Script {
    const script: Script = [];
    const cases = { open: 0, wantsPattern: false };
    while (this.at < this.text.length) {
      const statement = this.statement(cases);
      const separator = this.take(SEPARATOR);
      if (separator === '\n') this.readDocuments();
      if (statement.words.length + statement.redirections.length > 0 || statement.subshell) {
        script.push({ ...statement, then: separator?.replace('\n', ';').replace('|&', '|') ?? ';' });
      }
      if (separator?.startsWith(';;')) cases.wantsPattern = cases.open > 0;
      if (separator !== undefined || !this.skip(')')) continue;
      if (isInParentheses) return script;
      this.result.isUnderstood = false;
    }
    if (isInParentheses) this.result.isUnderstood = false;
    return script;
  }

  private statement(cases: { open: number; wantsPattern: boolean }): Statement {
    const statement: Statement = { words: [], redirections: [], then: ';' };
    const { words, redirections } = statement;
    for (;;) {
      this.take(BLANKS);
      this.take(COMMENT);
      const keyword = words.length === 0 ? this.take(KEYWORD) : undefined;
      if (keyword === 'case') {
        words.push([':']);
        Object.assign(cases, { open: cases.open + 1, wantsPattern: true });
      } else if (keyword === 'esac') Object.assign(cases, { open: cases.open - 1, wantsPattern: false });
      else if (keyword === 'function') {
        this.result.isUnderstood = false;
        this.take(/[ \t]*[\w-]*/y);
      }
      if (keyword !== undefined) continue;

      if (cases.wantsPattern) {
        if (words.length === 0) words.push([':']);
        if (this.take(/[(|]/y)) continue;
        if (this.skip(')')) cases.wantsPattern = false;
        if (!cases.wantsPattern) return statement;
      }
      const operator = this.take(REDIRECTION);
      if (operator !== undefined) redirections.push(this.redirection(operator.replace(/^\d+/, '')));
      else if (this.text[this.at] === '(') {
        // After a word, a parenthesis defines a function or an array.
        if (words.length > 0 || statement.subshell) {
          this.result.isUnderstood = false;
          return statement;
        }
        this.at++;
        statement.subshell = this.nested(() => this.script(true));
      } else {
        const word = this.word();
        if (word.length === 0) return statement;
        words.push(word);
      }
    }
  }

  private redirection(operator: string): Redirection {
    this.take(BLANKS);
    const start = this.at;
    const redirection = { operator, target: this.word() };
    if (redirection.target.length === 0) this.result.isUnderstood = false;
    if (operator === '<<' || operator === '<<-') {
      const written = this.text.slice(start, this.at);
      const delimiter = written.replace(/['"\\]/g, '');
      this.documents.push({ redirection, delimiter, isQuoted: delimiter !== written });
    }
    return redirection;
  }

  private readDocuments(): void {
    for (const { redirection, delimiter, isQuoted } of this.documents.splice(0)) {
      let body = '';
      while (this.at < this.text.length) {
        const line = this.take(/[^\n]*\n?/y) ?? '';
        const content = (redirection.operator === '<<-' ? line.replace(/^\t+/, '') : line).replace(/\r?\n$/, '');
        if (content === delimiter) break;
        body += line;
      }
      redirection.target = isQuoted ? [body] : this.nested(() => this.parserOf(body).quoted(undefined));
    }
  }

  /** Empty where no word starts. */
  private word(): Word {
    const word: Word = this.take(/~(?=[/\s;&|)]|$)/y) ? [{ variable: 'HOME' }] : [];
    for (;;) {
      const plain = this.take(PLAIN);
      if (plain !== undefined) {
        word.push(plain);
        // Braces make other words of this one: `-{print,delete}`. Those of `HEAD@{1}` and `{}` do not.
        if (/(?<![@^])\{(?!\})/.test(plain)) word.push({ script: [] });
      } else if (this.skip("'")) word.push(this.until(/[^']*/y, "'"));
      else if (this.skip("$'")) word.push(...this.escaped());
      else if (this.skip('"')) append(word, ['', ...this.quoted('"')]);
      else if (this.skip('\\')) word.push(this.skip('\n') ? '' : (this.take(/./sy) ?? '\\'));
      else if (this.take(/[<>]\(/y)) word.push({ script: this.nested(() => this.script(true)) }, OPAQUE);
      else if (this.text[this.at] === '$' || this.text[this.at] === '`') append(word, this.expansion());
      else return word;
    }
  }

  /** Text in which only expansions and a few escapes are special. */
  private quoted(end: '"' | '}' | ')' | undefined): Word {
    const word: Word = [];
    for (let open = 0; this.at < this.text.length;) {
      const next = this.text.charAt(this.at);
      if (open === 0 && end && this.skip(end)) return word;
      if (end === ')') open += Number(next === '(') - Number(next === ')');
      if (next === '$' || next === '`') append(word, this.expansion());
      else if (this.skip('\\')) word.push(this.skip('\n') ? '' : (this.take(/[$`"\\]/y) ?? '\\'));
      else word.push(this.take(QUOTED) ?? this.text.charAt(this.at++));
    }
    if (end) this.result.isUnderstood = false;
    return word;
  }

  private expansion(): Word {
    if (this.skip('`')) {
      const inner = this.until(/(?:[^`\\]|\\.)*/sy, '`').replace(/\\([$`\\])/g, '$1');
      return [{ script: this.nested(() => this.parserOf(inner).script()) }];
    }
    if (this.skip('$((')) {
      const arithmetic = this.nested(() => this.quoted(')'));
      if (!this.skip(')')) this.result.isUnderstood = false;
      return [OPAQUE, ...arithmetic];
    }
    if (this.skip('$(')) return [{ script: this.nested(() => this.script(true)) }];
    if (this.skip('${')) {
      const variable = this.take(NAME) ?? '?';
      const keepsValue = this.take(/:?[-?=]/y) !== undefined;
      const rest = this.nested(() => this.quoted('}'));
      const scripts = rest.filter((part) => typeof part === 'object' && 'script' in part);
      return [keepsValue || rest.length === 0 ? { variable } : OPAQUE, ...scripts];
    }
    this.at++;
    const variable = this.take(NAME);
    return [variable === undefined ? '$' : { variable }];
  }

  private escaped(): Word {
    const text = this.until(/(?:[^'\\]|\\.)*/sy, "'");
    return text.includes('\\') ? [text.replaceAll('\\n', '\n'), OPAQUE] : [text];
  }

  /** The limit on depth bounds both the stack and the number of times that any text is read. */
  private nested<T>(read: () => T[]): T[] {
    if (this.depth >= MAX_DEPTH) {
      this.result.isUnderstood = false;
      this.at = this.text.length;
      return [];
    }
    this.depth++;
    const inner = read();
    this.depth--;
    return inner;
  }

  private parserOf(text: string): Parser {
    return new Parser(text, this.result, this.depth);
  }

  private until(content: RegExp, end: string): string {
    const text = this.take(content) ?? '';
    if (!this.skip(end)) this.result.isUnderstood = false;
    return text;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private skip(text: string): boolean {
    const isThere = this.text.startsWith(text, this.at);
    if (isThere) this.at += text.length;
    return isThere;
  }
}

/** A spread into `push` would overflow the stack on a very long word. */
function append(word: Word, parts: Word): void {
  for (const part of parts) word.push(part);
}
