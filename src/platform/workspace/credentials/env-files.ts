import { join } from 'node:path';
import { mainWorkTree } from '../commands/sandbox-rules';
import { folderEntries } from '../files/attempt';
import type { Repository } from '../repository';
import { type Mask, maskOf } from '../secrets';
import { textOf } from './find-credentials';
import { splitValue } from './secret-text';

/** How long the list of files is reused, and how long their contents are. */
const LISTED_MS = 10_000;
const READ_MS = 200;
/** The search goes level by level, and ends after this many folders. */
const MAX_FOLDERS = 2000;
const SKIPPED = /^(\.git|\.agent|\.?venv|node_modules|site-packages|vendor|target)$/;
const ENV_FILE = /^\.env(rc)?(\.|$)|\.env$|^\.dev\.vars$/i;
const EXAMPLE = /\.(example|sample|template|dist)\b/i;

const ASSIGNMENT = /^[ \t]*(?:export +)?(([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*?)(?= +#|\s*$)))/gm;
/** A long run of letters and digits is a secret under any name but these. */
const RANDOM = /^(?=[\w+/=.-]+$).*(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i;
const PUBLIC_NAME = /PUBLIC|PUBLISHABLE|(_ID|SHA|COMMIT|PATH|DIR|HOST)$/i;
/** Short values and plain words, such as `postgres` and `access_token`, also occur in ordinary code. */
const COMMON = /^(.{0,7}|\d{8,11}|[a-z_.-]{8,15}|-----.*)$/i;

const readers = new Map<string, () => string[]>();

/** Returns a mask for these keys, and for the secrets that the project's `.env` files hold whenever it is used. */
export function projectMask(repository: Repository, keys: string[]): Mask {
  const ofKeys = maskOf(keys);
  return (text) => maskOf(envSecrets(repository), 1)(ofKeys(text));
}

/**
 * Returns the secrets in the project's `.env` files, which commands may need and so can read. It includes those that
 * this process has seen there earlier.
 */
export function envSecrets(repository: Repository): string[] {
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
