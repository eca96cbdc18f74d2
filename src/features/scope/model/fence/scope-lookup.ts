import type { Scope } from '../../../../core/plan';
import { isPattern, normalGlob } from '../../../../core/scope';
import { misspeltAs } from '../../../../lib/suggestion';
import { english } from '../../../../lib/text';

/**
 * Matches the names that web frameworks give route folders, such as `[id]`, `[...slug]` and `(shop)`, but not `[a-z]`.
 */
const ROUTE_FOLDER = /^(\[{1,2}(\.{3})?\w+\]{1,2}|\([\w-]+\))(\.\w+)*$/;

/** The access to the work tree that a lookup needs. */
export interface Listing {
  /** The names in a folder. The root is ''. */
  entries(folder: string): Promise<string[]>;
  /** The files that git does not ignore. */
  files(): Promise<string[]>;
}

/** A scope entry that matches nothing, and the path that was probably meant. */
export interface NearMiss {
  side: keyof Scope;
  written: string;
  meant: string;
}

/** Looks up each entry of a scope on disk. Returns those to match literally (see `Fence.literal`), and likely typos. */
export async function lookUpScope(
  scope: Scope,
  listing: Listing,
): Promise<{ literal: string[]; nearMisses: NearMiss[] }> {
  const folders = new Map<string, Promise<string[]>>();
  const namesIn = (parts: string[]): Promise<string[]> => {
    const folder = parts.join('/');
    // What cannot be listed, such as a file, has no entries.
    const names = folders.get(folder) ?? listing.entries(folder).catch(() => []);
    folders.set(folder, names);
    return names;
  };
  let files: Promise<string[]> | undefined;
  const literal = new Set<string>();
  const nearMisses: NearMiss[] = [];
  for (const side of ['allow', 'forbid'] as const) {
    for (const written of scope[side]) {
      const parts = normalGlob(written).normalize().split('/');
      const found = await follow(parts, namesIn, (name, names) => (names.includes(name) ? name : undefined));
      const glob = parts.findIndex(
        (part, index) => index >= found.length && isPattern(part) && !ROUTE_FOLDER.test(part),
      );
      // An allowed route folder is literal even before it exists, since as a glob it would allow other paths too. A
      // forbidden one may stay a glob, which only forbids more.
      const named = (side === 'allow' ? parts.slice(0, glob < 0 ? undefined : glob) : found).join('/');
      if (isPattern(named)) literal.add(named);
      if (found.length === parts.length) continue;
      let meant = await correctSpelling(parts, found.length, namesIn);
      // Only a forbidden path is looked for in other folders. An allowed one may be a path that the mission will
      // create.
      if (!meant && side === 'forbid' && !parts.some(isPattern))
        meant = findElsewhere(parts.join('/'), await (files ??= listing.files().catch(() => [])));
      if (meant) nearMisses.push({ side, written, meant });
    }
  }
  return { literal: [...literal], nearMisses };
}

export function describeNearMiss({ side, written, meant }: NearMiss, t = english): string {
  return side === 'forbid'
    ? t('The forbidden path "{0}" does not exist. Did you mean "{1}"?', written, meant)
    : t('The allowed path "{0}" does not exist. Did you mean "{1}"?', written, meant);
}

type NamesIn = (folder: string[]) => Promise<string[]>;

/** Walks down from the root for as long as `choose` finds an entry for each part, and returns those entries. */
async function follow(
  parts: string[],
  namesIn: NamesIn,
  choose: (name: string, names: string[]) => string | undefined,
): Promise<string[]> {
  const found: string[] = [];
  for (const part of parts) {
    const names = (await namesIn(found)).map((name) => name.normalize());
    const chosen = choose(part, names);
    if (chosen === undefined) break;
    found.push(chosen);
  }
  return found;
}

/** Returns the path with its misspelt parts corrected. Only the first `existing` parts exist as written. */
async function correctSpelling(parts: string[], existing: number, namesIn: NamesIn): Promise<string | undefined> {
  const found = await follow(parts, namesIn, (name, names) => {
    if (names.includes(name)) return name;
    // A name with a wildcard is a glob. One with brackets or parentheses may be a mistyped name, such as `[idd]`.
    return /[*?]/.test(name)
      ? undefined
      : misspeltAs(
          name,
          names.filter((each) => isPattern(each) === isPattern(name)),
        );
  });
  return found.length > existing ? [...found, ...parts.slice(found.length)].join('/') : undefined;
}

/** Finds this path below another folder, such as `src/payments` for `payments`, if there is exactly one such place. */
function findElsewhere(path: string, files: string[]): string | undefined {
  const places = files.flatMap((file) => {
    const at = `${file}/`.indexOf(`/${path}/`);
    return at < 0 ? [] : [file.slice(0, at + 1) + path];
  });
  return new Set(places).size === 1 ? places[0] : undefined;
}
