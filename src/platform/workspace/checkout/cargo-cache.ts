import { posix } from 'node:path';
import { isBehindLink, type RawPath } from '../files/raw-paths';
import { namesIn, textIn } from '../files/read-raw';

/**
 * Returns the parts of Cargo's `target/` that were compiled from downloaded crates. They take minutes to build, and no
 * file of the project goes into them. The project's own output is never kept: Cargo judges it by file times, trusts a
 * build script to name its inputs, and leaves programs behind whose source is gone.
 */
export function compiledCrates(root: string, tracked: Set<RawPath>): Set<RawPath> {
  const named = (name: string): RawPath[] => [...tracked].filter((path) => path === name || path.endsWith(`/${name}`));
  // Vendored crates are files of the project, but Cargo treats them as downloads that never change.
  if (named('.cargo-checksum.json').length > 0) return new Set();
  const list = (folder: RawPath): string[] => (isBehindLink(root, `${folder}/`) ? [] : namesIn(root, folder));

  const kept = new Set<RawPath>();
  for (const project of named('Cargo.toml').map((path) => posix.dirname(path))) {
    const downloaded = downloadedIn(root, posix.join(project, 'Cargo.lock'));
    for (const profile of ['debug', 'release'].map((name) => posix.join(project, 'target', name))) {
      const units = list(`${profile}/.fingerprint`).filter((unit) => downloaded.has(unit.replace(/-\w+$/, '')));
      const hashes = new Set(units.map(hashIn));
      for (const folder of ['.fingerprint', 'build', 'deps'].map((name) => `${profile}/${name}`)) {
        for (const name of list(folder)) if (hashes.has(hashIn(name) ?? '')) kept.add(`${folder}/${name}`);
      }
    }
  }
  return kept;
}

/** Reads the names of a lock file's packages that have a source, leaving out any that a local package shares. */
function downloadedIn(root: string, lockFile: RawPath): Set<string> {
  const packages = textIn(root, lockFile)
    .split('[[package]]')
    .map((block) => ({
      name: /^name = "(.+)"/m.exec(block)?.[1] ?? '',
      isLocal: !/^source = /m.test(block),
    }));
  const local = new Set(packages.filter(({ isLocal }) => isLocal).map(({ name }) => name));
  return new Set(packages.map(({ name }) => name).filter((name) => !local.has(name)));
}

function hashIn(name: string): string | undefined {
  return /-([0-9a-f]{16})(\.|$)/.exec(name)?.[1];
}

/** Whether this is a file that any Cargo command may write or rewrite, and so no part of an install's result. */
export function isCargoCache(path: RawPath): boolean {
  return /(^|\/)target\/(\.rustc_info\.json|CACHEDIR\.TAG)$/.test(path);
}
