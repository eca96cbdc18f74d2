import { isInGenerated } from '../../../../core/generated-paths';
import type { Mission } from '../../../../core/mission';
import { matcherOf } from '../../../../core/scope';
import type { Version } from '../../../../core/snapshot';
import { didYouMean } from '../../../../lib/suggestion';
import { UserError } from '../../../../lib/user-error';
import type { Backup } from '../../schema/edits/state';
import { isGeneratedPath } from '../generated-paths';

/** Tools keep their own state or their output in ignored folders with these names, and must be able to write there. */
const TOOL_FOLDER = /(^|\/)(\.[^/]+|te?mp|logs?|public|_?site|lib|esm|cjs|gen|generated|storybook-static)$/;

/** Returns the backups of a file or of a folder's files, oldest first. A version replaced twice is listed once. */
export function backupsOf(mission: Mission, path = ''): Backup[] {
  const below = [...mission.edits.backups.values()].filter(
    (backup) => path === '' || backup.path === path || backup.path.startsWith(`${path}/`),
  );
  const latest = new Map(below.map((backup) => [`${backup.version} ${backup.path}`, backup]));
  return below.filter((backup) => latest.get(`${backup.version} ${backup.path}`) === backup);
}

/** Returns the backup with this id, or else the latest backup of each file at or below this path. */
export function findBackups(mission: Mission, wanted: string): Backup[] {
  const byId = mission.edits.backups.get(wanted.toUpperCase());
  const found = byId ? [byId] : [...new Map(backupsOf(mission, wanted).map((each) => [each.path, each])).values()];
  if (found.length > 0) return found;
  const paths = [...new Set(backupsOf(mission).map(({ path }) => path))];
  throw new UserError(`There is no backup of "${wanted}".${didYouMean(wanted, paths)} "longhaul backups" lists them.`);
}

/** Returns the owner's files and folders that could not be copied. The sandbox makes them read-only for agents. */
export function protectedPaths(mission: Mission): string[] {
  const isGranted = matcherOf(mission.fence.grants);
  return mission.fence.skipped
    .map(({ path }) => path)
    .filter((path) => !mission.development.touched.has(path) && !isGeneratedPath(mission, path) && !isGranted(path))
    .filter((path) => !isInGenerated(path) && !TOOL_FOLDER.test(path));
}

/** Returns the file versions that the mission may still need, in addition to the trees in `snapshotsInUse`. */
export function versionsInUse({
  slices,
  edits: { byPath: edits, outOfScope: outOfScopeEdits, seen, backups },
}: Mission): Version[] {
  const all = [
    ...[...edits.values(), ...outOfScopeEdits.values(), ...slices.map(({ handoff }) => handoff?.ignoredEdits ?? [])]
      .flat()
      .flatMap(({ before, after }) => [before, after]),
    ...[...seen.values()].flatMap(({ versions }) => versions),
    ...[...backups.values()].map(({ version }) => version),
  ];
  return [...new Set(all.filter((version) => version !== undefined))];
}
