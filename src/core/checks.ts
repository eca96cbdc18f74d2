import type { Validation } from '../features/validation/schema/state';
import type { CheckCommand } from './evidence';
import { featureById, type Mission, sliceById } from './mission';
import type { Assertion, Feature, Project } from './plan';

/** The project's commands that prove something, in the order they run. Others, such as `dev`, are never run. */
const PROVING_COMMANDS = ['build', 'typecheck', 'lint', 'test'];

/** A command of several packages is named like `test:web`, and runs with its kind. */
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

/** A milestone runs its own checks, those of the milestones before it, and the commands that it affects. The gate runs all. */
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

/** What a handoff runs: the checks of the feature's assertions or, for a fix, whatever failed. */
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

/** The assertions that these milestones' features claim, or for the gate the whole contract. None that is waived. */
export function assertionsOf(mission: Mission, milestones: string[] | null): Assertion[] {
  const assertions = mission.plan.contract.assertions.filter(({ id }) => !mission.validation.waivers.has(id));
  if (milestones === null) return assertions;
  const wanted = new Set(milestones);
  const claimed = new Set(
    mission.plan.features
      .filter(({ milestone, status }) => status !== 'cancelled' && wanted.has(milestone))
      .flatMap(({ fulfills }) => fulfills),
  );
  return assertions.filter(({ id }) => claimed.has(id));
}

/** Whether the command is an assertion's check and no more. A project may have no tests yet, but a check must find its own. */
export function isOnlyCheck({ plan }: Mission, command: string): boolean {
  const isProjects = Object.values(plan.project.commands).includes(command);
  return !isProjects && plan.contract.assertions.some(({ check }) => check === command);
}

function assertionChecks(assertions: Assertion[]): CheckCommand[] {
  return assertions.flatMap(({ id, check }) =>
    check ? [{ kind: 'assertion' as const, subject: id, command: check }] : [],
  );
}
