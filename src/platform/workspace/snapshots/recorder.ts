import { type Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Snapshot } from '../../../core/snapshot';
import { messageOf } from '../../../lib/user-error';
import { textOrEmpty } from '../files/attempt';
import { writeBytes } from '../files/bytes';
import { trackedButIgnored } from '../files/listing';
import { fileOf, isBehindLink, lstatOf, type RawPath, stampOf } from '../files/raw-paths';
import type { Repository } from '../repository';
import { copyCommitted } from './committed-objects';
import { hasCopy } from './copies';
import {
  addFiles,
  addStandIns,
  clearStaleLock,
  listIgnoredEntries,
  listStandIns,
  readStatus,
  rebuildIndex,
  removeFiles,
} from './index-file';
import type { PermissionLog } from './modes';
import { readObjects, register, writeRef } from './objects';
import { Overlay } from './overlay';
import { BIG_BYTES, QuotaBudget } from './quota';
import { isWaitingForRoom, reasonIn, whyUncopied } from './stand-ins';
import { latestRef, type Store } from './store';
import { entriesAt } from './trees';

const ATTEMPTS = 5;
/** Git compares times in whole seconds, so it can miss a second change to a file within this time. */
const SETTLING_MS = 2000;
/** How many files are looked at before yielding to the event loop. */
const FILES_A_TURN = 500;

interface Recorded {
  tree: Snapshot;
  /** The outermost ignored paths, if they were requested. Folders end in a slash. */
  ignored: RawPath[];
}

/** The changes that bring the index up to date. */
interface Update {
  toRemove: RawPath[];
  toAdd: RawPath[];
  toStandIn: Map<RawPath, string>;
  /** The files in `toAdd` whose permissions git would not keep. */
  unusual: Map<RawPath, Stats>;
}

/** Takes plain snapshots, one at a time. It caches enough that an unchanged tree costs only one git process. */
export class Recorder {
  private last?: { commit: string; tree: Snapshot };
  private excludes?: string;
  /** The state of the owner's index and ignore rules when `wanted` was last filled. */
  private ownerStamp?: string;
  /** Paths that belong in a snapshot although git's status may ignore them, and whether the index has them. */
  private readonly wanted = new Map<RawPath, boolean>();
  /** Paths that git's status skips, with the id of the stand-in for each. */
  private standIns?: Map<RawPath, string>;
  /** The stamps of files stored so soon after a change that git could miss another change of the same size. */
  private readonly unsettled = new Map<RawPath, string>();
  private readonly overlay: Overlay;

  constructor(
    private readonly repository: Repository,
    private readonly store: Store,
    private readonly modes: PermissionLog,
    private readonly quotaBytes?: number,
  ) {
    this.overlay = new Overlay(store);
  }

  /**
   * Takes a snapshot, with retries, because git fails if a file vanishes or shrinks while it is being read. To save a
   * system call for each file, the first try also assumes that a small one with the usual permissions can be read.
   */
  async snapshot(withIgnored = false): Promise<Recorded> {
    for (let tries = 1; ; tries++) {
      try {
        await clearStaleLock(this.store);
        return await this.record(withIgnored, tries === 1);
      } catch (error) {
        this.standIns = undefined;
        for (const path of this.wanted.keys()) this.wanted.set(path, false);
        if (tries === ATTEMPTS) throw new Error(`A snapshot failed: ${messageOf(error)}`, { cause: error });
        if (/index file (corrupt|smaller)|invalid object/.test(messageOf(error))) await rebuildIndex(this.store);
      }
    }
  }

  /** Includes these paths in later snapshots, even if git ignores them. */
  cover(paths: RawPath[]): void {
    for (const path of paths) if (!this.wanted.has(path)) this.wanted.set(path, false);
  }

  /** Removes the ignored files that are not in `before`. They entered the index while an ignore rule was missing. */
  async forgetIgnored(before: ReadonlyMap<RawPath, unknown>): Promise<void> {
    await this.copyExcludes();
    await this.write(await this.updateFor([], []));
    const leaked = (await listIgnoredEntries(this.store)).filter((path) => !before.has(path) && !this.wanted.has(path));
    await removeFiles(this.store, leaked);
    for (const path of leaked) this.unsettled.delete(path);
    this.standIns = undefined;
  }

  /** Returns the files whose content is stored nowhere, each with the reason. */
  async skipped(): Promise<[RawPath, string][]> {
    const standIns = (this.standIns ??= await listStandIns(this.store));
    const uncopied = [...standIns].filter(([, id]) => !hasCopy(this.store, id));
    const notes = await readObjects(
      this.store,
      uncopied.map(([, id]) => id),
    );
    return uncopied.map(([path, id]) => [path, whyUncopied(reasonIn(notes.get(id)))]);
  }

  private async record(withIgnored: boolean, trustsModes: boolean): Promise<Recorded> {
    await this.copyExcludes();
    const { indexed, changed, deleted, ignored } = await readStatus(this.store, withIgnored);
    const copying = copyCommitted(this.repository, this.store, changed);
    const [{ overlooked, update }] = await Promise.all([this.examine(changed, deleted, trustsModes), copying]).finally(
      () => copying,
    );
    const base = overlooked.length === 0 && indexed === this.last?.commit ? this.last?.tree : undefined;
    const overlaid = base && this.onlyAdds(update) && (await this.overlay.applyTo(base, update.toAdd));
    if (overlaid) {
      await this.noteModes(overlaid, update);
      return { tree: overlaid, ignored };
    }

    const covered = this.countCovered();
    await this.write(update);
    this.last = await this.commit();
    await this.noteModes(this.last.tree, update);
    // Git lists an ignored folder as a whole only while the index has no file in it, so the list may be out of date.
    const isStale = withIgnored && this.countCovered() !== covered;
    return { tree: this.last.tree, ignored: isStale ? (await readStatus(this.store, true)).ignored : ignored };
  }

  private async examine(
    changed: RawPath[],
    deleted: RawPath[],
    trustsModes: boolean,
  ): Promise<{ overlooked: RawPath[]; update: Update }> {
    await this.followOwner(changed.some((path) => /(^|\/)\.gitignore$/.test(path)));
    const overlooked = await this.overlooked(changed, deleted);
    return { overlooked, update: await this.updateFor([...changed, ...overlooked], deleted, trustsModes) };
  }

  private async noteModes(tree: Snapshot, { toAdd, unusual }: Update): Promise<void> {
    const entries = await entriesAt(this.store, tree, [...unusual.keys()]);
    for (const [index, [path, found]] of [...unusual].entries()) this.modes.note(path, entries[index]?.id ?? '', found);
    this.modes.noteFolders(this.store.root, toAdd);
  }

  private onlyAdds({ toRemove, toAdd, toStandIn }: Update): boolean {
    return toRemove.length + toStandIn.size === 0 && !toAdd.some((path) => this.wanted.has(path));
  }

  private countCovered(): number {
    return [...this.wanted.values()].filter(Boolean).length;
  }

  /**
   * Returns the changed files that `git status` missed, and removes them from the index so that git reads them again.
   */
  private async overlooked(changed: RawPath[], deleted: RawPath[]): Promise<RawPath[]> {
    const seen = new Set([...changed, ...deleted]);
    const overlooked: RawPath[] = [];
    for (const [path, stamp] of this.unsettled) {
      const isSettled = Date.now() - SETTLING_MS > (lstatOf(this.store.root, path)?.ctimeMs ?? 0);
      const isChanged = stampOf(lstatOf(this.store.root, path)) !== stamp;
      if (isChanged && !seen.has(path)) overlooked.push(path);
      if (isChanged || isSettled) this.unsettled.delete(path);
    }
    await removeFiles(this.store, overlooked);
    return overlooked;
  }

  /** Works out the changes that bring the index in line with the disk. */
  private async updateFor(changed: RawPath[], deleted: RawPath[], trustsModes = false): Promise<Update> {
    const { store, wanted } = this;
    const standIns = (this.standIns ??= await listStandIns(store));
    const unseen = [...[...wanted.keys()].filter((path) => !wanted.get(path)), ...standIns.keys()];
    const listed = new Set(changed);
    const overlaid = this.overlay.paths.filter((path) => !listed.has(path));
    const linked = new Set([...unseen, ...overlaid].filter((path) => isBehindLink(store.root, path)));
    const seen = new Set([...changed, ...overlaid]);
    const budget = new QuotaBudget(store, this.quotaBytes);
    const toRemove = [...deleted];
    const toAdd: RawPath[] = [];
    const toStandIn = new Map<RawPath, string>();
    const unusual = new Map<RawPath, Stats>();

    for (const [index, path] of [...new Set([...seen, ...unseen])].entries()) {
      if (index % FILES_A_TURN === FILES_A_TURN - 1) await nextTurn();
      // This call is synchronous because a first snapshot makes it for every file, and promises are several times
      // slower.
      const found = linked.has(path) ? undefined : lstatOf(store.root, path);
      const standIn = standIns.get(path);
      if (found && isWaitingForRoom(path, found, standIn)) continue;
      const isPlain = trustsModes && !standIn && found && found.size <= BIG_BYTES && this.modes.isUsual(found);
      const id = !isPlain && found?.isFile() && (await budget.standInOf(path, fileOf(store.root, path), found));
      if (id) {
        if (id !== standIn) toStandIn.set(path, id);
        continue;
      }
      const isStorable = found?.isFile() || found?.isSymbolicLink();
      if (standIns.delete(path) || (!isStorable && seen.has(path))) toRemove.push(path);
      if (isStorable) toAdd.push(path);
      if (found && isStorable && !this.modes.isUsual(found)) unusual.set(path, found);
      if (found && isStorable && Date.now() - found.ctimeMs < SETTLING_MS) this.unsettled.set(path, stampOf(found));
    }
    return { toRemove, toAdd, toStandIn, unusual };
  }

  private async write({ toRemove, toAdd, toStandIn }: Update): Promise<void> {
    const { store, wanted } = this;
    await removeFiles(store, toRemove);
    await addFiles(store, toAdd);
    await addStandIns(store, toStandIn);
    for (const [path, id] of toStandIn) this.standIns?.set(path, id);
    for (const path of toRemove) if (wanted.has(path)) wanted.set(path, false);
    for (const path of toAdd) if (wanted.has(path)) wanted.set(path, true);
    this.overlay.clear();
  }

  /** Saves the index as a snapshot. HEAD moves to it only so that the next `git status` lists just the new changes. */
  private async commit(): Promise<{ commit: string; tree: Snapshot }> {
    const { store } = this;
    const tree = (await store.git(['write-tree'])).toString().trim();
    const commit = await register(store, tree);
    await writeRef(store, latestRef(store, 'plain'), commit);
    await writeRef(store, 'HEAD', `ref: ${latestRef(store, 'plain')}`);
    return { commit, tree };
  }

  private async copyExcludes(): Promise<void> {
    const owners = textOrEmpty(join(this.repository.commonDir, 'info/exclude'), 'latin1');
    if (owners === this.excludes) return;
    await writeBytes(this.store.dir, 'info/exclude', Buffer.from(`${owners}\n/.agent\n`, 'latin1'));
    this.excludes = owners;
    this.ownerStamp = undefined;
  }

  private async followOwner(rulesChanged: boolean): Promise<void> {
    const index = lstatOf(this.repository.gitDir, 'index');
    const stamp = `${index?.ino} ${index?.size} ${index?.mtimeMs}`;
    if (stamp === this.ownerStamp && !rulesChanged) return;
    // A failure is ignored: if a command has broken the owner's git data, the snapshot must still record that.
    const tracked = await trackedButIgnored(this.repository.root, 'latin1').catch(() => undefined);
    if (!tracked) return;
    this.cover(tracked);
    this.ownerStamp = stamp;
  }
}
