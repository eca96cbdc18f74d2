import type { Validation } from '../features/validation/schema/state';
import type { CheckCommand } from './evidence';
import { featureById, type Mission, sliceById } from './mission';
import { type Assertion, type Feature, milestonesOf, type Project } from './plan';

/** The kinds of project command that validation runs, in order. It runs no others, such as `dev`. */
const PROVING_COMMANDS = ['build', 'typecheck', 'lint', 'test'];

/**
 * Returns the project's commands as checks. A package's command, named like `test:web`, runs with others of its kind.
 */
export function projectChecks({ commands, settings }: Project): CheckCommand[] {
  return PROVING_COMMANDS.flatMap((kind) =>
    Object.entries(commands)
      .filter(([name]) => name === kind || (name.startsWith(`${kind}:`) && settings?.[name]?.paths !== undefined))
      .map(([name, command]) => ({ kind: 'command' as const, subject: name, command, cwd: settings?.[name]?.cwd })),
  );
}

export function allChecks(mission: Mission): CheckCommand[] {
  return checksOf(mission, { milestone: null, idle: [] });
}

/**
 * Returns the checks that a validation runs. For a milestone, these are its own, those of the sealed milestones, and
 * the project's commands that are not `idle`. The gate, whose `milestone` is null, runs them all.
 */
export function checksOf(
  mission: Mission,
  { milestone, idle }: Pick<Validation, 'milestone' | 'idle'>,
): CheckCommand[] {
  const assertions = assertionsOf(mission, milestone === null ? null : [milestone, ...mission.validation.sealed]);
  const commands = projectChecks(mission.plan.project).filter(
    ({ subject }) => milestone === null || !idle.includes(subject),
  );
  return [...commands, ...assertionChecks(assertions)];
}

/** Returns the checks that a handoff runs: those of the feature's assertions or, for a fix, whatever failed. */
export function ownChecks(mission: Mission, feature: Feature): CheckCommand[] {
  const failures = mission.fixes.get(feature.id) ?? [];
  const commands = projectChecks(mission.plan.project).filter((check) =>
    failures.some(({ kind, subject }) => kind === 'command' && subject === check.subject),
  );
  return [...commands, ...assertionChecks(ownAssertions(mission, feature))];
}

export function ownAssertions(mission: Mission, feature: Feature): Assertion[] {
  const revised = mission.review.revisions.get(feature.id);
  if (revised) return ownAssertions(mission, featureById(mission, sliceById(mission, revised.slice).feature));
  const failed = (mission.fixes.get(feature.id) ?? []).filter(({ kind }) => kind === 'assertion');
  const ids = new Set([...feature.fulfills, ...failed.map(({ subject }) => subject)]);
  return assertionsOf(mission, null).filter(({ id }) => ids.has(id));
}

/**
 * Returns the assertions that these milestones' features fulfil, or all of them for null. Leaves out waived ones. Those
 * that no feature claims belong to the last milestone, so that they share its trial and the gate reuses its results.
 */
export function assertionsOf(mission: Mission, milestones: string[] | null): Assertion[] {
  const assertions = mission.plan.contract.assertions.filter(({ id }) => !mission.validation.waivers.has(id));
  if (milestones === null) return assertions;
  const live = mission.plan.features.filter(({ status }) => status !== 'cancelled');
  const milestoneOf = new Map(live.flatMap(({ fulfills, milestone }) => fulfills.map((id) => [id, milestone])));
  const last = milestonesOf(live).at(-1);
  const wanted = new Set<string | undefined>(milestones);
  return assertions.filter(({ id }) => wanted.has(milestoneOf.get(id) ?? last));
}

function assertionChecks(assertions: Assertion[]): CheckCommand[] {
  return assertions.flatMap(({ id, check }) =>
    check ? [{ kind: 'assertion' as const, subject: id, command: check }] : [],
  );
}
