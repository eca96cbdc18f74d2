import { type Failure, succeeded, type Trial } from '../../domain/evidence';
import { openStrays, strayFailure } from '../../domain/fence';
import { redHooks } from '../../domain/hooks/due';
import { openValidation, sure, type Validation } from '../../domain/mission';
import { fenceOf } from '../../domain/scope';
import type { Snapshot } from '../../domain/snapshot';
import { outcomeOf, projectTrials, resultOf, trialsOf } from '../../domain/trials';
import { dueValidator, failuresOf } from '../../domain/validation';
import { fencedSnapshot, revertedStrays, strikeOff } from '../fence/strays';
import { brokenRules } from '../pitfalls/rule-failures';
import { gateObjections } from '../proof/gate-guards';
import { textChanges, weakenedTests } from '../proof/test-guard';
import { runAnew, tryOut } from '../proof/trial';
import { scrutinise, tryBehaviour } from '../proof/validators';
import { lastSealed, missionChanges } from '../proof/work';
import type { Run } from '../run';
import type { Session } from '../session';
import { installAfterMerge, markerFailures } from '../threads/merge';

/**
 * Validates a milestone or, with null, runs the gate: the commands and checks, the guards, then the validators. It
 * leaves the validation open when one of them gave no verdict.
 */
export async function validate(run: Run, milestone: string | null, signal: AbortSignal): Promise<void> {
  const { session } = run;
  await installAfterMerge(run, signal);
  // A formatter in the build settles after one pass, so a gate whose tree moved under it gets a second.
  for (const attempt of ['first', 'last']) {
    const startedAt = session.host.now();
    const validation = await begin(session, milestone);
    await run.services.during(() => examine(run, validation, signal));
    if (dueValidator(session.mission, validation)) return;
    const now = await session.workspace.snapshot();
    const changedSince = (await session.workspace.changes(validation.snapshot, now)).map(({ path }) => path);
    const unstable = milestone === null ? changedSince.filter((path) => isMissionsOwn(session, path, startedAt)) : [];
    if (unstable.length > 0 && attempt === 'first') continue;
    const failures = [
      ...failuresOf(session.mission, validation),
      ...unstable.map(unstableFailure),
      ...(milestone === null ? await strayFailures(session) : []),
    ];
    const changes = await missionChanges(session, validation.snapshot);
    signal.throwIfAborted();
    return session.record({ type: 'validation_finished', milestone, failures, changes, changedSince });
  }
}

/** One that was under way goes on if its tree is still the present one. */
async function begin(session: Session, milestone: string | null): Promise<Validation> {
  const { mission, workspace } = session;
  const snapshot = await workspace.snapshot();
  const open = openValidation(mission);
  if (open?.milestone === milestone && open.snapshot === snapshot) return open;
  const idle = milestone === null ? [] : await idleCommands(session, snapshot);
  session.record({ type: 'validation_started', id: `V${mission.validations.length + 1}`, milestone, snapshot, idle });
  return sure(openValidation(mission), 'open validation');
}

async function idleCommands(session: Session, snapshot: Snapshot): Promise<string[]> {
  const { project } = session.mission.plan;
  const changes = await session.workspace.changes(lastSealed(session), snapshot);
  const isAffected = (allow: string[]): boolean => {
    const standingOf = fenceOf({ allow, forbid: [] });
    return allow.length === 0 || changes.some(({ path }) => standingOf(path) === 'allowed');
  };
  return projectTrials(project).flatMap(({ subject }) =>
    isAffected(project.settings?.[subject]?.paths ?? []) ? [] : [subject],
  );
}

async function examine(run: Run, validation: Validation, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { mission } = session;
  for (const trial of trialsOf(mission, validation)) {
    if (!resultOf(validation, trial)) await decideTrial(run, trial, signal);
  }
  const changes = await textChanges(session, validation.snapshot);
  const ours = changes.filter(({ isOurs }) => isOurs);
  const broken = await brokenRules(run, ours, signal);
  const { objections, testChanges } = weakenedTests(session, changes, validation.trials);
  objections.push(...(await markerFailures(session, validation.snapshot)));
  if (validation.milestone === null) objections.push(...(await gateObjections(session, validation.snapshot, ours)));
  session.record({ type: 'guards_checked', objections: [...objections, ...broken, ...redHooks(mission)], testChanges });
  if (dueValidator(mission, validation) === 'scrutiny') await scrutinise(run, validation, signal);
  if (dueValidator(mission, validation) === 'behaviour') await tryBehaviour(run, validation, signal);
}

/** A new failure is tried once more before it can become a fix. */
async function decideTrial(run: Run, trial: Trial, signal: AbortSignal): Promise<void> {
  const { mission } = run.session;
  const first = await tryOut(run, trial, signal);
  const wasFailing = mission.validations
    .findLast(({ end }) => end)
    ?.end?.failures.some(({ subject }) => subject === trial.subject);
  const isConfirmed = mission.validations.at(-1)?.trials.some(({ evidence }) => evidence.id === first.id);
  const isNew =
    outcomeOf(mission, trial, first) === 'failed' && !first.timedOut && !first.missing && !wasFailing && !isConfirmed;
  const evidence = isNew ? await runAnew(run, trial, signal) : first;
  // A command that rewrote files ran on another tree the second time, where a pass says nothing of this one.
  const counts = evidence.snapshot === first.snapshot ? evidence : first;
  run.session.record({ type: 'trial_decided', trial, evidence: counts.id, flaky: isNew && succeeded(counts) });
}

function isMissionsOwn({ mission, authorship }: Session, path: string, since: number): boolean {
  return mission.touched.has(path) && !authorship.isInUse(path, since);
}

function unstableFailure(path: string): Failure {
  const text = 'changes each time the checks run, so they prove nothing about it. Stop that, or have git ignore it';
  return { kind: 'unstable', subject: path, text, evidence: [] };
}

/** A stray that is found to be as it was again is struck off. */
async function strayFailures(session: Session): Promise<Failure[]> {
  const strays = openStrays(session.mission);
  if (strays.length > 0) strikeOff(session, await revertedStrays(session, strays, await fencedSnapshot(session)));
  return openStrays(session.mission).map(strayFailure);
}
