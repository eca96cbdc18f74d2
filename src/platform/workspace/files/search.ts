import { isUtf8 } from 'node:buffer';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../../lib/user-error';
import { batchesOf } from '../git';
import type { Mask } from '../secrets';
import type { Found, Match, Query } from '../workspace';
import { decodeMixed } from './encoding';
import { selectorOf } from './globs';
import { filesMatching, grep, type Hit, legacyFiles, needsUnicode, type SearchTarget } from './grep';
import { missing } from './missing';
import type { Source } from './source';
import { readText } from './text';

const MAX_COLUMNS = 400;

export async function search(
  source: Source,
  { pattern, path, limit, exclude = [], globs = [], listsIgnored }: Query,
  mask: Mask,
  isHidden: (file: string) => boolean,
): Promise<Found> {
  if (/^$|[\n\0]/.test(pattern))
    throw new UserError('A pattern is one line that is not empty. Lines are matched singly.');
  if (!(await source.kindOf(path))) throw await missing(source, path);

  const [isExcluded, isChosen] = [selectorOf(exclude), chooserOf(globs, path)];
  const isWanted = (file: string): boolean => isChosen(file) && !isExcluded(file) && !isHidden(file);
  const results = [];
  for (const target of await source.searchTargets(path)) {
    const legacy = needsUnicode(pattern) ? (await legacyFiles(target)).filter(isWanted) : [];
    const { hits, isCut } = await grepWanted(target, { pattern, limit }, isWanted);
    const decodedLater = new Set(legacy);
    results.push({ hits: hits.filter((hit) => !decodedLater.has(hit.path)), isCut });
    if (legacy.length > 0) results.push(await grepDecoded(source, legacy, pattern));
  }

  const hits = results
    .flatMap((result) => result.hits)
    .filter((hit) => isWanted(hit.path) && source.isContent(hit))
    .sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
  const matches = [];
  for (const hit of hits.slice(0, limit)) matches.push(await matchOf(source, hit, mask));
  const more = hits.length > limit || results.some((result) => result.isCut);
  if (!listsIgnored) return { matches, more };
  const ignored = (await source.skipped(path)).filter((each) => each.endsWith('/') || isWanted(each));
  return { matches, more, ignored };
}

/** Returns the test for `Query.globs`. */
function chooserOf(globs: string[], folder: string): (file: string) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const [isIn, isOut] = [selectorOf(wanted), selectorOf(unwanted)];
  return (file) => {
    const spellings = folder && file !== folder ? [file, file.slice(folder.length + 1)] : [file];
    return (wanted.length === 0 || spellings.some(isIn)) && !spellings.some(isOut);
  };
}

/** If unwanted files fill git's output, as bundles do, searches again in the wanted files alone. */
async function grepWanted(
  target: SearchTarget,
  { pattern, limit }: Pick<Query, 'pattern' | 'limit'>,
  isWanted: (file: string) => boolean,
): Promise<{ hits: Hit[]; isCut: boolean }> {
  const all = await grep(target, pattern);
  if (!all.isCut || all.hits.every(({ path }) => isWanted(path))) return all;
  let hits: Hit[] = [];
  for (const paths of batchesOf((await filesMatching(target, pattern)).filter(isWanted))) {
    const batch = await grep({ ...target, paths }, pattern);
    hits = hits.concat(batch.hits);
    if (batch.isCut || hits.length > limit) return { hits, isCut: true };
  }
  return { hits, isCut: false };
}

/** Searches files that are not UTF-8 by way of UTF-8 copies, so that the same regex engine and deadline apply. */
async function grepDecoded(source: Source, paths: string[], pattern: string): Promise<{ hits: Hit[]; isCut: boolean }> {
  const folder = await mkdtemp(join(tmpdir(), 'longhaul-search-'));
  try {
    for (const [index, path] of paths.entries()) {
      const file = await readText(source, path).catch(() => undefined);
      if (file) await writeFile(join(folder, String(index)), file.text);
    }
    const { hits, isCut } = await grep({ cwd: folder, paths: [''], withIgnored: true }, pattern);
    return { hits: hits.map((hit) => ({ ...hit, path: paths[Number(hit.path)] ?? hit.path })), isCut };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function matchOf(source: Source, { path, line, column, bytes }: Hit, mask: Mask): Promise<Match> {
  // The encoding is guessed from the whole file, which is more reliable than from one line.
  const file = isUtf8(bytes) ? undefined : await readText(source, path).catch(() => undefined);
  const text = mask(file?.encoding.decode(bytes) ?? (await decodeMixed(bytes))).replace(/^\uFEFF/, '');
  if (text.length <= MAX_COLUMNS) return { path, line, text };

  const before = bytes.subarray(0, column - 1);
  const start = Math.max(0, mask(file?.encoding.decode(before) ?? before.toString()).length - MAX_COLUMNS / 4);
  const end = start + MAX_COLUMNS;
  return {
    path,
    line,
    column: start + 1,
    text: `${start > 0 ? '...' : ''}${text.slice(start, end)}${end < text.length ? '...' : ''}`,
  };
}
