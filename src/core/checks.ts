import { firstTree } from '../addons/threads/schema/state';
import type { CheckOutcome, CheckResult, Validation } from '../features/validation/schema/state';
import { oneLine, someOf } from '../lib/text';
import { type CheckCommand, describeEnding, type Evidence, type Failure, runKey, succeeded } from './evidence';
import { featureById, type Mission, sliceById } from './mission';
import type { Assertion, Feature, Project } from './plan';
import { hasWorkLeft } from './queue';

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

/** Assertions with no check. Behaviour must try each, unless it has passed them on this very snapshot and shown no fault. */
export function assertionsToJudge(mission: Mission, validation: Validation): Assertion[] {
  const { milestone, snapshot } = validation;
  const stands = (earlier: Validation): boolean =>
    earlier !== validation && earlier.snapshot === snapshot && !hasShownFault(mission, earlier);
  return assertionsOf(mission, milestone === null ? null : [milestone]).filter(({ id, check }) => {
    const result = mission.validation.results.get(id);
    return !check && !(result?.passed && stands(result.validation));
  });
}

function hasShownFault({ review: { findings } }: Mission, { id }: Validation): boolean {
  return findings.some(
    ({ by, source, evidence, weight }) =>
      by === 'behaviour' && source === id && evidence.length > 0 && weight !== 'backlog',
  );
}

/** A check that passed before any work guards against a regression, and proves nothing new. */
export function isGuard(mission: Mission, { check }: Assertion): boolean {
  const first = check === undefined ? undefined : mission.validation.baseline?.runs.get(runKey({ command: check }));
  return first !== undefined && succeeded(first) && first.snapshot === firstTree(mission);
}

/** Whether the command is an assertion's check and no more. A project may have no tests yet, but a check must find its own. */
export function isOnlyCheck({ plan }: Mission, command: string): boolean {
  const isProjects = Object.values(plan.project.commands).includes(command);
  return !isProjects && plan.contract.assertions.some(({ check }) => check === command);
}

/** A check gets the services if it is about them and does not start one itself. */
export function needsServices({ plan }: Mission, { kind, subject, command }: CheckCommand): boolean {
  const { services } = plan.project;
  if (kind !== 'assertion' || services.length === 0 || services.some(({ start }) => command.includes(start)))
    return false;
  const surface = plan.contract.assertions.find(({ id }) => id === subject)?.surface ?? 'cli';
  return surface !== 'cli' || services.some(({ port }) => port !== undefined && command.includes(`:${port}`));
}

export function outcomeOf(mission: Mission, check: CheckCommand, evidence: Evidence): CheckOutcome {
  if (succeeded(evidence)) return 'passed';
  if (evidence.timedOut) return 'failed';
  const isOld = check.kind === 'command' ? failsAsBefore(mission, check, evidence) : isExcluded(mission, evidence);
  return isOld ? 'failed_before' : 'failed';
}

function failsAsBefore(mission: Mission, { subject }: CheckCommand, now: Evidence): boolean {
  const before = mission.validation.baseline?.failing.get(subject);
  if (!before || (now.tainted && !before.tainted)) return false;
  // It rewrites forbidden files, as it did before the mission.
  if (!now.faults || !before.faults) return !now.faults;
  // A command that Master proposed for a new project may be missing for a while, but not at the end.
  if (before.missing)
    return now.missing === true && (mission.planning.given.commands.includes(subject) || hasWorkLeft(mission));
  const known = new Set(before.faults);
  // A command that has fallen silent may have crashed before it could name anything.
  return now.faults.length > 0 ? now.faults.every((fault) => known.has(fault)) : known.size === 0;
}

/** After a failure, whatever follows `&&` has not run, so such a check can never pass this way. */
function isExcluded({ validation: { excluded } }: Mission, { command, tainted, faults = [] }: Evidence): boolean {
  return (
    !tainted && faults.length > 0 && faults.every((fault) => excluded.faults.has(fault)) && !/&&|[;\n]/.test(command)
  );
}

export function failureOf(mission: Mission, { kind, subject, command }: CheckCommand, evidence: Evidence): Failure {
  const known =
    kind === 'command'
      ? new Set(mission.validation.baseline?.failing.get(subject)?.faults)
      : mission.validation.excluded.faults;
  const faults = (evidence.faults ?? []).filter((fault) => !known.has(fault)).map((fault) => oneLine(fault, 120));
  const named = faults.length > 0 ? `: ${someOf(faults, 3, '; ')}` : '';
  return {
    kind,
    subject,
    text: `\`${oneLine(command, 200)}\` ${describeEnding(evidence)}${named}`,
    evidence: [evidence.id],
  };
}

/** Looks up the latest result of a trial, among those that the validation has now. */
export function resultsIn(validation: Validation): (wanted: CheckCommand) => CheckResult | undefined {
  const bySubject = new Map<string, CheckResult[]>();
  for (const result of validation.trials) {
    const { subject } = result.trial;
    bySubject.set(subject, [result, ...(bySubject.get(subject) ?? [])]);
  }
  return (wanted) =>
    bySubject
      .get(wanted.subject)
      ?.find(({ trial, evidence }) => trial.kind === wanted.kind && runKey(evidence) === runKey(wanted));
}

export function resultOf(validation: Validation, wanted: CheckCommand): CheckResult | undefined {
  return resultsIn(validation)(wanted);
}

function assertionChecks(assertions: Assertion[]): CheckCommand[] {
  return assertions.flatMap(({ id, check }) =>
    check ? [{ kind: 'assertion' as const, subject: id, command: check }] : [],
  );
}
