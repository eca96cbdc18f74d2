import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { mainWorkTree } from '../commands/sandbox-rules';
import { folderEntries } from '../files/attempt';
import { gitLaunch } from '../git';
import type { Repository } from '../repository';
import { type Mask, maskOf } from '../secrets';
import { textOf } from './find-credentials';
import { isSecret, splitValue } from './secret-text';

/** How long the list of files is reused, and how long their contents are. */
const LISTED_MS = 10_000;
const READ_MS = 200;
/** The search goes level by level, and ends after this many folders. */
const MAX_FOLDERS = 2000;
const SKIPPED = /^(\.git|\.agent|\.?venv|node_modules|site-packages|vendor|target)$/;
const ENV_FILE = /^\.env(rc)?(\.|$)|\.env$|^\.dev\.vars$/i;
/** The files that `ENV_FILE` matches, for git to leave out of a search. */
const OTHER_FILES = ['*.env*', '*.dev.vars'].map((glob) => `:(exclude,icase)${glob}`);
/** A secret that the search of the last commit has not found by then stays masked. */
const SEARCH_MS = 3000;
const EXAMPLE = /\.(example|sample|template|dist)\b/i;

const ASSIGNMENT = /^[ \t]*(?:export +)?(([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*?)(?= +#|\s*$)))/gm;
/** A long run of letters and digits is a secret under any name but these. */
const RANDOM = /^(?=[\w+/=.-]+$).*(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i;
const PUBLIC_NAME = /PUBLIC|PUBLISHABLE|(_ID|SHA|COMMIT|PATH|DIR|HOST)$/i;
/** Short values and plain words, such as `postgres` and `access_token`, also occur in ordinary code. */
const COMMON = /^(.{0,7}|\d{8,11}|[a-z_.-]{8,15}|-----.*)$/i;

const readers = new Map<string, () => string[]>();
/** For each work tree, whether each secret is also in another file of its last commit. */
const committed = new Map<string, Map<string, boolean>>();

/** Returns a mask for these keys, and for the secrets that the project's `.env` files hold whenever it is used. */
export function projectMask(repository: Repository, keys: string[]): Mask {
  const ofKeys = maskOf(keys);
  return (original) => {
    const text = ofKeys(original);
    // This keeps the search of the last commit from running before a secret turns up.
    const hasAny = everySecret(repository).some((secret) => text.includes(secret));
    return hasAny ? maskOf(envSecrets(repository), 1)(text) : text;
  };
}

/**
 * Returns the secrets in the project's `.env` files, which commands may need and so can read. It includes those that
 * this process has seen there earlier. It leaves out a value that the committed code holds too, such as the tests'
 * password, since an agent cannot edit or imitate masked code. One with the form of a service's key stays.
 */
export function envSecrets(repository: Repository): string[] {
  const { root } = repository;
  const secrets = everySecret(repository);
  const isCommitted = committed.get(root) ?? new Map<string, boolean>();
  committed.set(root, isCommitted);
  const unknown = secrets.filter((secret) => !isCommitted.has(secret));
  const found = unknown.length > 0 ? committedAmong(root, unknown) : '';
  for (const secret of unknown) isCommitted.set(secret, found.includes(secret) && !isKey(secret));
  return secrets.filter((secret) => !isCommitted.get(secret));
}

/** A whole `NAME=value` has the form of a secret only by its name. */
function isKey(secret: string): boolean {
  return !secret.includes('=') && isSecret('', secret);
}

/** Returns those of the texts that the last commit holds outside its `.env` files, one a line. */
function committedAmong(root: string, texts: string[]): string {
  const { args, ...launch } = gitLaunch(['grep', '-FIho', '--no-color', '-f', '-', 'HEAD', '--', ...OTHER_FILES], {
    cwd: root,
    env: { GIT_LITERAL_PATHSPECS: '0', GIT_NO_LAZY_FETCH: '1' },
  });
  const { stdout } = spawnSync('git', args, {
    ...launch,
    input: texts.join('\n'),
    timeout: SEARCH_MS,
    windowsHide: true,
  });
  return String(stdout);
}

function everySecret(repository: Repository): string[] {
  return [repository.root, ...mainWorkTree(repository)].flatMap((root) => {
    const read = readers.get(root) ?? secretReader(root);
    readers.set(root, read);
    return read();
  });
}

function secretReader(root: string): () => string[] {
  let [listedAt, readAt] = [-Infinity, -Infinity];
  let files: ReturnType<typeof envFilesIn> = [];
  let secrets: string[] = [];
  const found = (isWanted: boolean): string[] =>
    files.flatMap(({ path, isExample }) => (isExample === isWanted ? secretsIn(textOf(path, 'utf8')) : []));
  return () => {
    const now = performance.now();
    if (now - listedAt > LISTED_MS) [files, listedAt] = [envFilesIn(root), now];
    if (now - readAt < READ_MS) return secrets;
    readAt = now;
    // What an example also holds is a placeholder, which the project's code and tests may use too.
    const placeholders = new Set(found(true));
    return (secrets = [...new Set([...secrets, ...found(false).filter((secret) => !placeholders.has(secret))])]);
  };
}

function envFilesIn(root: string): { path: string; isExample: boolean }[] {
  const [folders, files] = [[root], [{ path: join(root, '.env'), isExample: false }]];
  for (const folder of folders) {
    for (const entry of folderEntries(folder)) {
      const { name } = entry;
      if (!entry.isDirectory()) {
        if (ENV_FILE.test(name)) files.push({ path: join(folder, name), isExample: EXAMPLE.test(name) });
      } else if (folders.length < MAX_FOLDERS && !SKIPPED.test(name)) folders.push(join(folder, name));
    }
  }
  return files;
}

/** Returns the texts to mask for one file: each secret as written, and as JSON and URLs spell it. */
export function secretsIn(text: string): string[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap(([, assignment = '', name = '', ...spellings]) => {
    const value = spellings.find(Boolean) ?? '';
    if (/^\$([{(]|[A-Z_]+$)/.test(value)) return [];
    const isRandom = RANDOM.test(value) && !PUBLIC_NAME.test(name);
    const secrets = isRandom ? [value] : splitValue(name, value).secrets;
    // Output is masked line by line.
    const lines = secrets.flatMap((secret) => secret.split(/\\n|\r?\n/)).map((line) => line.trim());
    const masked = lines.filter((line) => !COMMON.test(line));
    if (secrets.length > 0 && masked.length === 0) return assignment;
    return masked.flatMap((line) => [line, JSON.stringify(line).slice(1, -1), encodeURIComponent(line)]);
  });
}
