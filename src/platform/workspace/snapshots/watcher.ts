import { readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Snapshot } from '../../../core/snapshot';
import { codeOf } from '../../../lib/user-error';
import { lineage } from '../files/paths';
import { fileOf, lstatOf, type RawPath, settledStampOf, stampOf } from '../files/raw-paths';
import type { Repository } from '../repository';
import type { Watch } from '../workspace';
import { hasCopy } from './copies';
import { type Entry, GAPS, isSame, modeOf, MODES } from './entry';
import { GuardedPaths, HUGE, reservedFiles } from './guarded-paths';
import { register, writeObject, writeRef } from './objects';
import { listOf, type Permissions, PERMISSIONS_FILE, permissionsAt } from './permissions';
import { isReserved, type Place, placeOf } from './places';
import type { QuotaBudget } from './quota';
import { isWaitingForRoom, obstacleTo, REASONS, whyUncopied } from './stand-ins';
import { latestRef, type Store } from './store';
import { graft } from './trees';

/** Limits the files whose permissions are recorded, since each costs a system call at every snapshot. */
const MAX_PERMISSIONS = 2000;

/** An entry that the plain snapshot lacks. `why` is set if its content is not stored, and gives the reason. */
interface Extra extends Entry {
  stamp?: string;
  why?: string;
}

/**
 * Builds watched snapshots: a plain snapshot plus the ignored and reserved files that a fence guards. It never touches
 * the index that plain snapshots use.
 */
export class Watcher {
  private guarded?: GuardedPaths;
  private extras = new Map<RawPath, Extra>();
  private last?: { plain: Snapshot; tree: Snapshot };

  constructor(
    private readonly repository: Repository,
    private readonly store: Store,
  ) {}

  /** `ignored` lists the outermost ignored paths; folders end in a slash. */
  async extend(plain: Snapshot, ignored: RawPath[], watch: Watch, budget: QuotaBudget): Promise<Snapshot> {
    const { repository, store } = this;
    if (!this.guarded || !isDeepStrictEqual(this.guarded.fence, watch.fence)) {
      this.guarded = new GuardedPaths(store.root, structuredClone(watch.fence));
    }
    const { guarded } = this;
    const isGuarded = (path: RawPath): boolean => guarded.isForbidden(path) || (isReserved(path) && path !== '.git');
    const extras = new Map<RawPath, Extra>();
    for (const [start, files] of [...(watch.reserved ? reservedFiles(repository) : []), ...guarded.among(ignored)]) {
      if (!files) extras.set(start, { ...GAPS[isGuarded(start) ? 'forbidden' : 'other'], why: HUGE });
      for (const path of files ?? []) {
        const place = placeOf(repository, path);
        const extra = place && (await this.read(path, place, budget));
        if (extra) extras.set(path, extra);
      }
    }
    const held = [...extras].filter(([, { mode }]) => mode !== MODES.gap).map(([path]) => path);
    const permissions = this.permissionsOf([...held, ...(await guarded.within(store, plain))], isGuarded);
    if (permissions.size > 0) {
      extras.set(PERMISSIONS_FILE, { mode: MODES.file, id: await writeObject(store, 'blob', listOf(permissions)) });
    }
    return this.commit(plain, extras);
  }

  skipped(): [RawPath, string][] {
    return [...this.extras].flatMap(([path, { why }]) => (why ? [[path, why] as [RawPath, string]] : []));
  }

  private async commit(plain: Snapshot, extras: Map<RawPath, Extra>): Promise<Snapshot> {
    const isAsBefore =
      extras.size === this.extras.size && [...extras].every(([path, extra]) => isSame(extra, this.extras.get(path)));
    if (this.last?.plain !== plain || !isAsBefore) {
      const { store } = this;
      const tree = extras.size === 0 ? plain : await graft(store, plain, extras);
      const latest = latestRef(store, 'watched');
      if (tree === plain) rmSync(join(store.dir, latest), { force: true });
      else await writeRef(store, latest, await register(store, tree, plain));
      this.last = { plain, tree };
    }
    this.extras = extras;
    return this.last.tree;
  }

  /**
   * Reads the permissions of these files (the shallowest, if there are too many) and of the guarded folders above them.
   */
  private permissionsOf(files: RawPath[], isGuarded: (path: RawPath) => boolean): Permissions {
    const chosen = files.length > MAX_PERMISSIONS ? shallowest(files, MAX_PERMISSIONS) : files;
    const folders = new Set(chosen.flatMap((path) => lineage(path).slice(0, -1)));
    const permissions: Permissions = new Map();
    for (const path of [...chosen, ...[...folders].filter(isGuarded)]) {
      const place = placeOf(this.repository, path);
      const bits = place && permissionsAt(place);
      if (bits !== undefined) permissions.set(path, bits);
    }
    return permissions;
  }

  private async read(path: RawPath, place: Place, budget: QuotaBudget): Promise<Extra | undefined> {
    const [known, found] = [this.extras.get(path), lstatOf(place.base, place.path)];
    if (!found?.isFile() && !found?.isSymbolicLink()) return undefined;
    if (known?.stamp === stampOf(found) || isWaitingForRoom(place.path, found, known?.id)) return known;
    const stamp = settledStampOf(found);
    const file = fileOf(place.base, place.path);
    try {
      const standIn = found.isFile() && (await budget.standInOf(place.path, file, found));
      if (standIn) {
        const why = hasCopy(this.store, standIn) ? undefined : whyUncopied(obstacleTo(file, found) ?? REASONS.quota);
        return { mode: MODES.file, id: standIn, stamp, why };
      }
      const bytes = found.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer');
      return { mode: modeOf(found), id: await writeObject(this.store, 'blob', bytes), stamp };
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  }
}

function shallowest(paths: RawPath[], count: number): RawPath[] {
  const levels: RawPath[][] = [];
  for (const path of paths.toSorted()) (levels[path.split('/').length] ??= []).push(path);
  return levels.flat().slice(0, count);
}
