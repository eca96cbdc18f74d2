import type { Actor, Failure } from '../../../../core/evidence';
import type { Mission } from '../../../../core/mission';
import { type Fence, fenceOf, type PathAccess } from '../../../../core/scope';
import type { FileChange } from '../../../../core/snapshot';
import { nameOf } from '../../../../lib/paths';
import { english, someOf } from '../../../../lib/text';
import { isGeneratedPath } from '../generated-paths';

export function fenceIn({ plan, runner, fence: { grants, literalPaths } }: Mission): Fence {
  return { ...plan.goal.scope, grants, literal: literalPaths, ignoresCase: runner?.ignoresCase };
}

/** Returns a function that classifies paths by the mission's current fence. */
export function pathAccessIn(mission: Mission): (path: string) => PathAccess {
  return fenceOf(fenceIn(mission));
}

/** Whether the file tools refuse to change a path with this access. */
export function isRefused({ options }: Mission, access: PathAccess): boolean {
  return access === 'reserved' || (access !== 'allowed' && options.fence === 'enforce');
}

export type Ruling = 'keep' | 'flag' | 'undo';

/** Decides what happens to a change made while a command ran. `flag` keeps it, but records a violation. */
export function rulingOn(mission: Mission, by: Actor, { path, kind }: FileChange, access: PathAccess): Ruling {
  if (by === 'acceptance' || access === 'reserved') return 'undo';
  if (access === 'allowed') return 'keep';
  if (access === 'forbidden') return mission.options.fence === 'enforce' ? 'undo' : 'flag';
  // A change outside the allowed list may be the owner's work in another editor, so it is not undone. It is not even a
  // violation if it is a by-product of the runner's commands: a new file, a generated path, or part of the baseline.
  const isByproduct = !mission.validation.baseline || kind === 'added' || mission.fence.generatedPaths.has(path);
  return by === 'runner' && isByproduct ? 'keep' : 'flag';
}

/**
 * Whether a command's result is void, because it may rest on changes that were then undone. New files do not count,
 * since test runs leave them behind. For a reviewer, neither do generated paths, but any file that the command names
 * does.
 */
export function isTainted(mission: Mission, undone: FileChange[], review?: { command: string }): boolean {
  return undone.some(({ kind, path }) => {
    if (!review) return kind !== 'added';
    return (kind !== 'added' && !isGeneratedPath(mission, path)) || isNamedIn(review.command, path);
  });
}

/** Whether a command line mentions the file's name. */
export function isNamedIn(command: string, path: string): boolean {
  return command.split(/[\s/'"<>=;|&()]+/).includes(nameOf(path));
}

/** Returns the paths of the out-of-scope changes that the current scope still does not allow. */
export function openOutOfScopePaths(mission: Mission): string[] {
  const access = pathAccessIn(mission);
  return [...mission.fence.outOfScope.keys()].filter((path) => access(path) !== 'allowed');
}

/** Asks the owner to save the files that are holding an agent up. Returns undefined if there are none. */
export function describeAwaitedSaves(paths: string[], t = english): string | undefined {
  if (paths.length === 0) return undefined;
  return t('Development cannot change {0} until you save or revert your unsaved edits.', someOf(paths, 5, ', ', t));
}

export function outOfScopeFailure(path: string): Failure {
  return {
    kind: 'scope',
    subject: path,
    text: 'was changed outside the scope, and must be allowed or reverted',
    evidence: [],
  };
}
