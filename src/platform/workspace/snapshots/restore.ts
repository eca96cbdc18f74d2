import type { Move } from '../../../core/slices';
import type { Edit } from '../../../core/snapshot';
import { UserError } from '../../../lib/user-error';
import { reasonOf } from '../files/bytes';
import { isAmong, lineage } from '../files/paths';
import { rawOf, type RawPath, readableOf } from '../files/raw-paths';
import { requireSnapshots } from './archive';
import { differences } from './compare';
import { hasCopy } from './copies';
import { entryOf, MODES } from './entry';
import { plainOf, readObjects, sizesOf } from './objects';
import { permissionsIn, setPermissions } from './permissions';
import { isReserved, type Place, placeOf } from './places';
import type { Recorder } from './recorder';
import { holds, replaceFile } from './replace-file';
import { isStandIn } from './stand-ins';
import type { Store } from './store';
import { type Difference, entriesAt, entriesOf } from './trees';
import type { StoreContext } from './versions';

const NOT_STORED = 'no copy of it was kept, since it was too large or could not be read';
const BATCH_BYTES = 50_000_000;
const IGNORE_RULES = /(^|\/)\.gitignore$|^\.git\/info\/exclude$/;

/** One attempt to restore files. It collects the reason for each path that fails, instead of stopping at the first. */
class RestoreAttempt {
  readonly problems = new Map<RawPath, string>();

  constructor(private readonly storing: StoreContext) {}

  async at(path: RawPath, action: (place: Place) => Promise<void> | void): Promise<void> {
    try {
      await action(placeOf(this.storing.repository, path) ?? refuseUncovered(path));
    } catch (error) {
      this.problems.set(path, reasonOf(error));
    }
  }

  /** `bytes` is the content of the blob `after`. */
  replace({ path, before, after }: Difference, bytes: Buffer = Buffer.alloc(0)): Promise<void> {
    const { store, modes } = this.storing;
    return this.at(path, async (place) => {
      if (before?.mode === MODES.gap) {
        if (!after) throw new Error('it holds more than a snapshot can keep, so what is new in it stays');
      } else if (after && (after.mode === MODES.gap || (isStandIn(bytes) && !hasCopy(store, after.id)))) {
        if (holds(place, after)) return;
        throw new Error(NOT_STORED);
      }
      await replaceFile(store, modes, { path, place, before, after: after && { ...after, bytes } });
    });
  }

  refuseProblems(verb: string): void {
    const lines = [...this.problems].map(([path, why]) => `${readableOf(path)} was not ${verb}: ${why}.`);
    if (lines.length > 0) throw new UserError(lines.join('\n'));
  }
}

/** Applies one edit. No git process is needed, since both versions were just stored as loose objects. */
export async function applyEdit(context: StoreContext, edit: Edit): Promise<void> {
  const attempt = new RestoreAttempt(context);
  const after = entryOf(edit.after);
  const bytes = after && (await readObjects(context.store, [after.id])).get(after.id);
  await attempt.replace({ path: rawOf(edit.path), before: entryOf(edit.before), after }, bytes);
  attempt.refuseProblems('written');
}

/** Restores every path that it can, then throws an error that lists the rest. A folder includes all of its files. */
export async function restore(
  context: StoreContext & { recorder: Recorder },
  { from, to, paths }: Move,
): Promise<void> {
  const { repository, store, recorder } = context;
  requireSnapshots(store, from, to);
  const named = paths.map(rawOf);
  // A snapshot that watched reserved data always holds `.git/config`.
  const [hasReserved] = await entriesAt(store, to, ['.git/config']);
  const uncovered = named.find((path) => !placeOf(repository, path) || (isReserved(path) && !hasReserved));
  if (uncovered !== undefined) refuseUncovered(uncovered);

  const attempt = new RestoreAttempt(context);
  const isNamed = isAmong(paths);
  const above = new Set(named.flatMap(lineage));
  const isWanted = (path: RawPath): boolean => above.has(path) || isNamed(readableOf(path));
  const plain = await plainOf(store, to);
  const permissions = [...(plain === to ? [] : await permissionsIn(store, to))].filter(([path]) => isWanted(path));
  const files = await entriesAt(
    store,
    to,
    permissions.map(([path]) => path),
  );
  for (const [path, bits] of permissions.filter((_, index) => !files[index])) {
    // A command may have removed a folder's permissions, which must come back before its files can be restored.
    await attempt.at(path, (place) => setPermissions(place, bits | 0o700));
  }

  // Besides the named paths, this includes any file or link that is where one of them needs a folder.
  const changed = (await differences(store, from, to)).filter(
    ({ path, before, after }) => isNamed(readableOf(path)) || (above.has(path) && !after && before?.mode !== MODES.gap),
  );
  const gaps = (await differences(store, from, to)).filter(({ after }) => after?.mode === MODES.gap);
  for (const removal of changed.filter(({ after }) => !after)) {
    // A file inside a gap is not removed, because the snapshot does not say whether it was there.
    const gap = gaps.find(({ path }) => removal.path.startsWith(`${path}/`));
    if (gap) attempt.problems.set(gap.path, NOT_STORED);
    else await attempt.replace(removal);
  }
  const written = changed.filter(({ after }) => after);
  for await (const [difference, bytes] of withContents(store, written)) await attempt.replace(difference, bytes);
  for (const [path, bits] of permissions.reverse()) await attempt.at(path, (place) => setPermissions(place, bits));

  const restored = written.map(({ path }) => path).filter((path) => !isReserved(path) && !attempt.problems.has(path));
  const plainly = await entriesAt(store, plain, restored);
  recorder.cover(restored.filter((_, index) => plainly[index]));
  if (changed.some(({ path }) => IGNORE_RULES.test(path))) await recorder.forgetIgnored(await entriesOf(store, plain));
  attempt.refuseProblems('restored');
}

/** Yields each difference with its new content, reading in batches to bound memory. */
async function* withContents(store: Store, changed: Difference[]): AsyncGenerator<[Difference, Buffer | undefined]> {
  const idsOf = (some: Difference[]): string[] =>
    some.flatMap(({ after }) => (after && after.mode !== MODES.gap ? after.id : []));
  const sizes = await sizesOf(store, idsOf(changed));
  const batches: Difference[][] = [];
  let total = 0;
  for (const difference of changed) {
    total += sizes.get(difference.after?.id ?? '') ?? 0;
    (batches[Math.floor(total / BATCH_BYTES)] ??= []).push(difference);
  }
  for (const batch of Object.values(batches)) {
    const objects = await readObjects(store, idsOf(batch));
    for (const difference of batch) yield [difference, objects.get(difference.after?.id ?? '')];
  }
}

function refuseUncovered(path: RawPath): never {
  throw new UserError(`${readableOf(path)} cannot be restored: no snapshot covers it.`);
}
