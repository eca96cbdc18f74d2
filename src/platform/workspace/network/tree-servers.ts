import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { mainWorkTree } from '../commands/sandbox-rules';
import { attempt, folderEntries, textOrEmpty } from '../files/attempt';
import { contains } from '../files/paths';
import type { Repository } from '../repository';

/** Databases and tunnels, by their process names. They run none of the project's code, wherever they were started. */
const INFRASTRUCTURE =
  /^(postgres|postmaster|mysqld|mariadbd|mongo[ds]|(redis|valkey)-server|memcached|clickhouse.*|cockroach|etcd|minio|nats-server|mailpit|ollama|ssh|kubectl|docker-proxy|rootlessport|pasta.*|slirp4netns)$/;

/**
 * Returns the inodes of the sockets of processes that were started in, or on a file of, one of the repository's work
 * trees. Such a server answers with that tree's code. Linux only.
 */
export function socketsOfWorkTrees(repository: Repository): Set<number> {
  const trees = workTreesOf(repository);
  const processes = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? `/proc/${name}` : []));
  return new Set(processes.filter((folder) => runsFilesOf(folder, trees)).flatMap(socketsOf));
}

/** The sentence that tells an agent why a port did not answer. */
export function describeTreeServer(port: number): string {
  return (
    `The server on port ${port} was started from another copy of the project, so it does not run the files under test, ` +
    'and is out of reach here. Start a server from these files, or declare one as a service. ' +
    `If it is a database, the owner can allow the host localhost:${port}.`
  );
}

function workTreesOf(repository: Repository): string[] {
  const records = join(repository.commonDir, 'worktrees');
  const linked = folderEntries(records).flatMap(({ name }) => {
    const gitFile = textOrEmpty(join(records, name, 'gitdir')).trim();
    return gitFile ? dirname(resolve(records, name, gitFile)) : [];
  });
  return [repository.root, ...mainWorkTree(repository), ...linked];
}

function runsFilesOf(folder: string, trees: string[]): boolean {
  const cwd = attempt(() => readlinkSync(`${folder}/cwd`));
  if (cwd === undefined) return false;
  const paths = [cwd, ...textOrEmpty(`${folder}/cmdline`).split('\0')].filter((path) => path.startsWith('/'));
  // A sandboxed process may see a checkout at the work tree's path.
  const isUsed = (tree: string): boolean =>
    paths.some((path) => contains(tree, path)) && identityOf(`${folder}/root${tree}`) === identityOf(tree);
  return trees.some(isUsed) && !INFRASTRUCTURE.test(textOrEmpty(`${folder}/comm`).trim());
}

function identityOf(path: string): string {
  const stats = attempt(() => statSync(path));
  return `${stats?.dev} ${stats?.ino}`;
}

function socketsOf(folder: string): number[] {
  return (attempt(() => readdirSync(`${folder}/fd`)) ?? []).flatMap((name) => {
    const [, inode] = /^socket:\[(\d+)\]$/.exec(attempt(() => readlinkSync(`${folder}/fd/${name}`)) ?? '') ?? [];
    return inode ? Number(inode) : [];
  });
}
