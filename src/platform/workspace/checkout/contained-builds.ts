import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Launch, runCommand } from '../commands/run';
import { type Rule, rulesFor } from '../commands/sandbox-rules';
import { attempt, realOf, textOrEmpty } from '../files/attempt';
import { contains, foldersOf } from '../files/paths';
import { fileOf } from '../files/raw-paths';
import type { CommandResult } from '../workspace';
import type { Layout } from './confine';
import type { Switched } from './saved-builds';
import { stampOthers, type Stamps } from './sweep';

/** The shared package folders into which a build can install the project itself, relative to the home folder. */
const INSTALL_FOLDERS = ['.m2/repository', '.gem', '.local/share/gem', '.local/share/virtualenvs'];
const DATABASE_SOCKETS = / (\/.*(?:postgres|PGSQL|mysql|maria|redis|valkey|mongo).*)$/gm;
/** What tools keep for themselves in the home and temporary folders. */
const TOOL_FILES = /cache|telemetry|update-notifier|(^|\/)(yarn--|tsx-)/i;
/** A refused write. In another language, the message still has the path. */
const REFUSAL = /read-only file|EROFS|\/tmp\//i;

/** The build commands that this process has seen pass only with the shared folders open. */
const needsShared = new Set<string>();

type Timed = Launch & { timeoutSeconds: number };

export interface Build {
  layout: Layout;
  switched: Switched;
  /** Whether nothing has been built since the switch. */
  isFirst: boolean;
  /** Returns how to launch the build, with its rules for the places outside the checkout changed by `adjust`. */
  launchOf(adjust?: (rules: Rule[]) => Rule[]): Promise<Timed | CommandResult>;
}

/**
 * Runs a build, and finds out whether all of its effects are inside the checkout. Writes to shared folders cannot be
 * told from other programs' writes, so those folders are read-only at first. A build that needs them then runs again.
 */
export async function runContained(
  build: Build,
  signal: AbortSignal,
): Promise<{ result: CommandResult; isContained: boolean }> {
  const { layout, switched, isFirst } = build;
  const { files, home } = layout.folders;
  const launch = await build.launchOf((rules) => containedRules(layout, rules));
  if ('output' in launch) return { result: launch, isContained: true };
  const key = JSON.stringify([layout.repository.root, launch.command, launch.cwd.slice(files.length)]);
  const othersNow = (): Stamps => stampOthers(files, switched.tracked);

  if (!needsShared.has(key)) {
    const before = isFirst ? switched.others : othersNow();
    const watched = [home, layout.temporary].map((folder) => ({ folder, stamps: stampOthers(folder, new Set()) }));
    let hasConnected = false;
    const network = launch.network && { ...launch.network, onConnection: () => void (hasConnected = true) };
    const result = await runCommand({ ...launch, network }, signal);
    if (result.timedOut || isUnhindered(result, layout))
      return { result, isContained: !hasConnected && !watched.some(hasChanged) };
    for (const path of othersNow().keys())
      if (!before.has(path)) rmSync(fileOf(files, path), { force: true, recursive: true });
  }
  const free = await build.launchOf();
  const result = 'output' in free ? free : await runCommand(free, signal);
  if (result.exitCode === 0) needsShared.add(key);
  return { result, isContained: false };
}

/** No failure counts, since its words may hide the cause: Maven says "No such file" if it cannot store a download. */
function isUnhindered({ exitCode, output }: CommandResult, layout: Layout): boolean {
  const own = [layout.root, layout.folders.home, layout.temporary];
  return exitCode === 0 && !REFUSAL.test(own.reduce((text, folder) => text.replaceAll(folder, ''), output));
}

/** Leaves writable only the checkout's own folders and the caches of packages, and closes the sockets of databases. */
function containedRules({ folders, temporary }: Layout, rules: Rule[]): Rule[] {
  const sockets = [...textOrEmpty('/proc/self/net/unix').matchAll(DATABASE_SOCKETS)].map(([, path = '']) => path);
  const installed = INSTALL_FOLDERS.flatMap((path) => realOf(join(folders.home, path)) ?? []);
  return [
    ...rules.map((rule): Rule => (rule.isShared ? { ...rule, access: 'read-only' } : rule)),
    ...rulesFor('writable', [temporary]),
    ...rulesFor(
      'read-only',
      installed.filter((path) => !contains(folders.home, path)),
    ),
    ...rulesFor(
      'secret',
      sockets.filter((path) => attempt(() => statSync(path).isSocket())),
    ),
  ];
}

function hasChanged({ folder, stamps }: { folder: string; stamps: Stamps }): boolean {
  const now = stampOthers(folder, new Set());
  const parents = foldersOf(new Set(now.keys()));
  return [...now.keys(), ...stamps.keys()].some(
    (path) => stamps.get(path) !== now.get(path) && !parents.has(path) && !TOOL_FILES.test(path),
  );
}
