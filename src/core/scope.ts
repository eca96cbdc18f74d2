import picomatch from 'picomatch';
import { nameOf } from '../lib/paths';
import { UserError } from '../lib/user-error';
import type { Scope } from './plan';

/**
 * What the scope says about a path. `reserved` is git's and Longhaul's own data. `outside` is a path that is neither
 * allowed nor forbidden.
 */
export type PathAccess = 'allowed' | 'outside' | 'forbidden' | 'reserved';

const RESERVED = /^\.agent(\/|$)|(^|\/)\.git(\/|$)/i;

const LOCK_FILES: Record<string, string> = {
  'package-lock.json': 'package.json',
  'npm-shrinkwrap.json': 'package.json',
  'pnpm-lock.yaml': 'package.json',
  'yarn.lock': 'package.json',
  'bun.lock': 'package.json',
  'Cargo.lock': 'Cargo.toml',
  'go.sum': 'go.mod',
  'poetry.lock': 'pyproject.toml',
  'uv.lock': 'pyproject.toml',
  'Pipfile.lock': 'Pipfile',
};

export function isLockFile(path: string): boolean {
  return path.endsWith('.lock') || Object.hasOwn(LOCK_FILES, nameOf(path));
}

/** A scope, with what one mission adds to it. */
export interface Fence extends Scope {
  /** Paths or globs that the owner has allowed by name. They win over `forbid`. */
  grants?: string[];
  /** Whether the file system treats `Auth` and `auth` as the same name. */
  ignoresCase?: boolean;
  /** Paths with glob characters, such as `app/[id]`, that existed when the owner named them. They match literally. */
  literal?: string[];
}

/** Compiles a fence into a function that classifies paths. Paths must be resolved, and relative to the repository. */
export function fenceOf(fence: Fence): (path: string) => PathAccess {
  const { allow, forbid, grants = [] } = fence;
  const [granted, forbidden, allowed] = [compile(grants, fence), compile(forbid, fence), compile(allow, fence)];
  return (path) => {
    if (RESERVED.test(path)) return 'reserved';
    if (granted(path)) return 'allowed';
    if (forbidden(path)) return 'forbidden';
    const isListed = allow.length === 0 || allowed(path) || allowed(manifestOf(path)) || granted(manifestOf(path));
    return isListed ? 'allowed' : 'outside';
  };
}

/** Returns a test for paths that match one of these globs, or lie below one. Reserved paths never match. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const matches = compile(globs, {});
  return (path) => !RESERVED.test(path) && matches(path);
}

/** `src/auth`, `src/auth/`, `src/auth/*`, `./src/auth/**` and `src\auth` all become `src/auth`. The root is `**`. */
export function normalGlob(written: string): string {
  const parts = written
    .trim()
    .split(/[\\/]+/)
    .filter((part) => part !== '' && part !== '.');
  while (parts.at(-1) === '*' || parts.at(-1) === '**') parts.pop();
  return parts.join('/') || '**';
}

/** Returns a glob that matches this one file, even if its name is `*`. */
export function literalGlob(path: string): string {
  return path.replace(/[*?{]/g, '[$&]').replace(/\\|^!/g, '?');
}

/** Like `literalGlob`, but also escapes brackets and parentheses. Use it for an agent's path, which may not exist. */
export function exactGlob(path: string): string {
  return path.replace(/[*?{[()|]|(?<=[*?{[()|\]])\+/g, '[$&]').replace(/\\|^!/g, '?');
}

/** Removes the escapes that `literalGlob` and `exactGlob` add. */
export function unescapedGlob(glob: string): string {
  return glob.replace(/\[([*?{[()|+])\]/g, '$1');
}

export function isPattern(glob: string): boolean {
  return /[*?[{(|]/.test(glob);
}

export function joinScopes(...scopes: Scope[]): Scope {
  const distinct = (globs: string[]): string[] =>
    globs.filter((glob, index) => globs.findIndex((other) => normalGlob(other) === normalGlob(glob)) === index);
  return {
    allow: distinct(scopes.flatMap((scope) => scope.allow)),
    forbid: distinct(scopes.flatMap((scope) => scope.forbid)),
  };
}

/** Returns the entries of `scope` that are not in `known`. */
export function newEntries(scope: Scope, known: Scope): Scope {
  return {
    allow: scope.allow.filter((glob) => !known.allow.includes(glob)),
    forbid: scope.forbid.filter((glob) => !known.forbid.includes(glob)),
  };
}

export function refuseBadScope(scope: Scope): Scope {
  const bad = [...scope.allow, ...scope.forbid].find((glob) => /^\s*$|^!|[\n\r]|(^|[\\/])\.\.([\\/]|$)/.test(glob));
  if (bad === undefined) return scope;
  throw new UserError(
    `${JSON.stringify(bad)} cannot be part of a scope. Give a folder or a glob inside the repository, such as src/auth.`,
  );
}

/**
 * Applies the owner's change to a scope. Allowing exactly what was forbidden lifts the ban. Allowing something below a
 * forbidden path adds a grant. Forbidding a path removes the grants that overlap it.
 */
export function amendFence(fence: Fence, change: Scope): { scope: Scope; grants: string[] } {
  const isIn = (globs: string[], glob: string): boolean => globs.map(normalGlob).includes(normalGlob(glob));
  const isBelow = (forbid: string[], glob: string): boolean => compile(forbid, fence)(unescapedGlob(normalGlob(glob)));
  const forbid = fence.forbid.filter((glob) => !isIn(change.allow, glob));
  const excepted = change.allow.filter((glob) => isBelow(forbid, glob));
  // Lifting a ban must not turn "all else is allowed" into "only this is".
  const allow = change.allow.filter((glob) => fence.allow.length > 0 || !isBelow(fence.forbid, glob));
  return {
    scope: joinScopes({ allow: fence.allow, forbid }, { allow, forbid: change.forbid }),
    // A grant overrides a ban, so a grant that contains a newly forbidden path has to go as well.
    grants: [...new Set([...(fence.grants ?? []), ...excepted])].filter(
      (grant) => !isBelow(change.forbid, grant) && !change.forbid.some((glob) => isBelow([grant], glob)),
    ),
  };
}

const SECRETS = [
  ...['.env', '.env.*', '*.{pem,key,p12,pfx}', 'id_{rsa,dsa,ecdsa,ed25519}', '.{netrc,pypirc}'],
  '!.env.{example,sample,template}',
];

/**
 * Expands the owner's globs so that a bare name matches in any folder, and a folder matches all below it. A leading `!`
 * is kept, and negates.
 */
export function anywhere(globs: string[]): string[] {
  return globs.flatMap((written) => {
    const [, not = '', rest = ''] = /^(!?)(.*)$/s.exec(written) ?? [];
    const glob = normalGlob(rest);
    const anchored = glob.includes('/') ? glob : `**/${glob}`;
    return [`${not}${anchored}`, `${not}${anchored}/**`];
  });
}

/**
 * Returns the globs of the files whose content no tool shows to a model: the defaults, and those that the owner added.
 */
export function secretGlobs(added: string[]): string[] {
  return anywhere([...SECRETS, ...added]);
}

const secretMatchers = new WeakMap<string[], (path: string) => boolean>();

/** Returns a test for secret paths. It is cached for each list, because every file read uses it. */
export function secretsOf(added: string[]): (path: string) => boolean {
  const globs = secretGlobs(added);
  const ignore = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const named = globs.filter((glob) => !glob.startsWith('!'));
  const matches = secretMatchers.get(added) ?? picomatch(named, { dot: true, nocase: true, ignore });
  secretMatchers.set(added, matches);
  return matches;
}

function compile(
  written: string[],
  { ignoresCase, literal = [] }: Pick<Fence, 'ignoresCase' | 'literal'>,
): (path: string) => boolean {
  const spell = (text: string): string => (ignoresCase ? text.normalize().toLowerCase() : text.normalize());
  const globs = written.map((glob) => spell(normalGlob(glob)));
  const longestFirst = literal.map(spell).sort((a, b) => b.length - a.length);
  const escaped = globs.map((glob) => {
    const start = longestFirst.find((path) => `${glob}/`.startsWith(`${path}/`)) ?? '';
    return start.replace(/[*?[\]{}()!+@|]/g, '\\$&') + glob.slice(start.length);
  });
  // As in .gitignore, `*.sql` means such a file in any folder.
  const anchored = escaped.map((glob) => (/^\*[^/]*$/.test(glob) ? `**/${glob}` : glob));
  const matches = picomatch([...anchored, ...anchored.map((glob) => `${glob}/**`)], { dot: true, nonegate: true });
  // A folder such as `app/(shop)` that does not exist yet is also matched as it is written.
  const isNamed = (path: string): boolean => globs.some((glob) => path === glob || path.startsWith(`${glob}/`));
  return (path) => isNamed(spell(path)) || matches(spell(path));
}

function manifestOf(path: string): string {
  return path.replace(/[^/]+$/, (name) => (Object.hasOwn(LOCK_FILES, name) ? (LOCK_FILES[name] ?? name) : name));
}
