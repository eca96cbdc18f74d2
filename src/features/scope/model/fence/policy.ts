import type { Actor, Failure } from '../../../../core/evidence';
import type { Mission } from '../../../../core/mission';
import { type Fence, fenceOf, type PathAccess } from '../../../../core/scope';
import type { FileChange } from '../../../../core/snapshot';
import { english, someOf } from '../../../../lib/text';
import { isGeneratedPath } from '../generated-paths';

export function fenceIn({ plan, runner, fence: { grants, literalPaths } }: Mission): Fence {
  return { ...plan.goal.scope, grants, literal: literalPaths, ignoresCase: runner?.ignoresCase };
}

/** The judge of paths, by the mission's fence as it is now. */
export function pathAccessIn(mission: Mission): (path: string) => PathAccess {
  return fenceOf(fenceIn(mission));
}

/** Whether the file tools refuse a path of this standing. */
export function isRefused({ options }: Mission, access: PathAccess): boolean {
  return access === 'reserved' || (access !== 'allowed' && options.fence === 'enforce');
}

export type Ruling = 'keep' | 'flag' | 'undo';

/** What becomes of a change that was made while a command ran. `flag` keeps it, as a violation. */
export function rulingOn(mission: Mission, by: Actor, { path, kind }: FileChange, access: PathAccess): Ruling {
  if (by === 'acceptance' || access === 'reserved') return 'undo';
  if (access === 'allowed') return 'keep';
  if (access === 'forbidden') return mission.options.fence === 'enforce' ? 'undo' : 'flag';
  // Outside the allowed list it may be the owner's work from another editor, so it stays. A test run's leavings
  // are no violation at all, nor is what the project's commands changed before any agent had worked.
  const isLeaving = !mission.validation.baseline || kind === 'added' || mission.fence.generatedPaths.has(path);
  return by === 'runner' && isLeaving ? 'keep' : 'flag';
}

/**
 * A result does not count if the command got it by altering files that it then had to give back. A new file is
 * a test run's leaving, and so is what the project's commands keep rewriting, unless a reviewer's command line asked for it.
 */
export function isTainted(mission: Mission, undone: FileChange[], review?: { command: string }): boolean {
  return undone.some(({ kind, path }) => {
    if (!review) return kind !== 'added';
    return (kind !== 'added' && !isGeneratedPath(mission, path)) || isNamedIn(review.command, path);
  });
}

export function isNamedIn(command: string, path: string): boolean {
  return command.split(/[\s/'"<>=;|&()]+/).includes(path.slice(path.lastIndexOf('/') + 1));
}

/** The strays that the scope, as it is now, still does not allow. */
export function openOutOfScopePaths(mission: Mission): string[] {
  const access = pathAccessIn(mission);
  return [...mission.fence.outOfScope.keys()].filter((path) => access(path) !== 'allowed');
}

/** Undefined when no unsaved file holds an agent up. */
export function describeAwaitedSaves(paths: string[], t = english): string | undefined {
  if (paths.length === 0) return undefined;
  return t('Development cannot change {0} until you save or revert your unsaved typing.', someOf(paths, 5, ', ', t));
}

export function outOfScopeFailure(path: string): Failure {
  return {
    kind: 'scope',
    subject: path,
    text: 'was changed outside the scope, and must be allowed or reverted',
    evidence: [],
  };
}
