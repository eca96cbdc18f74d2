import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { commandEnvironment } from './commands/environment';
import { runCommand } from './commands/run';
import { confinement, findSandbox } from './commands/sandbox';
import { readBytes, readEntries, writeBytes } from './files/bytes';
import { listFiles } from './files/listing';
import { ignoresCase, resolvePath } from './files/paths';
import { search } from './files/search';
import { editText, readLines, writeText } from './files/text';
import { once, queue } from './queue';
import type { Repository } from './repository';
import { maskOf } from './secrets';
import { openSnapshots } from './snapshots/snapshots';
import type { Workspace } from './workspace';

interface Options {
  /** The workspaces of several work trees may share one, within one process. */
  snapshotDir: string;
  /** Key values, which no command is given and no result shows. */
  secrets: string[];
  /** Once the snapshots take nearly this much, new versions of big files get stand-ins. */
  quotaBytes?: number;
}

/** The workspace on this machine. */
export function openWorkspace(repository: Repository, options: Options): Workspace {
  const { root } = repository;
  const { snapshotDir, secrets, quotaBytes } = options;
  const mask = maskOf(secrets);
  const resolve = (path: string): Promise<string> => resolvePath(root, path);
  const sandbox = once(findSandbox);
  const writing = queue();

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
    changedAt: (paths) =>
      Promise.all(paths.map(async (path) => (await lstat(join(root, path)).catch(() => undefined))?.ctimeMs)),
    entries: async (path) => (await readEntries(root, await resolve(path))).map((entry) => entry.name),

    async run({ command, timeoutSeconds, confine, hidden = [], env: added }, signal) {
      const prefix = confine
        ? await confinement(await sandbox(), { repository, snapshotDir, fence: confine, hidden })
        : [];
      const env = { ...commandEnvironment(process.env, secrets), ...added };
      return runCommand({ command, timeoutSeconds, prefix, cwd: root, env, mask }, signal);
    },
    sandbox,

    ...openSnapshots(repository, { snapshotDir, quotaBytes, mask }),
  };
}
