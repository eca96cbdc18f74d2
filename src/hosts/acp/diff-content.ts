import { isUtf8 } from 'node:buffer';
import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ToolCallContent } from '@agentclientprotocol/sdk';
import type { Move } from '../../core/slices';
import type { Snapshot } from '../../core/snapshot';
import { someOf } from '../../lib/text';
import { code } from '../../lib/write-markdown';
import { fileAt } from '../client/diffs';
import type { MissionView } from '../client/mission-view';

/** The protocol sends both whole versions of each file, and a client may refuse a large message. */
const [MAX_FILES, MAX_BYTES] = [100, 2_000_000];

type Versions = [before: Uint8Array | undefined, after: Uint8Array | undefined];

export function textContent(text: string): ToolCallContent {
  return { type: 'content', content: { type: 'text', text } };
}

export function diffContent(view: MissionView, { from, to, paths }: Move): Promise<ToolCallContent[]> {
  return diffsOf(view, paths, (path) => Promise.all([fileAt(view, from, path), fileAt(view, to, path)]), 'diff');
}

/** Compares out-of-scope files, as they are on disk, with their earlier versions. */
export function strayContent(
  view: MissionView,
  strays: { path: string; before: Snapshot }[],
): Promise<ToolCallContent[]> {
  const snapshots = new Map(strays.map(({ path, before }) => [path, before]));
  const versionsOf = async (path: string): Promise<Versions> => {
    const file = join(view.workRoot, path);
    const stats = await lstat(file).catch(() => undefined);
    if (stats && (!stats.isFile() || stats.size > MAX_BYTES)) return [undefined, undefined];
    return [await fileAt(view, snapshots.get(path) ?? '', path), stats && (await readFile(file))];
  };
  return diffsOf(view, [...snapshots.keys()], versionsOf, 'diff --strays');
}

/** Files that are binary, too large or unreadable are only named, along with the CLI's `command` that shows them. */
async function diffsOf(
  view: MissionView,
  paths: string[],
  versionsOf: (path: string) => Promise<Versions>,
  command: string,
): Promise<ToolCallContent[]> {
  const diffs: ToolCallContent[] = [];
  const omitted = paths.slice(MAX_FILES);
  let room = MAX_BYTES;
  for (const path of paths.slice(0, MAX_FILES)) {
    const versions = await versionsOf(path).catch((): Versions => [undefined, undefined]);
    const present = versions.filter((bytes) => bytes !== undefined);
    const size = present.reduce((sum, { length }) => sum + length, 0);
    if (present.length === 0 || size > room || present.some((bytes) => bytes.includes(0) || !isUtf8(bytes))) {
      omitted.push(path);
      continue;
    }
    room -= size;
    const [oldText = null, newText = ''] = versions.map((bytes) => bytes && Buffer.from(bytes).toString());
    diffs.push({ type: 'diff', path: join(view.workRoot, path), oldText, newText });
  }
  const note = `Not shown here: ${someOf(omitted.map(code), 20)}. See \`longhaul ${command}\`.`;
  return omitted.length > 0 ? [...diffs, textContent(note)] : diffs;
}
