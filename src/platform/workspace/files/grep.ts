import { messageOf, UserError } from '../../../lib/user-error';
import { fieldsOf, git } from '../git';

const MAX_OUTPUT_BYTES = 8_000_000;
const TIMEOUT_SECONDS = 60;

/** Lets `$` match before the carriage return of a CRLF line. */
const ANY_ENDING = '(*ANYCRLF)';
/** Matches a high byte that is not part of a well-formed UTF-8 character. */
const NOT_UTF_8 = String.raw`(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})[\x80-\xbf](*SKIP)(*FAIL)|[\x80-\xff]`;
const NO_PCRE = /not compiled with USE_LIBPCRE/;

const GREP = ['-c', 'grep.fullName=false', 'grep', '--no-color', '-I', '-z'];

export interface SearchTarget {
  cwd: string;
  paths: string[];
  withIgnored: boolean;
  /** A stored tree to search instead of the disk, and the environment that points git at its store. */
  stored?: { tree: string; env: NodeJS.ProcessEnv };
}

export interface Hit {
  path: string;
  line: number;
  /** In bytes, counting from 1. */
  column: number;
  bytes: Buffer;
}

/** Searches with `git grep`. `isCut` is true if the output reached its size limit, so some hits are missing. */
export async function grep(target: SearchTarget, pattern: string): Promise<{ hits: Hit[]; isCut: boolean }> {
  const output = await runPattern(target, pattern, ['-n', '--column']);
  const hits = [...output.toString('latin1').matchAll(/([^\0]+)\0(\d+)\0(\d+)\0([^\n]*)(?:\n|$)/gy)].map(
    ([, path = '', line, column, text = '']) => ({
      path: pathOf(target, Buffer.from(path, 'latin1').toString()),
      line: Number(line),
      column: Number(column),
      bytes: Buffer.from(text.replace(/\r$/, ''), 'latin1'),
    }),
  );
  return { hits, isCut: output.length >= MAX_OUTPUT_BYTES };
}

export async function filesMatching(target: SearchTarget, pattern: string): Promise<string[]> {
  return fieldsOf(await runPattern(target, pattern, ['-l'])).map((printed) => pathOf(target, printed));
}

function runPattern(target: SearchTarget, pattern: string, format: string[]): Promise<Buffer> {
  const locale = needsUnicode(pattern) ? utf8Locale(process.platform) : 'C';
  const lines = (...syntax: string[]): Promise<Buffer> => run(target, [...format, ...syntax], locale);
  return lines('-P', '-e', ANY_ENDING + pattern.replace(/(?<!\\)\\u([0-9a-f]{4})/gi, '\\x{$1}'))
    .catch((error: unknown) => {
      if (NO_PCRE.test(messageOf(error))) return lines(...extendedSyntax(pattern));
      throw error;
    })
    .catch((error: unknown) => {
      const reason = messageOf(error).replace(/^fatal: (-e option, )?('.*': )?/s, '');
      throw new UserError(`The search for the regular expression /${pattern}/ failed: ${reason}.`);
    });
}

/** Lists the text files that are not UTF-8. Returns none if git was built without PCRE. */
export async function legacyFiles(target: SearchTarget): Promise<string[]> {
  const pathsIn = (output: Buffer): string[] => fieldsOf(output).map((printed) => pathOf(target, printed));
  return run(target, ['-l', '-P', '-e', NOT_UTF_8], 'C').then(pathsIn, (error: unknown) => {
    if (NO_PCRE.test(messageOf(error))) return [];
    throw new UserError(`The search failed: ${messageOf(error)}. Search a smaller folder.`);
  });
}

/** Whether a pattern needs a UTF-8 locale. Other patterns are matched against bytes, which works in any encoding. */
export function needsUnicode(pattern: string): boolean {
  return /\P{ASCII}|\\([pPu]|x\{)/u.test(pattern);
}

export function utf8Locale(platform: NodeJS.Platform): string {
  return platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
}

/** Returns the arguments for a git without PCRE, translating the most common Perl syntax to POSIX. */
export function extendedSyntax(pattern: string): string[] {
  const classes: Record<string, string> = { d: '0-9', w: '[:alnum:]_', s: '[:space:]' };
  const bare = (escape: string): string => classes[escape.charAt(1)] ?? escape;
  const posix = pattern.replace(/^\(\?i\)/, '').replace(/\\.|\[(?:\\.|[^\]\\])+\]|\(\?:|[*+]\?/g, (token) => {
    if (token.startsWith('[')) return token.replace(/\\./g, bare);
    if (!token.startsWith('\\')) return token.charAt(0);
    const members = classes[token.charAt(1).toLowerCase()];
    return members ? `[${/[A-Z]/.test(token) ? '^' : ''}${members}]` : token;
  });
  return ['-E', ...(pattern.startsWith('(?i)') ? ['-i'] : []), '-e', posix];
}

function pathOf({ stored }: SearchTarget, printed: string): string {
  return stored ? printed.slice(`${stored.tree}:`.length) : printed;
}

function run({ cwd, paths, withIgnored, stored }: SearchTarget, args: string[], locale: string): Promise<Buffer> {
  // Excluding `.agent/` needs pathspec magic, so each path has to be marked as literal.
  const pathspecs = [...paths.map((path) => (path ? `:(literal)${path}` : '.')), ':(exclude).agent'];
  // `--no-index` walks the folders, so it takes in untracked files and nested repositories.
  const onDisk = ['--no-index', ...(withIgnored ? [] : ['--exclude-standard'])];
  return git([...GREP, ...args, ...(stored ? [stored.tree] : onDisk), '--', ...pathspecs], {
    cwd,
    env: { ...stored?.env, LC_ALL: locale, GIT_LITERAL_PATHSPECS: '0' },
    okExitCodes: [1],
    maxBytes: MAX_OUTPUT_BYTES,
    timeoutSeconds: TIMEOUT_SECONDS,
  });
}
