import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import * as z from 'zod';
import { nameOf } from '../../../lib/paths';
import { attempt } from '../files/attempt';
import { isAmong } from '../files/paths';
import { fileOf, lstatOf, rawOf, type RawPath } from '../files/raw-paths';
import { textIn } from '../files/read-raw';
import { environmentsAmong } from '../python/environments';
import { localPackages, sitePackagesOf } from '../python/packages';
import { isRegular } from '../snapshots/entry';
import type { Files } from '../snapshots/trees';
import type { Layout } from './confine';

const anyName = (...names: string[]): RegExp => new RegExp(`(^|/)(${names.join('|')})$`);

const LOCK_FILES = String.raw`[^/]*[.-]lock(b|file|\.json|\.ya?ml|\.toml)?|npm-shrinkwrap\.json|go\.(work\.)?sum`;

/** The files that tell a package manager what to install. */
const MANIFEST_NAME = anyName(
  LOCK_FILES,
  String.raw`package\.json|pnpm-workspace\.yaml|bunfig\.toml|deno\.jsonc?`,
  String.raw`\.(npmrc|yarnrc(\.yml)?|pnpmfile\.[cm]js|nvmrc)`,
  String.raw`pyproject\.toml|setup\.(py|cfg)|Pipfile|(uv|poetry)\.toml|\.python-version`,
  String.raw`[^/]*(requirements|constraints)[^/]*\.(txt|in)`,
  String.raw`go\.(mod|work)|Cargo\.toml|rust-toolchain(\.toml)?`,
  String.raw`pom\.xml|[^/]+\.gradle(\.kts)?|libs\.versions\.toml`,
  String.raw`Gemfile|[^/]+\.(gemspec|[cf]sproj|prisma)|composer\.json|mix\.exs|pubspec\.yaml`,
);
/** The manifests that are known by their folder. */
const MANIFEST_PATH = anyName(String.raw`requirements/[^/]+|\.cargo/config(\.toml)?|patches/.+\.(patch|diff)`);

/** Where package managers put packages. A virtual environment is recognised by its `pyvenv.cfg` instead. */
const PACKAGE_FOLDER = /(^|\/)(node_modules|\.pnpm-store|\.yarn|\.venvs|vendor|\.bundle|\.husky|[^/]+\.egg-info)\//;
/** What an install leaves beside the packages, and that holds none of the project's code. */
const BOOKKEEPING = anyName(LOCK_FILES, String.raw`\.pnp\.[\w.]+|_+version_*\.py`);
/** Files that are often the same in unrelated packages. */
const BOILERPLATE = /(^|\/)(\.[^/]*|(LICEN[CS]E|COPYING|NOTICE)[^/]*|[^/]+\.md|tsconfig[^/]*)$/i;
const MIN_COPY_BYTES = 16;
const Named = z.object({ name: z.string() });

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepublish', 'preprepare', 'prepare', 'postprepare'];
const Scripts = z.object({ scripts: z.record(z.string(), z.string()) });

/**
 * Works out which files and folders of the project, besides the manifests, went into an install's packages. `made` lists
 * the files that it made.
 */
export function sourcesOf(layout: Layout, files: Files, command: string, made: RawPath[]): RawPath[] {
  const root = layout.folders.files;
  const built = environmentsAmong(made)
    .flatMap((environment) => localPackages(root, sitePackagesOf(root, environment), layout.root))
    .flatMap(({ source, holdsCode }) => (holdsCode ? rawOf(source) : []));
  const outputs = new Set(outputsAmong(made));
  const packaged = made.filter((path) => !outputs.has(path));
  return [...new Set([...built, ...namedScripts(root, files, command), ...copiedSources(root, files, packaged)])];
}

/** Returns what an install built outside the package folders, as a `prepare` script may. It can depend on any file. */
export function outputsAmong(made: RawPath[]): RawPath[] {
  const isInEnvironment = isAmong(environmentsAmong(made));
  return made.filter((path) => !PACKAGE_FOLDER.test(path) && !BOOKKEEPING.test(path) && !isInEnvironment(path));
}

/**
 * Returns a command that builds an install's outputs again and leaves the packages alone. There is one only if a Node
 * package manager is the whole install, and the root's `prepare` is the project's only install script.
 */
export function rebuildCommand(root: string, files: Files, install: string): string | undefined {
  const manager = /^(npm|pnpm|yarn|bun) (ci|install)( -[\w=-]+)*$/.exec(install)?.[1];
  const scripts = packageFiles(files).flatMap((path) =>
    INSTALL_SCRIPTS.filter((name) => name in scriptsIn(root, path)).map((name) => `${path} ${name}`),
  );
  return manager && scripts.join() === 'package.json prepare' ? `${manager} run prepare` : undefined;
}

export function isManifest(path: RawPath): boolean {
  return MANIFEST_NAME.test(nameOf(path)) || MANIFEST_PATH.test(path);
}

/** Returns a digest of the manifests and `sources` in a tree. While it stays the same, so does the install's result. */
export function digestOf(files: Files, sources: RawPath[]): string {
  const isSource = isAmong(sources);
  const hash = createHash('sha256');
  for (const [path, { mode, id }] of files) {
    if (isManifest(path) || (sources.length > 0 && isSource(path))) hash.update(`${mode} ${id} ${path}\0`);
  }
  return hash.digest('hex');
}

/** Returns the project's files that the install command, or an install script of a `package.json`, names. */
function namedScripts(root: string, files: Files, command: string): RawPath[] {
  const texts = [{ folder: '.', text: command.replace(/\bmake\b/, 'Makefile makefile GNUmakefile') }];
  for (const path of packageFiles(files)) {
    const scripts = scriptsIn(root, path);
    const called = new Set(INSTALL_SCRIPTS);
    for (const name of called)
      for (const word of wordsOf(scripts[name] ?? '')) if (Object.hasOwn(scripts, word)) called.add(word);
    texts.push({ folder: posix.dirname(path), text: [...called].map((name) => scripts[name] ?? '').join(' ') });
  }
  return texts
    .flatMap(({ folder, text }) => wordsOf(text).map((word) => posix.join(folder, rawOf(word))))
    .filter((path) => files.has(path));
}

function packageFiles(files: Files): RawPath[] {
  return [...files.keys()].filter((path) => posix.basename(path) === 'package.json');
}

function scriptsIn(root: string, path: RawPath): Record<string, string> {
  return attempt(() => Scripts.parse(JSON.parse(textIn(root, path))).scripts) ?? {};
}

function wordsOf(command: string): string[] {
  return command.split(/[\s"'=;&|()]+/);
}

/**
 * Returns the folders whose files the install copied among the packages, as it may for a `file:`
 * dependency. Tests would otherwise run the copy of an earlier tree.
 */
function copiedSources(root: string, files: Files, made: RawPath[]): RawPath[] {
  const keyOf = (path: RawPath): string => `${posix.basename(path)} ${lstatOf(root, path)?.size}`;
  const names = new Set(made.map((path) => posix.basename(path)));
  const originals = new Map<string, RawPath[]>();
  for (const [path, entry] of files) {
    if (!isRegular(entry) || !names.has(posix.basename(path)) || isBoilerplate(root, path)) continue;
    originals.set(keyOf(path), [...(originals.get(keyOf(path)) ?? []), path]);
  }
  const bytesOf = (path: RawPath): Buffer =>
    lstatOf(root, path)?.isFile() ? readFileSync(fileOf(root, path)) : Buffer.alloc(0);
  const isCopy = (bytes: Buffer, original: RawPath): boolean =>
    bytes.length >= MIN_COPY_BYTES && bytes.equals(bytesOf(original));
  return made
    .flatMap((copy) => originals.get(keyOf(copy))?.filter((path) => isCopy(bytesOf(copy), path)) ?? [])
    .map((path) => (path.includes('/') ? posix.dirname(path) : path));
}

/** A `package.json` with no name only sets its folder's type of module, as those of many packages do. */
function isBoilerplate(root: string, path: RawPath): boolean {
  if (posix.basename(path) !== 'package.json') return BOILERPLATE.test(path);
  return !attempt(() => Named.parse(JSON.parse(textIn(root, path))));
}
