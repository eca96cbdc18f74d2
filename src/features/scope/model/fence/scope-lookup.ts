import type { Scope } from '../../../../core/plan';
import { isPattern, normalGlob } from '../../../../core/scope';
import { misspeltAs } from '../../../../lib/suggestion';
import { english } from '../../../../lib/text';

/** How web frameworks name the folders of routes, such as `[id]`, `[...slug]` and `(shop)`. `[a-z]` is a glob. */
const ROUTE_FOLDER = /^(\[{1,2}(\.{3})?\w+\]{1,2}|\([\w-]+\))(\.\w+)*$/;

/** The work tree, as far as looking up a path needs it. */
export interface Listing {
  /** The names in a folder. The root is ''. */
  entries(folder: string): Promise<string[]>;
  /** The files that git does not ignore. */
  files(): Promise<string[]>;
}

/** A scope entry that names nothing, and the one that was probably meant. */
export interface NearMiss {
  side: keyof Scope;
  written: string;
  meant: string;
}

/** Looks up each entry of a scope. `literal` is for `Fence.literal`. */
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
      // Read as a glob, an allowed folder that the mission is to make would open others. A forbidden one only closes more.
      const named = (side === 'allow' ? parts.slice(0, glob < 0 ? undefined : glob) : found).join('/');
      if (isPattern(named)) literal.add(named);
      if (found.length === parts.length) continue;
      let meant = await respelt(parts, found.length, namesIn);
      // An allowed path is often one that the mission is to make, whatever other folders hold.
      if (!meant && side === 'forbid' && !parts.some(isPattern))
        meant = elsewhere(parts.join('/'), await (files ??= listing.files().catch(() => [])));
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

/** Goes down from the root for as long as `choose` finds an entry for each part, and gives those entries. */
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

/** The path with its misspelt parts put right. Only the first `existing` parts exist as they are written. */
async function respelt(parts: string[], existing: number, namesIn: NamesIn): Promise<string | undefined> {
  const found = await follow(parts, namesIn, (name, names) => {
    if (names.includes(name)) return name;
    // A wildcard is a glob's. Brackets and parentheses may be those of a mistyped name, such as `[idd]`.
    return /[*?]/.test(name)
      ? undefined
      : misspeltAs(
          name,
          names.filter((each) => isPattern(each) === isPattern(name)),
        );
  });
  return found.length > existing ? [...found, ...parts.slice(found.length)].join('/') : undefined;
}

/** The one file or folder that has this path below another folder, as `src/payments` for `payments`. */
function elsewhere(path: string, files: string[]): string | undefined {
  const places = files.flatMap((file) => {
    const at = `${file}/`.indexOf(`/${path}/`);
    return at < 0 ? [] : [file.slice(0, at + 1) + path];
  });
  return new Set(places).size === 1 ? places[0] : undefined;
}
