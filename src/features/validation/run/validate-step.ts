import { checksOf } from '../../../core/checks';
import type { CheckCommand, Failure } from '../../../core/evidence';
import { assertDefined, openValidation } from '../../../core/mission';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { openOutOfScopePaths, outOfScopeFailure } from '../../scope/model/fence/policy';
import { servicesOf } from '../../scope/run/shell/services';
import { thisMoment } from '../../scope/run/tracking/moment';
import { fencedSnapshot, recordReverted, revertedOutOfScope } from '../../scope/run/tracking/out-of-scope-changes';
import { resultOf } from '../model/checks';
import { dueValidator, failuresOf } from '../model/due';
import {
  checkDecision,
  countsFor,
  deservesRetry,
  idleCommands,
  installCheck,
  lastSealed,
  PROOF_RULES,
  unstableFailure,
} from '../model/proving';
import type { Validation } from '../schema/state';
import { checkGuards } from './guards';
import { pauseForFault } from './pause-for-fault';
import { runAnew, runOrReuse } from './run-check';
import { scrutinise, tryBehaviour } from './validators';
import { missionChanges } from './work';

/**
 * Validates a milestone or, if `milestone` is null, runs the gate: the commands and checks, then the guards, then the
 * validators. The validation stays open if a validator gives no verdict.
 */
export async function validate(context: StepContext, milestone: string | null, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission, workspace } = session;
  const install = mission.threads.isInstallDue && installCheck(mission.plan.project);
  // Ignore a failed install: the checks that need the packages then fail, and their output says why.
  if (install) await runOrReuse(context, install, signal);
  // Try a second time if files changed under the gate, since a formatter in the build stops changing them after one
  // pass. Any validation also gets a second try if git checked out other files under it.
  for (const attempt of ['first', 'last']) {
    const since = await thisMoment(session);
    const validation = await begin(session, milestone, attempt === 'first');
    await servicesOf(context).during(() => prove(context, validation, signal));
    if (dueValidator(mission, validation)) return;
    const now = await workspace.snapshot();
    const unstable = milestone === null ? await unstablePaths(session, validation, now, since.steady) : [];
    const changedSince = (await workspace.changes(validation.snapshot, now)).map(({ path }) => path);
    const checkedOut = await workspace.checkedOutSince(since.head, changedSince);
    if (unstable.length + checkedOut.length > 0 && attempt === 'first') continue;
    if (checkedOut.some((path) => changedSince.includes(path)))
      throw pauseForFault(session, 'Git has changed the files under this validation twice, so it proves nothing.');
    const failures = [
      ...failuresOf(mission, validation),
      ...unstable.map(unstableFailure),
      ...(milestone === null ? await outOfScopeFailures(session) : []),
    ];
    const changes = await missionChanges(session, validation.snapshot);
    signal.throwIfAborted();
    return session.record({ type: 'validation_finished', milestone, failures, changes, changedSince });
  }
}

/** Starts a validation. With `mayGoOn`, resumes the open one instead if its tree and rules are still current. */
async function begin(session: Session, milestone: string | null, mayGoOn: boolean): Promise<Validation> {
  const { mission, workspace } = session;
  const snapshot = await workspace.snapshot();
  const open = openValidation(mission);
  const isCurrent = open?.snapshot === snapshot && !open.isOutdated && !open.hasOldRules;
  if (mayGoOn && isCurrent && open.milestone === milestone) return open;
  const idle = milestone === null ? [] : idleCommands(mission, await workspace.changes(lastSealed(mission), snapshot));
  const id = `V${mission.validation.history.length + 1}`;
  session.record({ type: 'validation_started', id, milestone, snapshot, idle, rules: PROOF_RULES });
  return assertDefined(openValidation(mission), 'open validation');
}

async function prove(context: StepContext, validation: Validation, signal: AbortSignal): Promise<void> {
  const { mission } = context.session;
  for (const check of checksOf(mission, validation)) {
    if (!resultOf(validation, check)) await decideCheck(context, validation, check, signal);
  }
  await checkGuards(context, validation, signal);
  if (dueValidator(mission, validation) === 'scrutiny') await scrutinise(context, validation, signal);
  if (dueValidator(mission, validation) === 'behaviour') await tryBehaviour(context, validation, signal);
}

async function decideCheck(
  context: StepContext,
  validation: Validation,
  check: CheckCommand,
  signal: AbortSignal,
): Promise<void> {
  const known = await runOrReuse(context, check, signal);
  const first = countsFor(validation, known) ? known : await runAnew(context, check, signal);
  const second = deservesRetry(context.session.mission, check, first)
    ? await runAnew(context, check, signal)
    : undefined;
  // If the step was aborted by a change of branch, part of the run may have seen the other branch's files.
  signal.throwIfAborted();
  context.session.record(checkDecision(check, first, second));
}

/** Returns the mission's files that differed from the validation's snapshot when a check began, or at the end. */
async function unstablePaths(
  session: Session,
  validation: Validation,
  end: Snapshot,
  since: number,
): Promise<string[]> {
  const paths = new Set<string>();
  for (const tree of new Set([...validation.trials.map(({ evidence }) => evidence.snapshot), end])) {
    for (const { path } of await missionChanges(session, tree, validation.snapshot)) paths.add(path);
  }
  return [...paths].filter((path) => !session.authorship.isInUse(path, since));
}

/** Returns a failure for each out-of-scope change, after recording those that have been reverted meanwhile. */
async function outOfScopeFailures(session: Session): Promise<Failure[]> {
  const paths = openOutOfScopePaths(session.mission);
  if (paths.length > 0)
    recordReverted(session, await revertedOutOfScope(session, paths, await fencedSnapshot(session)));
  return openOutOfScopePaths(session.mission).map(outOfScopeFailure);
}
