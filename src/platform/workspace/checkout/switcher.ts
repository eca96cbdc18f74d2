import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Snapshot } from '../../../core/snapshot';
import { removeFolder } from '../branches/linked-worktree';
import { findProgram, thisMachine } from '../commands/shells';
import { attempt, readJsonFile } from '../files/attempt';
import { writeBytes } from '../files/bytes';
import { isAmong } from '../files/paths';
import type { RawPath } from '../files/raw-paths';
import { environmentsAmong } from '../python/environments';
import { refuseEditedPackages, sitePackagesOf } from '../python/packages';
import { type Archive, openArchive, requireSnapshots } from '../snapshots/archive';
import type { Files } from '../snapshots/trees';
import type { CommandResult, HostsTried } from '../workspace';
import { compiledCrates, isCargoCache } from './cargo-cache';
import type { InstallResult } from './checkout';
import type { Layout } from './confine';
import { type History, writeGitFolder } from './git-folder';
import type { IgnoredSource, StampedEnvironment } from './ignored-source';
import { copyIncluded, isNodePackage, withoutPackages } from './included-files';
import { digestOf, isManifest, outputsAmong, rebuildCommand, sourcesOf } from './install-inputs';
import {
  addedRequirements,
  checkOutEnvironment,
  isMadeAnew,
  makesEnvironment,
  reinstallCommands,
} from './python-environment';
import type { Switched } from './saved-builds';
import { filesAmong, stampAt, stampOthers, type Stamps, sweep } from './sweep';
import { changedFiles, indexOf, writeTrackedFiles } from './tracked-files';
import { withoutEnvironments } from './trees';

const Pairs = z.array(z.tuple([z.string(), z.string()]));

/** What the last successful install started from, what it made, and the stamps of the ignored files it replaced. */
const Installed = z.object({
  setup: z.string(),
  sources: z.array(z.string()),
  digest: z.string(),
  /** The tree from which it built something outside the package folders, if it did. */
  builtFrom: z.string().optional(),
  made: Pairs,
  replaced: Pairs,
  hosts: z.object({ refused: z.array(z.string()).optional(), reached: z.array(z.string()).optional() }).optional(),
});
type Installed = z.infer<typeof Installed>;

/** The last tree, the root that commands saw, and for each included file the stamps of the original and of the copy. */
const Written = z.object({
  root: z.string(),
  tree: z.string(),
  standIns: z.array(z.string()),
  included: z.array(z.tuple([z.string(), z.string(), z.string()])),
});
type Written = z.infer<typeof Written>;

interface Target {
  tree: Snapshot;
  files: Files;
  tracked: Set<RawPath>;
  source: IgnoredSource;
  /** The ignored files that every switch restores, each with the stamp of its original. */
  included: Stamps;
  /** The packages that are copied before an install, which may then change them. */
  packages: Stamps;
  /** The environments that are copied before an install, each with the commands that bring it up to the tree. */
  environments: (StampedEnvironment & { steps: string[] })[];
}

interface Project {
  history: History;
  base: Snapshot;
  install?: string;
  /** Whether the install may reach this host now. */
  mayReach(host: string): boolean;
  runInstall(command: string, signal: AbortSignal): Promise<CommandResult>;
}

/**
 * Brings the checkout to a tree. Afterwards it holds the same as a new checkout would, whatever ran in it before: a
 * file stays only if it is known to be unchanged.
 */
export class Switcher {
  /** Whether the present tree has Python files, and no virtual environment of its own. */
  usesOutsidePython = false;
  switched: Switched = { tracked: new Set(), others: new Map() };
  private readonly store: Archive;
  private readonly root: string;
  private installed?: Installed;
  private written?: Written;
  private base?: Snapshot;

  constructor(
    private readonly layout: Layout,
    private readonly project: Project,
  ) {
    this.store = openArchive(layout.snapshotDir);
    this.root = layout.folders.files;
    this.installed = readJsonFile(Installed, join(layout.folders.records, 'installed.json'));
    this.written = readJsonFile(Written, join(layout.folders.records, 'written.json'));
  }

  /** The hosts that the present install tried, whenever it ran. */
  get hosts(): HostsTried | undefined {
    return this.installed?.hosts;
  }

  /** Returns the result of `install`, if it had to run. */
  async switchTo(tree: Snapshot, source: IgnoredSource, signal: AbortSignal): Promise<InstallResult | undefined> {
    const target = await this.targetOf(tree, source);
    const { files, included } = target;
    const setup = this.setupOf(target);

    const { installed } = this;
    const isCurrent =
      installed?.setup === setup &&
      !installed.hosts?.refused?.some((host) => this.project.mayReach(host)) &&
      installed.digest === digestOf(files, installed.sources) &&
      installed.replaced.every(([path, original]) => included.get(path) === original);
    const update = isCurrent ? await this.update(target, installed, signal) : undefined;
    const result = update ? update.result : await this.install(target, setup, signal);
    const hasEnvironment = this.installed?.made.some(([path]) => path.endsWith('/pyvenv.cfg')) ?? true;
    this.usesOutsidePython = !hasEnvironment && [...files.keys()].some((path) => path.endsWith('.py'));
    return result;
  }

  changedFiles(): ReturnType<typeof changedFiles> {
    return changedFiles(this.store, this.layout.folders, this.written?.standIns ?? []);
  }

  /** Returns undefined if the starting snapshot is lost, which must not keep other trees from being tried. */
  private async baseTree(): Promise<Snapshot | undefined> {
    const { layout, store, project } = this;
    this.base ??= await withoutEnvironments(layout.repository, store, project.base).then(
      ({ tree }) => tree,
      () => undefined,
    );
    return this.base;
  }

  private async targetOf(snapshot: Snapshot, source: IgnoredSource): Promise<Target> {
    const { layout, store } = this;
    const { install } = this.project;
    requireSnapshots(store, snapshot);
    const { tree, files } = await withoutEnvironments(layout.repository, store, snapshot);
    if (snapshot === this.project.base) this.base = tree;
    const tracked = new Set(files.keys());

    const environments: Target['environments'] = [];
    for (const environment of source.environments(tracked)) {
      if (!source.isAll && isMadeAnew(environment, tracked, install)) continue;
      const { savedWith: from, root } = source;
      const added = from ? await addedRequirements(store, { from, to: snapshot }, environment.path) : [];
      const steps = makesEnvironment(install) ? [] : reinstallCommands(layout, root, environment.path, added);
      environments.push({ ...environment, steps });
    }
    const isInEnvironment = isAmong(environments.map(({ path }) => path));
    const untracked = [...source.files.keys()].filter((path) => !tracked.has(path) && !isInEnvironment(path));
    const stamped = (paths: RawPath[]): Stamps => new Map(paths.map((path) => [path, source.files.get(path) ?? '']));
    const included = stamped(withoutPackages(untracked, install !== undefined));
    const packages = stamped(source.isAll && install !== undefined ? untracked.filter(isNodePackage) : []);
    return { tree, files, tracked, source, included, packages, environments };
  }

  /**
   * Keeps the installed packages, and builds again what the install built from another tree or a command has since
   * changed. Undefined if it cannot.
   */
  private async update(
    target: Target,
    installed: Installed,
    signal: AbortSignal,
  ): Promise<{ result?: InstallResult } | undefined> {
    const made = new Map(installed.made);
    const { builtFrom = target.tree } = installed;
    if (builtFrom === target.tree && (await this.reset(target, made))) return {};
    if (installed.builtFrom === undefined) return undefined;
    const outputs = outputsAmong(filesAmong(made));
    for (const path of outputs) made.delete(path);
    if (target.source.isAll || !(await this.reset(target, made))) return undefined;
    const command = rebuildCommand(this.root, target.files, this.project.install ?? '');
    if (!command) return undefined;
    await this.forgetInstall();
    const before = stampOthers(this.root, target.tracked);
    const result = await this.project.runInstall(command, signal);
    const kept = [...stampOthers(this.root, target.tracked)].filter(
      ([path]) => made.has(path) || (!before.has(path) && !isCargoCache(path)),
    );
    await this.reset(target, new Map(kept));
    // What a failed build left is not trusted, but the packages stay for the next tree.
    const next = result.exitCode === 0 ? { builtFrom: target.tree, made: kept } : { builtFrom: '', made: [...made] };
    await this.save('installed.json', (this.installed = { ...installed, ...next }));
    return { result: { ...result, command } };
  }

  private async forgetInstall(): Promise<void> {
    this.installed = undefined;
    await rm(join(this.layout.folders.records, 'installed.json'), { force: true });
  }

  /** Installs from nothing, so that a package that the manifests no longer name is gone. */
  private async install(target: Target, setup: string, signal: AbortSignal): Promise<CommandResult | undefined> {
    const { layout, project, root } = this;
    const { source, included, packages, environments } = target;
    // Only an install before a plan's approval lists the hosts that it reaches, and the next plan needs them too.
    const learnt = this.installed?.setup === setup ? this.hosts?.reached : undefined;
    await this.forgetInstall();
    const rewritten = new Set([...target.tracked].filter(isManifest));
    // The manifests are written anew, since uv reuses its last build of a folder while their times stay the same.
    await this.reset(target, new Map(), rewritten);
    const isNeeded = !!project.install || environments.length + packages.size > 0;
    const stampAll = (): Stamps => (isNeeded ? stampOthers(root, target.tracked) : new Map<RawPath, string>());
    const cached = stampAll();
    for (const environment of environments) await checkOutEnvironment(layout, source, environment);
    await copyIncluded(layout, source.root, [...packages.keys()]);
    const steps = environments.flatMap((environment) => environment.steps);
    const command = [
      ...steps,
      ...(project.install ? [steps.length > 0 ? `(${project.install}\n)` : project.install] : []),
    ].join(' && ');
    const result = command ? await project.runInstall(command, signal) : undefined;

    const made = stampAll();
    // Among all of the owner's ignored files is generated code, which the install may just have brought up to date.
    const replaced = new Map(
      source.isAll ? [...included].filter(([path]) => made.has(path) && made.get(path) !== cached.get(path)) : [],
    );
    for (const path of cached.keys()) if (!replaced.has(path)) made.delete(path);
    for (const path of made.keys()) if (isCargoCache(path)) made.delete(path);
    // The install may have changed tracked files, such as a lock file, which a later switch would restore.
    if (result) await this.reset(target, made);
    if (result && result.exitCode !== 0) return result;
    // An edit in the owner's environment reaches uv's cache through a hard link, and from there every new environment.
    for (const environment of /\buv\b/.test(command) && !source.isAll ? environmentsAmong(filesAmong(made)) : []) {
      refuseEditedPackages(root, sitePackagesOf(root, environment), 'Run "uv cache clean".');
    }
    const sources = sourcesOf(layout, target.files, project.install ?? '', filesAmong(made));
    const { refused, reached = learnt } = result ?? {};
    this.installed = {
      ...((refused ?? reached) && { hosts: { refused, reached } }),
      setup,
      sources,
      digest: digestOf(target.files, sources),
      builtFrom: outputsAmong(filesAmong(made)).length > 0 ? target.tree : undefined,
      made: [...made],
      replaced: [...replaced],
    };
    await this.save('installed.json', this.installed);
    return result;
  }

  /**
   * Leaves only the tree, the included files and `made`, and returns false if some of `made` has changed. The files in
   * `rewritten` are written even if they are unchanged.
   */
  private async reset(target: Target, made: Stamps, rewritten?: Set<RawPath>): Promise<boolean> {
    const { layout, project, root, store } = this;
    const { tree, tracked, source } = target;
    const included = new Map([...target.included].filter(([path]) => !made.has(path)));
    const stamps = new Map(made);
    for (const [path, original, copy] of this.written?.included ?? []) {
      if (this.written?.root === layout.root && included.get(path) === original) stamps.set(path, copy);
    }
    await removeFolder(join(root, '.git'));
    const spared = rewritten ? new Set([...tracked].filter((path) => !rewritten.has(path))) : tracked;
    const intact = sweep(root, { tracked: spared, stamps, caches: compiledCrates(root, tracked) });
    const examined = await writeTrackedFiles(store, layout, target, this.written);
    await copyIncluded(
      layout,
      source.root,
      [...included.keys()].filter((path) => !intact.has(path)),
    );
    await writeGitFolder(layout, project.history, { tree, base: await this.baseTree() }, indexOf(layout.folders));
    this.written = {
      ...examined,
      root: layout.root,
      included: [...included].map(([path, original]) => [
        path,
        original,
        (intact.has(path) && stamps.get(path)) || stampAt(root, path),
      ]),
    };
    const copies = this.written.included.map(([path, , copy]) => [path, copy] as const);
    const large = new Map(
      [...target.files]
        .filter(([, { id }]) => examined.standIns.includes(id))
        .map(([path]) => [path, stampAt(root, path)]),
    );
    this.switched = {
      tracked: large.size > 0 ? new Set([...tracked].filter((path) => !large.has(path))) : tracked,
      others: new Map([...made, ...copies, ...large]),
    };
    await this.save('written.json', this.written);
    return [...made.keys()].every((path) => intact.has(path) && !tracked.has(path));
  }

  /** Describes what an install depends on besides the tree. Native packages are built for one version of Node. */
  private setupOf({ source, environments, packages }: Target): string {
    const node = attempt(() => realpathSync(findProgram('node', thisMachine()) ?? ''));
    const copied = createHash('sha256')
      .update(JSON.stringify([environments, [...packages]]))
      .digest('hex');
    return JSON.stringify([this.layout.root, this.project.install, node, source.isAll, copied]);
  }

  private save(name: string, record: Installed | Written): Promise<void> {
    return writeBytes(this.layout.folders.records, name, Buffer.from(JSON.stringify(record)));
  }
}
