import { type AndOr, forEachChild, parse, type ParsedScript, type Pipeline, type SyntaxNode } from 'unbash';

/** A shell word is a sequence of literal text, variables and command substitutions. */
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

/** Subshells and substitutions that are nested deeper than this are not read. */
const MAX_DEPTH = 16;
/** A placeholder variable for an expansion that only the shell could evaluate. */
const OPAQUE = { variable: '?' };

/** Parser state. `isUnderstood` becomes false at a syntax error, or at a construct that a `Script` cannot represent. */
interface ParseState {
  result: { isUnderstood: boolean };
  depth: number;
}

/** Parses a command line into a `Script` with unbash. After a syntax error, returns the part that unbash recovers. */
export function parseScript(text: string): { script: Script; isUnderstood: boolean } {
  // Shells differ on whether a carriage return ends a line. Treating it as a line end finds the most commands.
  const result = { isUnderstood: !text.includes('\r') };
  try {
    return { script: scriptOf(parse(text.replace(/(?<!\\)\r$/gm, '')), { result, depth: 0 }), ...result };
  } catch (error) {
    // unbash overflows the stack on thousands of `f() f() …`. The commands in front of that would still run.
    if (!(error instanceof RangeError) || text.length < 2) throw error;
    return { ...parseScript(text.slice(0, text.length / 2)), isUnderstood: false };
  }
}

function scriptOf(node: SyntaxNode | undefined, { result, depth }: ParseState): Script {
  const isReadable = node !== undefined && depth <= MAX_DEPTH;
  if (!isReadable || (node as ParsedScript).errors?.length) result.isUnderstood = false;
  return isReadable ? statementsOf(node, ';', { result, depth: depth + 1 }) : [];
}

function statementsOf(node: SyntaxNode, then: string, state: ParseState): Script {
  const inner = (): Script => childrenOf(node).flatMap((child) => statementsOf(child, ';', state));
  const command = (words: Word[], more?: Partial<Statement>): Script => [{ words, redirections: [], then, ...more }];
  switch (node.type) {
    case 'Statement':
      return statementsOf(node.command, node.background ? '&' : ';', state);
    case 'AndOr':
    case 'Pipeline':
      return chainOf(node, then, state);
    case 'Command': {
      const written = [...node.prefix.filter(({ type }) => type === 'Assignment'), node.name ?? [], node.args].flat();
      const words = written.map((each) => wordOf(each, state));
      return command(words, { redirections: redirectionsOf(node, state) });
    }
    case 'Subshell':
      return command([], { subshell: scriptOf(node.body, state) });
    case 'Redirected': {
      const redirections = redirectionsOf(node, state);
      if (node.command.type === 'Subshell')
        return command([], { redirections, subshell: scriptOf(node.command.body, state) });
      return [...statementsOf(node.command, ';', state), ...command([], { redirections })];
    }
    case 'For': {
      const values = (node.wordlist ?? []).map((each) => wordOf(each, state));
      const head = { words: [['for'], [node.name.value], ['in'], ...values], redirections: [], then: ';' };
      return [head, ...statementsOf(node.body, ';', state)];
    }
    case 'Word':
      return command([[':'], wordOf(node, state)]);
    case 'TestCommand':
      return command([['[['], substitutionsIn(node, state)]);
    case 'ArithmeticCommand': {
      state.result.isUnderstood = false;
      const substitutions = substitutionsIn(node, state);
      // A shell other than bash runs `((…))` as two subshells.
      return command([substitutions.length > 0 ? substitutions : [{ script: scriptOf(parse(node.body), state) }]]);
    }
    case 'ArithmeticFor':
      state.result.isUnderstood = false;
      return [
        ...command([[':'], ...[node.initialize, node.test, node.update].map((each) => substitutionsIn(each, state))]),
        ...statementsOf(node.body, ';', state),
      ];
    case 'Coproc':
      state.result.isUnderstood = false;
      return command([], { subshell: scriptOf(node.body, state) });
    case 'Function':
    case 'Select':
      state.result.isUnderstood = false;
      return inner();
    default:
      return inner();
  }
}

function chainOf({ commands, operators }: AndOr | Pipeline, then: string, state: ParseState): Script {
  return commands.flatMap((each, at) => statementsOf(each, operators[at]?.replace('|&', '|') ?? then, state));
}

function redirectionsOf(node: Extract<SyntaxNode, { redirects: unknown }>, state: ParseState): Redirection[] {
  return node.redirects.map((each) => {
    // unbash keeps the escapes of a here-document that expands nothing, though the shell removes them.
    if (each.type === 'HereDoc' && !each.body.parts && !each.delimiter?.quoted)
      return { operator: each.operator, target: [each.body.text.replace(/\\(?:\n|([$`\\]))/g, '$1')] };
    const target = each.type === 'HereDoc' ? each.body : each.target;
    return { operator: each.operator, target: target ? wordOf(target, state) : [] };
  });
}

function wordOf(node: SyntaxNode, state: ParseState): Word {
  const inner = (): Word => childrenOf(node).flatMap((child) => wordOf(child, state));
  switch (node.type) {
    case 'Word': {
      const [first = '', ...rest] = node.parts ? inner() : [node.value];
      const isHome = typeof first === 'string' && /^~(\/|$)/.test(node.text);
      return isHome ? [{ variable: 'HOME' }, first.slice(1), ...rest] : [first, ...rest];
    }
    case 'Assignment':
      if (node.index || node.value.type === 'ArrayValue') state.result.isUnderstood = false;
      return [
        `${node.name}${node.append ? '+=' : '='}`,
        ...(misreadText(node) ? substitutionsIn(node, state) : inner()),
      ];
    case 'HereDocBody':
      return node.parts ? inner() : [node.text];
    case 'ArrayValue':
    case 'DoubleQuoted':
    case 'LocaleString':
      return inner();
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [node.value];
    case 'Glob':
      return [node.value, ...inner().filter((part) => typeof part !== 'string')];
    case 'SimpleExpansion':
      return [{ variable: node.text.slice(1) }];
    case 'ParameterExpansion': {
      const { prefix, index, operation, parameter } = node;
      const keepsValue = !prefix && !index && (!operation || /^:?[-?=]$/.test(operation.operator));
      return [keepsValue ? { variable: parameter } : OPAQUE, ...substitutionsIn(node, state)];
    }
    case 'CommandExpansion':
      return substitutionsIn(node, state);
    case 'BraceExpansion':
      // Braces make several words of one, as in `-{print,delete}`. The empty script marks the word as not literal.
      return [node.text, { script: [] }, ...substitutionsIn(node, state)];
    case 'ExtendedGlob':
      // Extended globs are off by default, and `!(…)` is then a negated subshell.
      state.result.isUnderstood = false;
      return [{ script: scriptOf(parse(node.pattern), state) }, OPAQUE];
    default:
      return [...substitutionsIn(node, state), OPAQUE];
  }
}

/** Returns the commands that run when a node is expanded. Iterative, because a long sum is a very deep tree. */
function substitutionsIn(root: SyntaxNode | undefined, state: ParseState): Word {
  const found: Word = [];
  const nodes = root ? [root] : [];
  for (const node of nodes) {
    const misread = misreadText(node);
    if (misread || node.type === 'Unknown') state.result.isUnderstood = false;
    if (misread) found.push({ script: scriptOf(parse(`: ${misread}`), state) });
    else if ('script' in node) found.push({ script: scriptOf(node.script, state) });
    else forEachChild(node, (child) => nodes.push(child));
  }
  return found;
}

/** Text in which bash may run a substitution that unbash misses: `$(('$(a)'))`, `${x/$(a /b)}` and `x=($(a))y`. */
function misreadText(node: SyntaxNode): string | undefined {
  const substitutes = (text: string): boolean => /\$\(|`/.test(text);
  if ((node.type === 'SingleQuoted' || node.type === 'AnsiCQuoted') && substitutes(node.value)) return node.value;
  if (node.type === 'Replace' && substitutes(node.pattern.text)) return `${node.pattern.text}/${node.replacement.text}`;
  if (node.type === 'Assignment' && node.value.type === 'Word' && node.value.text.startsWith('('))
    return node.value.text.slice(1);
  return undefined;
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => children.push(child));
  return children;
}
