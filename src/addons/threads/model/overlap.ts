import picomatch from 'picomatch';
import { filesOf } from '../../../core/feature-files';
import { featuresOf, type Mission } from '../../../core/mission';
import type { Scope } from '../../../core/plan';
import { fenceOf, matcherOf, normalGlob } from '../../../core/scope';

const MAX_PATHS = 20;

/** Where two missions' work may meet. */
export function overlapBetween(one: Mission, other: Mission): string[] {
  return overlapOf(reachOf(one), reachOf(other));
}

/**
 * The narrower of each two allowed paths that can name the same file, unless either side forbids it. Two globs are
 * compared by their folders and their endings, so they may be said to meet although no file fits both.
 */
export function overlapOf(one: Scope, other: Scope): string[] {
  const authorityOf = fenceOf({ allow: [], forbid: [...one.forbid, ...other.forbid] });
  const theirs = other.allow.map(patternOf);
  const shared = one.allow.map(patternOf).flatMap((own) => theirs.flatMap((each) => meetingOf(own, each) ?? []));
  return [...new Set(shared)]
    .filter((glob) => authorityOf(glob) === 'allowed')
    .sort()
    .slice(0, MAX_PATHS);
}

/** A mission that may change anything would meet every other, so it counts by the files that it names or has changed. */
function reachOf(mission: Mission): Scope {
  const { allow, forbid } = mission.plan.goal.scope;
  const known = [...new Set([...mission.development.touched, ...featuresOf(mission).flatMap(filesOf)])].slice(0, 500);
  return { allow: allow.length > 0 ? allow : known, forbid };
}

interface Pattern {
  glob: string;
  /** The folder, or for a plain path all of it, before the first wildcard. */
  base: string;
  isPlain: boolean;
  /** Such as `.ts`, if every file that fits ends so. */
  ending?: string;
  holds(path: string): boolean;
}

function patternOf(written: string): Pattern {
  const glob = normalGlob(written);
  const isPlain = !/[*?{]/.test(glob);
  return {
    glob,
    base: isPlain ? glob : picomatch.scan(glob).base,
    isPlain,
    ending: /\.\w+$/.exec(glob)?.[0],
    holds: matcherOf([glob]),
  };
}

function meetingOf(one: Pattern, other: Pattern): string | undefined {
  const isBelow = (path: string, folder: string): boolean => folder === '' || `${path}/`.startsWith(`${folder}/`);
  const [wide, narrow] = isBelow(other.base, one.base) ? [one, other] : [other, one];
  if (!isBelow(narrow.base, wide.base)) return undefined;
  if (wide.holds(narrow.glob)) return narrow.glob;
  if (narrow.holds(wide.glob)) return wide.glob;
  if (narrow.isPlain && narrow.ending) return undefined;
  return wide.ending && narrow.ending && wide.ending !== narrow.ending ? undefined : narrow.glob;
}
