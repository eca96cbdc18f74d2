import type { Snapshot } from '../../../core/snapshot';
import { INCLUDE_FILE, includedFiles } from '../branches/copy-work-tree';
import { lstatOf, type RawPath, stampOf } from '../files/raw-paths';
import { namesIn } from '../files/read-raw';
import { type Environment, environmentsIn } from '../python/environments';
import { sitePackagesOf } from '../python/packages';
import { readSnapshotFile } from '../snapshots/snapshot-reader';

/** Where a checkout gets its ignored files: the owner's folder, or a saved copy of them. */
export interface IgnoredSource {
  /** The folder that holds the files and the environments. */
  root: string;
  /** The files, each with a stamp that changes when it does. */
  files: Map<RawPath, string>;
  /** The virtual environments that a tree with these files leaves room for. */
  environments(tracked: Set<RawPath>): StampedEnvironment[];
  /** Whether these are all of the owner's ignored files. Installed packages are then wanted too, just as they are. */
  isAll: boolean;
  /** The tree beside which the copy was saved. */
  savedWith?: Snapshot;
}

export interface StampedEnvironment extends Environment {
  stamp: string;
}

/** Lists the owner's ignored files that `copy` or the `.worktreeinclude` of `base` names. */
export async function namedFiles(
  owner: string,
  { snapshotDir, base, copy = [] }: { snapshotDir: string; base: Snapshot; copy?: string[] },
): Promise<RawPath[]> {
  const rules = await readSnapshotFile(snapshotDir, base, INCLUDE_FILE);
  return includedFiles(owner, { globs: copy, rules: Buffer.from(rules ?? []).toString() });
}

/** Takes the `named` files and the virtual environments from the owner's folder, as they are now. */
export function presentIgnored(owner: string, named: RawPath[]): IgnoredSource {
  return {
    root: owner,
    files: new Map(named.map((path) => [path, stampOf(lstatOf(owner, path))])),
    environments: (tracked) =>
      environmentsIn(owner, tracked).map((each) => ({ ...each, stamp: stampOfEnvironment(owner, each.path) })),
    isAll: false,
  };
}

/** Returns a text that changes when the owner installs or removes a package. */
function stampOfEnvironment(owner: string, environment: RawPath): string {
  const sitePackages = sitePackagesOf(owner, environment);
  const names = namesIn(owner, sitePackages).filter((name) => /\.(dist-info|egg-info|egg-link|pth)$/.test(name));
  return names.map((name) => `${name} ${stampOf(lstatOf(owner, `${sitePackages}/${name}`))}`).join('\n');
}
