import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, posix, relative, win32 } from 'node:path';
import { AGENT_FOLDER, missionFile, PLAN_FILES } from '../../core/agent-folder';
import { didYouMean } from '../../lib/suggestion';
import { UserError } from '../../lib/user-error';

const MAX_SOURCE_BYTES = 5 << 20;

/** The paths of one mission's stored data. They are in the git directory, out of reach of `git clean`. */
export interface MissionStore {
  id: string;
  folder: string;
  journal: string;
  conversations: string;
  evidence: string;
  /** The images that the owner attached. */
  images: string;
  snapshots: string;
  lock: string;
  /** An empty file that exists while the mission is archived. */
  archived: string;
  /** A cache of what the list of missions shows. */
  summary: string;
}

/** `gitDir` is the repository's common git directory. */
export function storeFolder(gitDir: string): string {
  return join(gitDir, 'longhaul');
}

export function missionStore(gitDir: string, id: string): MissionStore {
  const folder = join(storeFolder(gitDir), 'missions', id);
  return {
    id,
    folder,
    journal: join(folder, 'journal.jsonl'),
    conversations: join(folder, 'conversations'),
    evidence: join(folder, 'evidence'),
    images: join(folder, 'images'),
    snapshots: join(folder, 'snapshots.git'),
    lock: join(folder, 'lock'),
    archived: join(folder, 'archived'),
    summary: join(folder, 'summary.json'),
  };
}

/** Returns the lock held by the one runner that may write to a work tree. `gitDir` is that work tree's own. */
export function treeLockOf({ gitDir }: { gitDir: string }): string {
  return join(storeFolder(gitDir), 'tree-lock');
}

/** Names a work tree in a way that survives moving the repository. The main one is ''. */
export function worktreeOf({ gitDir, commonDir }: { gitDir: string; commonDir: string }): string {
  return relative(commonDir, gitDir).replaceAll('\\', '/');
}

export function conversationFile(store: MissionStore, id: string): string {
  return join(store.conversations, `${id}.jsonl`);
}

/**
 * The kind of an evidence file: a command's output, its results by test, the patch that the fence reverted after it, or
 * a screenshot.
 */
export type EvidenceKind = 'txt' | 'json' | 'patch' | 'png';

export function evidenceFile(store: MissionStore, id: string, kind: EvidenceKind = 'txt'): string {
  return join(store.evidence, `${id}.${kind}`);
}

/** Returns the suffix of the id of the mission that the router starts for `key`. */
export function routedSuffix(key: string): string {
  return `-${createHash('sha256').update(key).digest('hex').slice(0, 10)}`;
}

/** Lists the missions that have a journal, oldest first, since an id begins with its start time. */
export function missionIds(gitDir: string): string[] {
  const folder = join(storeFolder(gitDir), 'missions');
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((id) => existsSync(missionStore(gitDir, id).journal))
    .sort();
}

/** Lists the missions that have files under `.agent/` but no journal, as in a fresh clone. Oldest first. */
export function filesOnlyIds({ root, commonDir }: { root: string; commonDir: string }): string[] {
  const folder = join(root, '.agent/missions');
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return readdirSync(folder)
    .filter((id) => /^\w[\w.-]{0,99}$/.test(id) && !existsSync(missionStore(commonDir, id).journal))
    .filter((id) => existsSync(join(folder, id, PLAN_FILES.goal)))
    .sort();
}

type RebuildSource = { name: string; bytes: Uint8Array } | undefined;

/** Reads the files from which a mission without a journal is rebuilt. They are untrusted, so links are refused. */
export function readRebuildSources(
  root: string,
  id: string,
): Record<'goal' | 'contract' | 'features' | 'notes' | 'services' | 'state', RebuildSource> {
  const read = (name: string): RebuildSource => {
    const path = join(root, name);
    if (!existsSync(path)) return undefined;
    const stats = statSync(path);
    if (realpathSync(path) !== path || !stats.isFile())
      throw new UserError(`${name} is a link or a folder, not a file.`);
    if (stats.size > MAX_SOURCE_BYTES)
      throw new UserError(`${name} is over the limit of ${MAX_SOURCE_BYTES >> 20} MiB.`);
    return { name, bytes: readFileSync(path) };
  };
  return {
    goal: read(missionFile(id, PLAN_FILES.goal)),
    contract: read(missionFile(id, PLAN_FILES.contract)),
    features: read(missionFile(id, PLAN_FILES.features)),
    notes: read(missionFile(id, 'NOTES.md')),
    state: read(missionFile(id, 'validation-state.json')),
    services: read(AGENT_FOLDER.services),
  };
}

/**
 * Finds a mission by its id, or by a part of it that is unique. Without `wanted`, returns the newest, preferring one
 * that has a journal and is not archived. `filed` are the ids of missions that have no journal.
 */
export function findMission(gitDir: string, wanted: string | undefined, filed: string[] = []): MissionStore {
  const ids = [...filed, ...missionIds(gitDir)];
  const newest = newestOf(gitDir, ids);
  if (!newest) throw new UserError('This repository has no mission yet. Start one with: longhaul run "your goal"');
  if (wanted === undefined || ids.includes(wanted)) return missionStore(gitDir, wanted ?? newest);
  const [only, ...others] = ids.filter((id) => id.includes(wanted));
  if (only && others.length === 0) return missionStore(gitDir, only);
  const problem = only ? `"${wanted}" fits ${others.length + 1} missions.` : `There is no mission "${wanted}".`;
  throw new UserError(`${problem}${didYouMean(wanted, ids)} "longhaul list --all" shows their ids.`);
}

export function newestOf(gitDir: string, ids: string[]): string | undefined {
  return ids.findLast((id) => !existsSync(missionStore(gitDir, id).archived)) ?? ids.at(-1);
}

export function dataFolderOf(platform: NodeJS.Platform, env: NodeJS.ProcessEnv, home: string): string {
  const path = platform === 'win32' ? win32 : posix;
  if (env.XDG_DATA_HOME && path.isAbsolute(env.XDG_DATA_HOME)) return env.XDG_DATA_HOME;
  if (platform === 'win32') return env.LOCALAPPDATA || path.join(home, 'AppData/Local');
  return path.join(home, platform === 'darwin' ? 'Library/Application Support' : '.local/share');
}

/** Returns the folder for all that commands use. On macOS the data folder has a space in its path, which breaks many builds. */
export function workFolderOf(platform: NodeJS.Platform, env: NodeJS.ProcessEnv, home: string): string {
  const path = platform === 'win32' ? win32 : posix;
  return path.join(dataFolderOf(platform === 'darwin' ? 'linux' : platform, env, home), 'longhaul');
}
