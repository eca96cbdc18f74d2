import { projectChecks } from '../../../core/checks';
import type { Mission } from '../../../core/mission';
import { english, plural, someOf, type Translate } from '../../../lib/text';
import { unusableTests } from '../model/unusable-tests';

/** Returns what the owner must read before the rest of the plan: that the project's tests cannot be used, and why. */
export function untestedWarnings({ validation: { rehearsal } }: Mission, t = english): string[] {
  const why = unusableTests(rehearsal?.problems).map(({ text }) => text);
  return why.length > 0
    ? [t("The project's tests cannot be used. {0} If you approve, you accept a result without them.", why.join(' '))]
    : [];
}

/** Says in three lines what will protect the work: the tests, the contract, and the other commands. */
export function protectionLines(mission: Mission, t = english): string[] {
  return [testsLine(mission, t), contractLine(mission, t), commandsLine(mission, t)];
}

function testsLine({ validation: { rehearsal, isRehearsalDeferred, baseline }, plan }: Mission, t: Translate): string {
  if (isRehearsalDeferred || (rehearsal?.place.kind === 'folder' && !baseline))
    return t('Tests: not run yet. They cannot be kept apart from your files, so they wait for your approval.');
  if (!rehearsal) return t('Tests: not run yet.');
  const { passed, failed } = rehearsal.tests;
  if (failed > 0) return t('Tests: {0} passing now, and must stay so; {1} failing already.', passed, failed);
  if (passed > 0) return t('Tests: {0} passing now, and must stay so.', passed);
  if (unusableTests(rehearsal.problems).length > 0) return t('Tests: none can be used.');
  const suites = projectChecks(plan.project).filter(({ subject }) => subject.startsWith('test'));
  if (suites.length === 0 && rehearsal.hasTests) return t('Tests: no test command is known, so only the checks run.');
  return rehearsal.trials.some(({ trial, passed }) => passed && suites.some(({ subject }) => subject === trial.subject))
    ? t('Tests: the test command passes now, but names no tests, so only its exit code counts.')
    : t('Tests: the project has none yet.');
}

function contractLine({ validation: { rehearsal }, plan: { contract } }: Mission, t: Translate): string {
  const tried = rehearsal?.trials.filter(({ trial }) => trial.kind === 'assertion') ?? [];
  const passing = tried.filter(({ passed }) => passed).length;
  const checks = contract.assertions.filter(({ check }) => check).length;
  const parts: [number, (count: number) => string][] = [
    [tried.length - passing, (count) => t('{0} failing now, for the work to fix', plural(count, 'check', t))],
    [passing, (count) => t('{0} passing already', plural(count, 'check', t))],
    [checks - tried.length, (count) => t('{0} not run yet', plural(count, 'check', t))],
    [contract.assertions.length - checks, (count) => t('{0} for Acceptance to try', plural(count, 'assertion', t))],
  ];
  return t('Contract: {0}.', parts.flatMap(([count, say]) => (count > 0 ? say(count) : [])).join('; '));
}

function commandsLine({ validation: { rehearsal }, plan }: Mission, t: Translate): string {
  const others = projectChecks(plan.project).filter(({ subject }) => !subject.startsWith('test'));
  const said = others.map(({ subject }) => {
    const result = rehearsal?.trials.find(({ trial }) => trial.kind === 'command' && trial.subject === subject);
    if (!result) return t('{0} not run yet', subject);
    if (rehearsal?.problems.some((problem) => problem.kind === 'command' && problem.subject === subject))
      return t('{0} cannot be used', subject);
    return result.passed ? t('{0} passes', subject) : t('{0} fails already', subject);
  });
  return t('Build, types and lint: {0}.', someOf(said, 6, ', ', t) || t('none'));
}

/** Returns what else the rehearsal found, which the plan shows below `protectionLines`. */
export function rehearsalWarnings(mission: Mission, t = english): string[] {
  const problems = mission.validation.rehearsal?.problems ?? [];
  const others = problems.filter((problem) => !unusableTests(problems).includes(problem));
  return [...others.map(({ text }) => text), ...proofTerms(mission, t)];
}

/** Returns a warning for each test command that the owner did without when they approved the plan. */
export function untestedCaveats(mission: Mission, t = english): string[] {
  const { rehearsal, acceptedUntested, history, baseline } = mission.validation;
  if (!baseline) return [];
  const checks = history.findLast(({ end }) => end)?.trials ?? [];
  const hasRecovered = (name: string): boolean =>
    checks.some(({ trial, outcome, testsPassed }) => trial.subject === name && outcome !== 'unchecked' && testsPassed);
  const accepted = unusableTests(rehearsal?.problems).filter(
    ({ kind, subject }) => acceptedUntested.includes(subject) && (kind === 'fewer_tests' || !hasRecovered(subject)),
  );
  return accepted.map(({ text }) =>
    t("The owner approved the plan although the project's tests cannot be used. {0}", text),
  );
}

/** Returns how the proof differs from the usual one: where it runs, what it installs, and any replaced command. */
export function proofTerms({ validation: { place }, planning: { replaced }, plan }: Mission, t: Translate): string[] {
  const replacements = Object.entries(replaced).map(([name, old]) =>
    t('The plan replaces the detected {0} command `{1}` with `{2}`.', name, old, plan.project.commands[name] ?? ''),
  );
  if (place?.kind === 'folder') {
    const label = t(
      "The proof runs in the mission's folder, not in a clean checkout, so it cannot run old tests on new code. {0}",
      place.reason,
    );
    return [label, ...replacements];
  }
  const names = place?.names.join(', ') || t('none');
  return [
    ...(place?.hasAllIgnored
      ? [t('The proof uses the ignored files as they were before the mission: {0}.', names)]
      : []),
    ...(place?.skipsInstall
      ? [t('The proof skips the install, which fails, so it gets no package that the mission adds.')]
      : []),
    ...replacements,
  ];
}
