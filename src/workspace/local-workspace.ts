import { commandEnvironment } from './commands/environment';
import { runCommand } from './commands/run';
import { confinement, findSandbox } from './commands/sandbox';
import { readBytes, readEntries, writeBytes } from './files/bytes';
import { listFiles } from './files/listing';
import { ignoresCase, resolvePath } from './files/paths';
import { search } from './files/search';
import { editText, readLines, writeText } from './files/text';
import { queue } from './queue';
import type { Repository } from './repository';
import { maskOf } from './secrets';
import { changesBetween, patchBetween } from './snapshots/compare';
import { Recorder } from './snapshots/recorder';
import { restore } from './snapshots/restore';
import { openStore, type Store } from './snapshots/store';
import type { Workspace } from './workspace';

/** The workspace on this machine. `secrets` are key values, which no command is given and no result shows. */
export function openWorkspace(repository: Repository, options: { snapshotDir: string; secrets: string[] }): Workspace {
  const { root } = repository;
  const { snapshotDir, secrets } = options;
  const mask = maskOf(secrets);
  const resolve = (path: string): Promise<string> => resolvePath(root, path);
  const sandbox = once(findSandbox);
  const store = once<Store>(() => openStore(repository, snapshotDir));
  const recorder = once(async () => new Recorder(repository, await store()));
  const writing = queue();
  const recording = queue();

  return {
    resolve,
    ignoresCase: () => ignoresCase(root),
    read: async (path, range) => readLines(root, await resolve(path), range, mask),
    write: (path, content) => writing(async () => writeText(root, await resolve(path), content, mask)),
    edit: (path, change) => writing(async () => editText(root, await resolve(path), change, mask)),
    search: async (query) => search(root, { ...query, path: await resolve(query.path) }, mask),
    files: () => listFiles(root),

    readBytes: async (path, maxBytes) => readBytes(root, await resolve(path), maxBytes),
    writeBytes: (path, bytes) => writing(async () => writeBytes(root, await resolve(path), bytes)),
    entries: async (path) => (await readEntries(root, await resolve(path))).map((entry) => entry.name),

    async run({ command, timeoutSeconds, confine, hidden = [], env: added }, signal) {
      const prefix = confine
        ? await confinement(await sandbox(), { repository, snapshotDir, fence: confine, hidden })
        : [];
      const env = { ...commandEnvironment(process.env, secrets), ...added };
      return runCommand({ command, timeoutSeconds, prefix, cwd: root, env, mask }, signal);
    },
    sandbox,

    snapshot: () => recording(async () => (await recorder()).snapshot()),
    changes: async (from, to) => changesBetween(await store(), from, to),
    diff: async (from, to, what) => patchBetween(await store(), { from, to, ...what }, mask),
    restore: (snapshot, paths) => recording(async () => restore(await store(), await recorder(), snapshot, paths)),
  };
}

/** Keeps the first success. A failure is tried again at the next call. */
function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () =>
    (made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    }));
}
