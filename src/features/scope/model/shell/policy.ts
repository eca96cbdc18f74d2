import { isReadOnlyGit, readGit } from './git-command';
import { GIT_DATA_REFUSAL, gitHarmOf, type Harm, harmOf, namesGitHarm } from './harm';
import { isGitData, pathOf, UNNAMED_ROOT } from './paths';
import { type Allows, allowsOf, nameOf, prefixOf } from './prefixes';
import { isReadOnly } from './read-only';
import { ShellState } from './shell-state';
import { parseScript, type Redirection, type Script, type Statement, type Word } from './syntax';
import { ASSIGNMENT, FOUND_PROCESSES, isKnown, programOf, setOf, UNKNOWN } from './words';
import { unwrap, type Wrapped } from './wrappers';

export type Judgement =
  { kind: 'safe' } | { kind: 'unlisted'; prefixes: string[] } | { kind: 'destructive'; why: string };

/**
 * Classifies a command line as safe, unlisted (it needs the owner's approval) or destructive. This guards against
 * mistakes only: it reads the text, and cannot see what a script or program does. Pass the repository's absolute path
 * as `root`, or a command that spells out that path is not recognised as touching the repository.
 */
export function judgeCommand(command: string, allowed: string[], root: string = UNNAMED_ROOT): Judgement {
  if (allowed.some((entry) => entry.trim() === command.trim())) return { kind: 'safe' };
  const judge = new Judge(allowsOf(allowed), new ShellState(pathOf('', root)), command.length);
  judge.text(command, { input: UNKNOWN, depth: 0, isCovered: false, isExact: true });
  return judge.judgement();
}

interface Context {
  /** The command's standard input, as far as the line shows it. */
  input: string;
  depth: number;
  /** True if an enclosing command is already allowed or already needs approval, so only destructive commands matter. */
  isCovered: boolean;
  /** True if the arguments are literal, so that no shell expansion can change them. */
  isExact: boolean;
}

const MAX_DEPTH = 40;
const DECLARATIONS = setOf('export local declare readonly typeset');
const NO_FILE = /^\/dev\/(null|stdout|stderr)$/;
/** Variables that change which program runs, or what it loads. */
const SENSITIVE_VARIABLES =
  /^(PATH|IFS|ENV|HOME|SHELL\w*|BASH\w*|PS4|LD_\w+|DYLD_\w+|GIT_\w+|NODE_OPTIONS|PAGER|EDITOR)$|CONFIG/i;

/**
 * Walks one command line and collects the reasons why it is not safe. The methods that visit a part of the line return
 * what that part would print, or `UNKNOWN`, so that pipes and substitutions can be followed.
 */
class Judge {
  private why?: string;
  private readonly prefixes = new Set<string>();
  private needsWholeLine = false;
  /** How many more characters may be analysed. `eval` and variables could otherwise expand a line without limit. */
  private budget: number;

  constructor(
    private readonly allows: Allows,
    private readonly shell: ShellState,
    length: number,
  ) {
    this.budget = 10_000 + 20 * length;
  }

  judgement(): Judgement {
    if (this.why !== undefined) return { kind: 'destructive', why: this.why };
    if (this.needsWholeLine) return { kind: 'unlisted', prefixes: [] };
    return this.prefixes.size > 0 ? { kind: 'unlisted', prefixes: [...this.prefixes] } : { kind: 'safe' };
  }

  text(text: string, context: Context): string {
    const { script, isUnderstood } = parseScript(text);
    if (!isUnderstood || !context.isExact) this.requireApproval(undefined, context);
    return this.script(script, context);
  }

  private script(script: Script, context: Context): string {
    const printed: string[] = [];
    let { input } = context;
    for (const [index, statement] of script.entries()) {
      const { then } = statement;
      const run = (): string => this.statement(statement, { ...context, input, depth: context.depth + 1 });
      const isSubshell = then === '|' || then === '&' || script[index - 1]?.then === '|';
      const output = isSubshell ? this.shell.inSubshell(run) : run();
      if (then !== '|' && output !== '') printed.push(output);
      input = then === '|' ? output : UNKNOWN;
      this.shell.crossOperator(then, script[index + 1]?.words[0]?.[0] === 'exit');
    }
    return printed.includes(FOUND_PROCESSES) ? FOUND_PROCESSES : printed.length === 1 ? (printed[0] ?? '') : UNKNOWN;
  }

  private statement({ words, redirections, subshell }: Statement, context: Context): string {
    const input = redirections.map((each) => this.redirection(each, context)).findLast(Boolean) ?? context.input;
    if (subshell) this.shell.inSubshell(() => this.script(subshell, { ...context, input }));
    const expanded = words.map((word) => this.expand(word, context));
    const start = expanded.findIndex((word) => !ASSIGNMENT.test(word));
    const [program = [], ...args] = start < 0 ? [] : words.slice(start);
    const isLiteral = (word: Word): boolean => word.every((part) => typeof part === 'string');
    if (isLiteral(program)) return this.command(expanded, { ...context, input, isExact: args.every(isLiteral) });

    // The program name comes from an expansion. Its guessed value can get the command refused, but never allowed.
    this.requireApproval(undefined, context);
    const split = expanded.flatMap((word, index) => (index === start ? word.trim().split(/\s+/) : word));
    return this.command(split, { ...context, input, isExact: false });
  }

  /** Checks a redirection, and returns the standard input that it provides, if any. */
  private redirection({ operator, target }: Redirection, context: Context): string | undefined {
    const text = this.expand(target, context);
    if (operator.startsWith('<<')) return text;
    if (operator.endsWith('&') && /^(\d+|-)$/.test(text)) return undefined;
    if (!operator.includes('>')) {
      if (/^\/dev\/(tcp|udp)\//.test(text)) this.requireApproval(undefined, context);
      return text.includes(FOUND_PROCESSES) ? FOUND_PROCESSES : UNKNOWN;
    }
    if (isGitData(this.shell, text)) this.why ??= GIT_DATA_REFUSAL;
    if (!NO_FILE.test(text) || target.some((part) => typeof part !== 'string'))
      this.requireApproval(undefined, context);
    return undefined;
  }

  private expand(word: Word, context: Context): string {
    const parts = word.map((part) => {
      if (typeof part === 'string') return part;
      if ('variable' in part) return this.shell.valueOf(part.variable);
      return this.shell.inSubshell(() => this.script(part.script, { ...context, input: UNKNOWN }));
    });
    return parts.join('');
  }

  private command(all: string[], outer: Context): string {
    this.budget -= all.reduce((sum, word) => sum + word.length + 1, outer.input.length);
    if (this.budget < 0 || outer.depth > MAX_DEPTH) {
      this.needsWholeLine = true;
      return UNKNOWN;
    }
    const start = all.findIndex((word) => !ASSIGNMENT.test(word));
    const words = start < 0 ? [] : all.slice(start);
    const context = { ...outer, isCovered: outer.isCovered || this.allows(all) || this.allows(words) };
    for (const assignment of start < 0 ? all : all.slice(0, start)) {
      this.assign(assignment, { ...outer, isCovered: outer.isCovered || this.allows(all) });
    }
    if (words.length === 0 || this.setsVariables(words, context)) return '';

    const wrapped = unwrap(words, context.input);
    if (wrapped) return this.wrapper(words, wrapped, context);
    if (programOf(words) === 'git') this.git(words, context);
    else {
      this.refuse(harmOf(words, this.shell), words);
      if (!isReadOnly([nameOf(words), ...words.slice(1)], context.isExact))
        this.requireApproval(prefixOf(words), context);
    }
    return this.shell.simulate(words, context.input);
  }

  private setsVariables([program = '', ...args]: string[], context: Context): boolean {
    const operands = args.filter((arg) => !arg.startsWith('-'));
    if (program === 'read') for (const name of operands) this.assign(`${name}=${context.input}`, context);
    else if (program === 'for') this.assign(`${args[0]}=${args.length === 3 ? args[2] : anyOf(args)}`, context);
    else if (!DECLARATIONS.has(program) || operands.length === 0) return false;
    else for (const word of operands) if (!/^\w+$/.test(word)) this.assign(word, context);
    return true;
  }

  private assign(assignment: string, context: Context): void {
    const name = ASSIGNMENT.exec(assignment)?.[1];
    const isPlainPager = /^(GIT_)?PAGER=(cat)?$/.test(assignment);
    if (name === undefined || (SENSITIVE_VARIABLES.test(name) && !isPlainPager))
      this.requireApproval(undefined, context);
    if (name !== undefined) this.shell.assign(assignment);
  }

  private wrapper(words: string[], wrapped: Wrapped, outer: Context): string {
    const program = programOf(words);
    const isTransparent = wrapped.isTransparent && nameOf(words) === program && (outer.isExact || program !== 'find');
    if (!isTransparent) this.requireApproval(prefixOf(words), outer);
    const context = {
      input: wrapped.script === undefined ? outer.input : UNKNOWN,
      depth: outer.depth + 1,
      isCovered: outer.isCovered || !isTransparent,
      isExact: outer.isExact && !wrapped.addsArguments,
    };
    const run = (): string => {
      const outputs = wrapped.commands.map((command) => this.command(command, context));
      return wrapped.script === undefined ? (outputs[0] ?? UNKNOWN) : this.text(wrapped.script, context);
    };
    return /^(eval|command|builtin)$/.test(program) ? run() : this.shell.inSubshell(run, wrapped.folder);
  }

  private git(words: string[], context: Context): void {
    const command = readGit(words, this.shell, this.shell.variables);
    const bare = ['git', command.verb, ...command.args];
    this.refuse(gitHarmOf(command), bare, words);
    const isGit = nameOf(words) === 'git' && !command.hasRiskyOptions;
    if (isGit && (this.allows(bare) || (context.isExact && isReadOnlyGit(command)))) return;
    // Do not offer a prefix such as `git commit` for a temporary repository: it would apply to the owner's too.
    const isNarrow = isGit && !namesGitHarm(command.verb);
    this.requireApproval(isKnown(command.verb) ? prefixOf(isNarrow ? bare : words.slice(0, 1)) : undefined, context);
  }

  private refuse(harm: Harm | undefined, words: string[], written = words): void {
    if (!harm || this.allows([programOf(words), ...words.slice(1)], harm.words)) return;
    if (!this.allows(written, harm.words + written.length - words.length)) this.why ??= harm.why;
  }

  /** Records that the command needs approval. With no `prefix`, the owner can allow only the exact whole line. */
  private requireApproval(prefix: string | undefined, { isCovered }: Context): void {
    if (isCovered) return;
    // Never offer a destructive prefix: `pkill -P 123` is harmless, but allowing `pkill` also allows `pkill node`.
    if (prefix === undefined || harmOf(prefix.split(' '), this.shell)) this.needsWholeLine = true;
    else this.prefixes.add(prefix);
  }
}

function anyOf(words: string[]): string {
  return words.some((word) => word.includes(FOUND_PROCESSES)) ? FOUND_PROCESSES : UNKNOWN;
}
