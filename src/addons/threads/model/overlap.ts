import picomatch from 'picomatch';
import { featuresOf, type Mission } from '../../../core/mission';
import { filesOf, type Scope } from '../../../core/plan';
import { fenceOf, matcherOf, normalGlob } from '../../../core/scope';

const MAX_PATHS = 20;

/** Returns the paths and globs that both missions may change. */
export function overlapBetween(one: Mission, other: Mission): string[] {
  return overlapOf(effectiveScope(one), effectiveScope(other));
}

/**
 * For each pair of allowed globs that can match the same file, returns the narrower, unless either scope forbids it.
 * Globs are compared only by folder and extension, so there can be false positives.
 */
export function overlapOf(one: Scope, other: Scope): string[] {
  const authorityOf = fenceOf({ allow: [], forbid: [...one.forbid, ...other.forbid] });
  const theirs = other.allow.map(patternOf);
  const shared = one.allow.map(patternOf).flatMap((own) => theirs.flatMap((each) => narrowerOverlap(own, each) ?? []));
  return [...new Set(shared)]
    .filter((glob) => authorityOf(glob) === 'allowed')
    .sort()
    .slice(0, MAX_PATHS);
}

/** An unrestricted mission would overlap every other, so the files that it names or has changed are used instead. */
function effectiveScope(mission: Mission): Scope {
  const { allow, forbid } = mission.plan.goal.scope;
  const known = [...new Set([...mission.development.touched, ...featuresOf(mission).flatMap(filesOf)])].slice(0, 500);
  return { allow: allow.length > 0 ? allow : known, forbid };
}

interface Pattern {
  glob: string;
  /** The folder before the first wildcard, or the whole path if there is no wildcard. */
  base: string;
  isPlain: boolean;
  /** The extension, such as `.ts`, if every matching file has it. */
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

function narrowerOverlap(one: Pattern, other: Pattern): string | undefined {
  const isBelow = (path: string, folder: string): boolean => folder === '' || `${path}/`.startsWith(`${folder}/`);
  const [wide, narrow] = isBelow(other.base, one.base) ? [one, other] : [other, one];
  if (!isBelow(narrow.base, wide.base)) return undefined;
  if (wide.holds(narrow.glob)) return narrow.glob;
  if (narrow.holds(wide.glob)) return wide.glob;
  if (narrow.isPlain && narrow.ending) return undefined;
  return wide.ending && narrow.ending && wide.ending !== narrow.ending ? undefined : narrow.glob;
}
