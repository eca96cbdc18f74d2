import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Snapshot } from '../../core/snapshot';
import { UserError } from '../../lib/user-error';
import { checkoutsFolderOf, projectFolderOf } from './branches/worktree';
import { Browsing, usableBrowser } from './browser/browse';
import { readUploads } from './browser/uploads';
import { saveIgnored, unnamedIgnored } from './checkout/save-ignored';
import { serveCheckouts } from './checkout/served-checkouts';
import { commandEnvironment } from './commands/environment';
import { FollowedCommands } from './commands/follow';
import { NOTHING_PRIVATE, privateFolders } from './commands/home/private-folders';
import { ProcessRegistry } from './commands/process-registry';
import { ReadOnlyPaths } from './commands/read-only-paths';
import { relocated } from './commands/relocated-environment';
import { type CommandContext, runCommand, withoutFolder } from './commands/run';
import { confinement, findSandbox } from './commands/sandbox';
import { allowNoSandbox, allowsNoSandbox } from './commands/sandbox-cure';
import { mainWorkTree, type Rule } from './commands/sandbox-rules';
import { envSecrets, projectMask } from './credentials/env-files';
import { credentialSelector } from './credentials/in-repository';
import { listWithheld, withhold } from './credentials/withhold';
import { readBytes, readEntries, requireWritable, writeBytes as replaceBytes } from './files/bytes';
import { displacedBy } from './files/displaced';
import { readImage, temporaryImage } from './files/image';
import { isTracked, listFiles } from './files/listing';
import { OwnFiles } from './files/own-files';
import { PathFinder } from './files/path-finder';
import { ignoresCase, resolvePath, resolveText } from './files/paths';
import { lstatOf, rawOf } from './files/raw-paths';
import { search } from './files/search';
import { diskAt, readingOnce, type Source } from './files/source';
import { changedText, readLines } from './files/text';
import { freeBytes } from './free-bytes';
import { checkedOutSince, headOf } from './head';
import { request } from './http/request';
import { exposeServers } from './network/network-pool';
import { knownHosts } from './network/package-sources';
import { distrustPrograms, ownPath } from './own-path';
import { once, queue } from './queue';
import type { Repository } from './repository';
import { accepts } from './services/ports';
import { Services } from './services/services';
import { openSnapshots } from './snapshots/snapshots';
import { MAX_STORED_BYTES } from './snapshots/stand-ins';
import { storedTrees } from './snapshots/stored-tree';
import type { Command, CommandResult, TextChange, Workspace } from './workspace';

type Confined = CommandContext & { rules: Rule[] };

interface Options {
  /** The folder of the snapshot store. Within one process, several workspaces may share it. */
  snapshotDir: string;
  /** The API keys. They are removed from each command's environment and masked in every result. */
  secrets: string[];
  /** When the store nears this size, new versions of big files are replaced by stand-ins. */
  quotaBytes?: number;
  /** The owner's repository, if the workspace is a mission's worktree. */
  owner?: Repository;
}

/** Opens the `Workspace` for a repository on this machine. */
export function openWorkspace(repository: Repository, options: Options): Workspace {
  const { root } = repository;
  const { snapshotDir, secrets, quotaBytes, owner = repository } = options;
  distrustPrograms(owner.root);
  const mask = projectMask(repository, secrets);
  const resolve = (path: string): Promise<string> => Promise.resolve().then(() => resolvePath(root, path));
  const sandbox = once(findSandbox);
  const pathFinder = new PathFinder(root);
  const writing = queue();
  const disk = diskAt(root);
  const treeOf = storedTrees(snapshotDir);
  const locate = async (path: string, snapshot?: Snapshot): Promise<[Source, string]> =>
    snapshot === undefined ? [disk, await resolve(path)] : [await treeOf(snapshot), resolveText(root, path)];
  const ownFiles = new OwnFiles(root);
  const writeBytes: Workspace['writeBytes'] = (path, bytes) =>
    writing(async () => ownFiles.write(await resolve(path), bytes));
  const changeText = (written: string, change: TextChange): Promise<{ line: number }> =>
    writing(async () => {
      const path = await resolve(written);
      const { bytes, line } = await changedText(disk, path, change, mask);
      await replaceBytes(root, path, bytes);
      return { line };
    });
  const { storeBytes, ...snapshots } = openSnapshots(repository, { snapshotDir, quotaBytes, mask });
  const registry = new ProcessRegistry(join(repository.commonDir, 'longhaul/processes'));
  const endAbandoned = once(() => registry.endAbandoned());
  const contextFor = async (wanted: Omit<Command, 'timeoutSeconds'>, cwd: string): Promise<Confined> => {
    const { confine: fence, hidden = [], relayFolder, isReadOnly } = wanted;
    const withheld = withhold(repository, secrets, wanted);
    const { rules: privateRules, redirect } = fence
      ? await privateFolders(repository, wanted, withheld)
      : NOTHING_PRIVATE;
    return {
      ...(fence
        ? await confinement(
            await sandbox(),
            { repository, pathFinder, snapshotDir, fence, hidden, privateRules, relayFolder, isReadOnly },
            cwd,
          )
        : { prefix: [], rules: [] }),
      cwd,
      // Several test runners watch for ever unless CI is set.
      env: {
        ...redirect(relocated(withheld.env, owner.root, root)),
        CI: 'true',
        // Development could otherwise plant a program that runs in the place of the agent that reviews it.
        ...(fence && isReadOnly && { PATH: ownPath() }),
        ...wanted.env,
      },
      mask: withheld.mask,
      registry,
      network: fence && { root: owner.root, hosts: wanted.hosts },
    };
  };
  const { checkoutAt, ...checkouts } = serveCheckouts(owner, options, root);
  const launchOf = async <Wanted extends Command>(command: Wanted): Promise<(Wanted & Confined) | CommandResult> => {
    if (command.checkout !== undefined) return checkoutAt(command.checkout).launchOf({ ...command, rules: [] });
    const cwd = await resolve(command.cwd ?? '');
    if (cwd !== '' && (await disk.kindOf(cwd)) !== 'folder') return withoutFolder(cwd);
    return { ...command, ...(await contextFor(command, join(root, cwd))) };
  };
  /** What the sandbox makes read-only in the work tree, by the command's handle. */
  const readOnly = new Map<number | 'services', ReadOnlyPaths>();
  const followed = new FollowedCommands();
  const services = new Services();
  const browsing = new Browsing(owner.root, mask, () => commandEnvironment(process.env, secrets));

  return {
    resolve,
    ignoresCase: () => ignoresCase(root),
    async read(written, range) {
      const [source, path] = await locate(written, range.snapshot);
      if (credentialSelector(repository)(path))
        throw new UserError(`${path} holds the owner's credentials, which no model may read.`);
      const image = range.withImage ? await readImage(source, path) : undefined;
      if (image) return { lines: [], totalLines: 0, image };
      if (!range.withVersion) return readLines(source, path, range, mask);
      const file = readingOnce(source);
      const read = await readLines(file.source, path, range, mask);
      return { ...read, version: file.bytes && (await storeBytes(path, file.bytes)) };
    },
    temporaryImage: (path, since) =>
      temporaryImage(path, since, [
        root,
        repository.commonDir,
        checkoutsFolderOf(repository),
        ...mainWorkTree(repository),
      ]),
    async prepareEdit(written, change) {
      const [path, file] = [await resolve(written), readingOnce(disk)];
      const { bytes, line } = await changedText(file.source, path, change, mask);
      if (file.bytes) requireWritable(root, path);
      const before = file.bytes && (await storeBytes(path, file.bytes));
      return { edit: { path, before, after: await storeBytes(path, bytes) }, line };
    },
    write: async (path, content) => void (await changeText(path, { new: content })),
    edit: changeText,
    async search(query) {
      const [source, path] = await locate(query.path, query.snapshot);
      return search(source, { ...query, path }, mask, credentialSelector(repository));
    },
    files: (names) => listFiles(root, names && ((name) => names.includes(name.toLowerCase()))),
    isTracked: (path) => isTracked(root, path),
    texts: async (snapshot, paths, maxBytes) =>
      (await (await treeOf(snapshot)).texts(paths, maxBytes)).map((text) => text && mask(text)),

    readBytes: async (path, maxBytes) => readBytes(root, await resolve(path), maxBytes),
    writeBytes,
    replaceBytes: async (path, bytes) => displacedBy(join(root, await resolve(path)), () => writeBytes(path, bytes)),
    removeOwnFile: (path) => writing(async () => ownFiles.remove(await resolve(path))),
    ownFiles: (paths) => writing(() => ownFiles.among(paths)),
    changedAt: (paths) => Promise.resolve(paths.map((path) => lstatOf(root, rawOf(path))?.ctimeMs)),
    largeAmong: (paths) =>
      Promise.resolve(paths.filter((path) => (lstatOf(root, rawOf(path))?.size ?? 0) > MAX_STORED_BYTES)),
    entries: async (path) => (await readEntries(root, await resolve(path))).map((entry) => entry.name),
    disks() {
      const folders = [root, tmpdir(), homedir(), projectFolderOf(owner, 'checkouts')].filter((each) =>
        existsSync(each),
      );
      return Promise.resolve(folders.map((folder) => ({ folder, freeBytes: freeBytes(folder) })));
    },
    saveIgnored: (wanted) => saveIgnored(owner, snapshotDir, wanted),
    unnamedIgnored: (wanted) => unnamedIgnored(owner, snapshotDir, wanted),
    head: () => headOf(repository),
    checkedOutSince: (head, suspected) => checkedOutSince(repository, head, suspected),

    async run(command, signal) {
      const launch = await launchOf(command);
      return 'output' in launch ? launch : runCommand(launch, signal);
    },
    async start(command) {
      const launch = await launchOf(command);
      const paths = new ReadOnlyPaths(root, 'rules' in launch ? launch.rules : []);
      const handle = await followed.start(launch);
      readOnly.set(handle, paths);
      return handle;
    },
    readOnlyAmong: (command, paths) =>
      Promise.resolve(readOnly.get(command)?.among(paths) ?? { held: [], replaced: [] }),
    progress: (handle) => followed.progress(handle),
    writeLine: async (handle, line) => followed.peers.get(handle)?.writeLine(line),
    readLine: async (handle) => followed.peers.get(handle)?.readLine(),
    openRelay: () => followed.openRelay(mask),
    end: (handle) => followed.end(handle),
    endAbandoned,
    sandbox,
    allowsNoSandbox: () => Promise.resolve(allowsNoSandbox()),
    allowNoSandbox: () => Promise.resolve().then(allowNoSandbox),
    withheld: (allowed) => Promise.resolve().then(() => listWithheld(repository, allowed)),
    envSecrets: () => Promise.resolve(envSecrets(repository)),
    knownHosts: () => knownHosts(owner.root),

    async startServices(wanted, signal) {
      await endAbandoned();
      readOnly.delete('services');
      const serviceContext = async (command: string): Promise<CommandContext> => {
        const context = await contextFor({ ...wanted, command }, root);
        if (!readOnly.has('services')) readOnly.set('services', new ReadOnlyPaths(root, context.rules));
        return context;
      };
      return services.start(wanted, serviceContext, signal);
    },
    stopServices: () => services.stop(),
    isListening: (port) => exposeServers().then(() => accepts(port)),
    request: (wanted, signal) => exposeServers().then(() => request(wanted, mask, signal)),
    browser: () =>
      Promise.resolve(usableBrowser()).then((found) => ('missing' in found ? found : { name: found.name })),
    browse: async (visit, signal) => browsing.visit(visit, await readUploads(repository, visit), signal),
    closeBrowser: () => browsing.close(),

    ...snapshots,
    ...checkouts,
  };
}
