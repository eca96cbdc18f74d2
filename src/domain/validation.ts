import { describeEnding, type Evidence, type Failure, type Finding, succeeded, type Trial } from './evidence';
import { featureById, type Mission, sliceById, type TrialOutcome, type TrialResult, type Validation } from './mission';
import type { Assertion, Feature, Project } from './plan';
import { isWaiting, openMilestone } from './queue';
import { oneLine, someOf } from './text';

/** The project's commands that prove something, in the order they run. Others, such as `dev`, are never run. */
const PROVING_COMMANDS = ['build', 'typecheck', 'lint', 'test'];

export function projectTrials({ commands }: Project): Trial[] {
  return PROVING_COMMANDS.flatMap((name) => {
    const command = commands[name];
    return command ? [{ kind: 'command' as const, subject: name, command }] : [];
  });
}

/** A milestone runs the project's commands, its own checks and those of the milestones before it. The gate runs all. */
export function trialsOf(mission: Mission, milestone: string | null): Trial[] {
  const assertions = assertionsOf(mission, milestone === null ? null : [milestone, ...mission.sealed]);
  return [...projectTrials(mission.plan.project), ...checksOf(assertions)];
}

/** What a handoff runs: the checks of the feature's assertions or, for a fix, whatever failed. */
export function ownTrials(mission: Mission, feature: Feature): Trial[] {
  const failures = mission.fixes.get(feature.id) ?? [];
  const commands = projectTrials(mission.plan.project).filter((trial) =>
    failures.some(({ kind, subject }) => kind === 'command' && subject === trial.subject),
  );
  return [...commands, ...checksOf(ownAssertions(mission, feature))];
}

export function ownAssertions(mission: Mission, feature: Feature): Assertion[] {
  const failed = (mission.fixes.get(feature.id) ?? []).filter(({ kind }) => kind === 'assertion');
  const revised = mission.revisions.get(feature.id);
  if (revised) return ownAssertions(mission, featureById(mission, sliceById(mission, revised.slice).feature));
  const ids = new Set([...feature.fulfills, ...failed.map(({ subject }) => subject)]);
  return mission.plan.contract.assertions.filter(({ id }) => ids.has(id));
}

/** The assertions that these milestones' features claim. For the gate, the whole contract. */
export function assertionsOf(mission: Mission, milestones: string[] | null): Assertion[] {
  const { assertions } = mission.plan.contract;
  if (milestones === null) return assertions;
  const claimed = new Set(
    mission.plan.features
      .filter(({ milestone, status }) => status !== 'cancelled' && milestones.includes(milestone))
      .flatMap(({ fulfills }) => fulfills),
  );
  return assertions.filter(({ id }) => claimed.has(id));
}

/** Assertions with no check. A reviewer must try each, unless a validation that passed did on this very snapshot. */
export function assertionsToJudge(mission: Mission, { milestone, snapshot }: Validation): Assertion[] {
  return assertionsOf(mission, milestone === null ? null : [milestone]).filter(({ id, check }) => {
    const earlier = mission.results.get(id)?.validation;
    return !check && !(earlier?.snapshot === snapshot && earlier.end?.failures.length === 0);
  });
}

/** No reviewer is asked while the runner itself can show a failure. */
export function needsReview(mission: Mission, validation: Validation): boolean {
  return !validation.verdict && asksForReview(mission, validation) && plainFailures(mission, validation).length === 0;
}

/** Every milestone is reviewed. The gate reviews only what they left: a milestone unsealed, or an assertion. */
function asksForReview(mission: Mission, validation: Validation): boolean {
  return openMilestone(mission) !== undefined || assertionsToJudge(mission, validation).length > 0;
}

export function outcomeOf(mission: Mission, trial: Trial, evidence: Evidence): TrialOutcome {
  if (succeeded(evidence)) return 'passed';
  const before = trial.kind === 'command' ? mission.baseline?.failing.get(trial.subject) : undefined;
  return before && failsAsBefore(evidence, before) ? 'failed_before' : 'failed';
}

function failsAsBefore(now: Evidence, before: Evidence): boolean {
  if (now.timedOut || (now.tainted && !before.tainted)) return false;
  // It rewrites forbidden files, as it did before the mission.
  if (now.exitCode === 0 || before.exitCode === 0) return now.exitCode === 0;
  const known = new Set(before.faults);
  const faults = now.faults ?? [];
  // A command that has fallen silent may have crashed before it could name anything.
  return faults.length > 0 ? faults.every((fault) => known.has(fault)) : known.size === 0;
}

export function failureOf(mission: Mission, { kind, subject, command }: Trial, evidence: Evidence): Failure {
  const known = new Set(kind === 'command' ? mission.baseline?.failing.get(subject)?.faults : []);
  const faults = (evidence.faults ?? []).filter((fault) => !known.has(fault)).map((fault) => oneLine(fault, 120));
  const text = `\`${oneLine(command, 200)}\` ${describeEnding(evidence)}${faults.length > 0 ? `: ${someOf(faults, 3, '; ')}` : ''}`;
  return { kind, subject, text, evidence: [evidence.id] };
}

/** Everything in the recorded results that stands between this validation and a pass. */
export function failuresOf(mission: Mission, validation: Validation): Failure[] {
  const plain = plainFailures(mission, validation);
  return plain.length > 0 || !asksForReview(mission, validation) ? plain : reviewFailures(mission, validation);
}

export function resultOf(validation: Validation, { kind, subject, command }: Trial): TrialResult | undefined {
  return validation.trials.findLast(
    ({ trial, evidence }) => trial.kind === kind && trial.subject === subject && evidence.command === command,
  );
}

function plainFailures(mission: Mission, validation: Validation): Failure[] {
  const failed = trialsOf(mission, validation.milestone).flatMap((trial): Failure[] => {
    const result = resultOf(validation, trial);
    if (!result) return [unproven(trial.kind, trial.subject, 'was not run')];
    return result.outcome === 'failed' ? [failureOf(mission, trial, result.evidence)] : [];
  });
  return [...failed, ...unfinished(mission, validation)];
}

function reviewFailures(mission: Mission, validation: Validation): Failure[] {
  const { verdict, gathered } = validation;
  if (!verdict) return [unproven('finding', 'the review', 'gave no verdict')];
  const assertions = assertionsToJudge(mission, validation).flatMap(({ id }): Failure[] => {
    const judgement = verdict.assertions.find((each) => each.id === id);
    if (!judgement) return [unproven('assertion', id, 'was not judged')];
    const { passed, reason, evidence } = judgement;
    const isProven = passed && evidence.some((cited) => gathered.has(cited));
    return isProven ? [] : [{ kind: 'assertion', subject: id, text: reason, evidence }];
  });
  const findings = verdict.findings.filter(isShown).map((finding): Failure => {
    const subject = finding.path ? placeOf(finding) : finding.kind;
    return { kind: 'finding', subject, text: finding.text, evidence: finding.evidence };
  });
  return [...assertions, ...findings];
}

function unfinished(mission: Mission, { milestone }: Validation): Failure[] {
  if (mission.stage !== 'approved') return [unproven('unfinished', 'the plan', 'is not approved')];
  return mission.features
    .filter((feature) => isWaiting(mission, feature) && (milestone === null || feature.milestone === milestone))
    .map(({ id }) => unproven('unfinished', id, 'has not been handed off'));
}

function unproven(kind: Failure['kind'], subject: string, text: string): Failure {
  return { kind, subject, text, evidence: [] };
}

function checksOf(assertions: Assertion[]): Trial[] {
  return assertions.flatMap(({ id, check }) =>
    check ? [{ kind: 'assertion' as const, subject: id, command: check }] : [],
  );
}

/** Reviewers invent defects too, so a finding blocks only when a command showed it. The rest are open doubts. */
export function isShown(finding: Finding): boolean {
  return finding.evidence.length > 0;
}

export function placeOf({ path, line }: Finding): string {
  return [path, path && line].filter(Boolean).join(':');
}

export function describeFailure({ subject, text, evidence }: Failure): string {
  return `${subject}: ${text}${evidence.length > 0 ? ` (${evidence.join(', ')})` : ''}`;
}
