import { afterOptions, isOption, programOf, setOf, UNKNOWN } from './words';

/** The commands or script that a wrapper such as `timeout`, `sh` or `find` runs. */
export interface Wrapped {
  commands: string[][];
  script?: string;
  /** The working directory of the wrapped commands, if the wrapper changes it. */
  folder?: string;
  /** True if the wrapper has no effect of its own, so that it is as safe as what it runs. */
  isTransparent: boolean;
  /** True if the wrapper passes arguments that the line does not show, as `xargs` does. */
  addsArguments?: boolean;
}

/**
 * Programs that run another command. `valued` lists the options that take a value, and `operands` is the number of
 * arguments before the command.
 */
const LAUNCHERS = new Map<string, { isTransparent: boolean; valued?: string; operands?: number }>([
  ['builtin', { isTransparent: true }],
  ['command', { isTransparent: true }],
  ['exec', { isTransparent: true, valued: '-a' }],
  ['nohup', { isTransparent: true }],
  ['nice', { isTransparent: true, valued: '-n --adjustment' }],
  ['stdbuf', { isTransparent: true, valued: '-i -o -e' }],
  ['time', { isTransparent: true, valued: '-f -o --format --output' }],
  ['timeout', { isTransparent: true, valued: '-s -k --signal --kill-after', operands: 1 }],
  ['env', { isTransparent: true, valued: '-u -C --unset --chdir' }],
  ['sudo', { isTransparent: false, valued: '-u -g -h -p -C -D -R -T -U --user --group --chdir' }],
  ['doas', { isTransparent: false, valued: '-u -C' }],
  ['setsid', { isTransparent: false }],
  ['ionice', { isTransparent: false, valued: '-c -n' }],
  ['flock', { isTransparent: false, valued: '-w -E', operands: 1 }],
  ['busybox', { isTransparent: false }],
  ['npx', { isTransparent: false, valued: '-p --package' }],
  ['bunx', { isTransparent: false }],
]);

const SHELLS = setOf('sh bash dash zsh ksh ash');
const XARGS_VALUED = '-I -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file'.split(' ');
const FIND_ACTIONS = setOf('-exec -execdir -ok -okdir');
const FIND_TESTS = /^-(i?name|i?path|i?regex|i?wholename|i?lname|[acm](time|min)|newer\w*|size|empty|user|perm|xtype)$/;
const LONGEST_ITEM = 400;

/** Returns what a wrapper runs, or undefined for any other command. `input` is its standard input, as far as known. */
export function unwrap(words: string[], input: string): Wrapped | undefined {
  const program = programOf(words);
  if (SHELLS.has(program)) return shell(words, input);
  if (program === 'eval') return { commands: [], script: words.slice(1).join(' '), isTransparent: true };
  if (program === 'trap') return { commands: [], script: words[afterOptions(words, 1)] ?? '', isTransparent: true };
  if (program === 'watch')
    return { commands: [], script: words.slice(afterOptions(words, 1, ['-n'])).join(' '), isTransparent: false };
  if (program === 'xargs') return xargs(words, input.length > LONGEST_ITEM ? UNKNOWN : input);
  if (program === 'find') return find(words);
  if (program === 'git') return eachSubmodule(words);
  return launcher(program, words);
}

function launcher(program: string, words: string[]): Wrapped | undefined {
  const known = LAUNCHERS.get(program);
  if (!known) return undefined;
  const start = afterOptions(words, 1, known.valued?.split(' '));
  const options = words.slice(1, start);
  const command = words.slice(start + (known.operands ?? 0));
  const has = (letters: string, ...names: string[]): boolean => options.some((word) => isOption(word, letters, names));
  if (program === 'env' && has('S', 'split-string'))
    return { commands: [], script: command.join(' '), isTransparent: false };
  if (command.length === 0 || (program === 'command' && has('vV'))) return undefined;
  const changesFolder = (program === 'env' && has('C', 'chdir')) || (program === 'sudo' && has('D', 'chdir'));
  const isTransparent = known.isTransparent && !(program === 'time' && has('o', 'output'));
  return { commands: [command], isTransparent, folder: changesFolder ? UNKNOWN : undefined };
}

function shell(words: string[], input: string): Wrapped | undefined {
  const valued = words.filter((word) => /^-[a-z]{0,5}o$|^(-O|--rcfile|--init-file)$/.test(word)).slice(0, 8);
  const start = afterOptions(words, 1, valued);
  const options = words.slice(1, start);
  const isTransparent = options.every((word) => /^(-[celuxo]+|pipefail|--)$/.test(word));
  if (options.some((word) => isOption(word, 'c'))) return { commands: [], script: words[start] ?? '', isTransparent };
  const readsInput = start === words.length || options.some((word) => isOption(word, 's'));
  return readsInput ? { commands: [], script: input, isTransparent: false } : undefined;
}

function xargs(words: string[], input: string): Wrapped {
  const start = afterOptions(words, 1, XARGS_VALUED);
  const options = words.slice(1, start);
  const command = start < words.length ? words.slice(start) : ['echo'];
  const index = options.findIndex((word) => /^(-I|-i|--replace)/.test(word));
  const mark = options[index] === '-I' ? options[index + 1] : options[index]?.replace(/^(-I|-i|--replace=?)/, '');
  const filled = mark === undefined ? [...command, ...input.trim().split(/\s+/)] : fill(command, mark || '{}', input);
  return { commands: [filled], isTransparent: true, addsArguments: true };
}

function find(words: string[]): Wrapped {
  const first = /^-[HLP]$/.test(words[1] ?? '') ? 2 : 1;
  const own: string[] = [];
  const commands: string[][] = [];
  let action: string[] | undefined;
  for (const word of words.slice(first)) {
    if (action && (word === ';' || (word === '+' && action.at(-1) === '{}'))) action = undefined;
    else if (action) action.push(word);
    else if (FIND_ACTIONS.has(word)) commands.push((action = []));
    else own.push(word);
  }
  if (own.includes('-delete')) commands.push(['rm', '-r', '{}']);
  const found = foundBy(own);
  return {
    commands: commands.map((command) => fill(command, '{}', found)),
    isTransparent: commands.length === 0 && !own.some((word) => /^-f(print|ls)/.test(word)),
    folder: words.some((word) => word === '-execdir' || word === '-okdir') ? UNKNOWN : undefined,
    addsArguments: true,
  };
}

/** Returns a path that represents the results of `find`: everything below its start, `.git`, or some unknown files. */
function foundBy(args: string[]): string {
  const [first = '-'] = args;
  const start = /^[-(!]/.test(first) ? '.' : first.length > LONGEST_ITEM ? UNKNOWN : first;
  const isExcluding = args.some((word) => /^(-prune|-not|!)$/.test(word));
  if (!isExcluding && args.some((word, index) => word === '.git' && args[index - 1] === '-name'))
    return `${start}/.git`;
  const isNarrowed = args.some((word, index) => FIND_TESTS.test(word) || (word === 'l' && args[index - 1] === '-type'));
  return isNarrowed ? `${start}/${UNKNOWN}` : `${start}/*`;
}

function eachSubmodule(words: string[]): Wrapped | undefined {
  if (words[1] !== 'submodule' || !words.includes('foreach')) return undefined;
  const script = words.slice(afterOptions(words, words.indexOf('foreach') + 1)).join(' ');
  return { commands: [], script, isTransparent: false };
}

/** Replaces a placeholder such as `{}` with `item`. Only the first eight are replaced, to bound the result's size. */
function fill(command: string[], mark: string, item: string): string[] {
  let left = 8;
  return command.map((word) => word.replaceAll(mark, () => (left-- > 0 ? item.trim() : UNKNOWN)));
}
