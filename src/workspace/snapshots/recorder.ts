import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../domain/refusal';
import type { Snapshot } from '../../domain/snapshot';
import { DRAFT_PATTERN, writeBytes } from '../files/bytes';
import { trackedButIgnored } from '../files/listing';
import type { Repository } from '../repository';
import { isBehindLink, type RawPath } from '../files/raw-paths';
import { inspect } from './disk';
import {
  addFiles,
  addStandIn,
  clearStaleLock,
  listStandIns,
  readStatus,
  rebuildIndex,
  removeFiles,
} from './index-file';
import { refOf, type Store } from './store';

const ATTEMPTS = 5;

/** Takes snapshots, one at a time. It remembers enough that one git process can tell when nothing has changed. */
export class Recorder {
  private last?: { commit: string; tree: Snapshot };
  private excludes?: string;
  /** The state of the owner's index and ignore rules when `wanted` was last filled. */
  private ownerStamp?: string;
  /** Paths that belong in a snapshot although git's status may ignore them, and whether the index has them. */
  private readonly wanted = new Map<RawPath, boolean>();
  /** Paths that git's status skips, with the text that stands in for each. */
  private standIns?: Map<RawPath, string | undefined>;

  constructor(
    private readonly repository: Repository,
    private readonly store: Store,
  ) {}

  /** A file that vanishes or shrinks while git reads it fails one attempt, and the next finds it as it then is. */
  async snapshot(): Promise<Snapshot> {
    for (let attempt = 1; ; attempt++) {
      try {
        await clearStaleLock(this.store);
        return await this.record();
      } catch (error) {
        this.standIns = undefined;
        for (const path of this.wanted.keys()) this.wanted.set(path, false);
        if (attempt === ATTEMPTS) throw new Error(`A snapshot failed: ${messageOf(error)}`, { cause: error });
        if (/index file (corrupt|smaller)/.test(messageOf(error))) await rebuildIndex(this.store);
      }
    }
  }

  /** Later snapshots take in these paths, even where they are ignored. */
  cover(paths: RawPath[]): void {
    for (const path of paths) if (!this.wanted.has(path)) this.wanted.set(path, false);
  }

  private async record(): Promise<Snapshot> {
    await this.copyExcludes();
    const { indexed, changed, deleted } = await readStatus(this.store);
    await this.followOwner(changed.some((path) => /(^|\/)\.gitignore$/.test(path)));
    const isUpdated = await this.update(changed, deleted);
    if (!this.last || isUpdated || indexed !== this.last.commit) this.last = await this.commit();
    return this.last.tree;
  }

  /** Brings the index in line with the disk, and says whether there was anything to do. */
  private async update(changed: RawPath[], deleted: RawPath[]): Promise<boolean> {
    const { store, wanted } = this;
    const standIns = (this.standIns ??= new Map((await listStandIns(store)).map((path) => [path, undefined])));
    const unseen = [...[...wanted.keys()].filter((path) => !wanted.get(path)), ...standIns.keys()];
    const linked = new Set(unseen.filter((path) => isBehindLink(store.root, path)));
    const seen = new Set(changed);
    const toRemove = [...deleted];
    const toAdd: RawPath[] = [];
    const toStandIn = new Map<RawPath, string>();

    for (const path of new Set([...changed, ...unseen])) {
      const found = linked.has(path) ? ({ kind: 'absent' } as const) : inspect(store.root, path);
      if (found.kind === 'unstorable') {
        if (standIns.get(path) !== found.standIn) toStandIn.set(path, found.standIn);
        continue;
      }
      if (standIns.delete(path) || (found.kind === 'absent' && seen.has(path))) toRemove.push(path);
      if (found.kind === 'storable') toAdd.push(path);
    }

    await removeFiles(store, toRemove);
    await addFiles(store, toAdd);
    for (const [path, text] of toStandIn) {
      await addStandIn(store, path, text);
      standIns.set(path, text);
    }
    for (const path of toRemove) if (wanted.has(path)) wanted.set(path, false);
    for (const path of toAdd) if (wanted.has(path)) wanted.set(path, true);
    return toRemove.length + toAdd.length + toStandIn.size > 0;
  }

  /** HEAD follows the last snapshot only so that the next status prints nothing but what has changed. */
  private async commit(): Promise<{ commit: string; tree: Snapshot }> {
    const { store } = this;
    const tree = (await store.git(['write-tree'])).toString().trim();
    const identity = 'Longhaul <> 0 +0000';
    const input = `tree ${tree}\nauthor ${identity}\ncommitter ${identity}\n\nSnapshot\n`;
    const commit = (await store.git(['hash-object', '-w', '-t', 'commit', '--stdin'], { input })).toString().trim();
    for (const ref of [refOf(tree), 'HEAD']) await writeBytes(store.dir, ref, Buffer.from(`${commit}\n`));
    return { commit, tree };
  }

  private async copyExcludes(): Promise<void> {
    const owners = await readFile(join(this.repository.commonDir, 'info/exclude'), 'latin1').catch(() => '');
    if (owners === this.excludes) return;
    await writeBytes(this.store.dir, 'info/exclude', Buffer.from(`${owners}\n/.agent\n${DRAFT_PATTERN}\n`, 'latin1'));
    this.excludes = owners;
    this.ownerStamp = undefined;
  }

  private async followOwner(rulesChanged: boolean): Promise<void> {
    const index = await stat(join(this.repository.gitDir, 'index')).catch(() => undefined);
    const stamp = `${index?.ino} ${index?.size} ${index?.mtimeMs}`;
    if (stamp === this.ownerStamp && !rulesChanged) return;
    this.cover(await trackedButIgnored(this.repository.root, 'latin1'));
    this.ownerStamp = stamp;
  }
}
