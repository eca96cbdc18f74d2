import { checksOf } from '../../../core/checks';
import type { Failure } from '../../../core/evidence';
import { assertDefined, openValidation } from '../../../core/mission';
import { overlappedValidation } from '../../../core/queue';
import { DeferredToolCall } from '../../../engine/agent/tool';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import type { ProofRequest } from '../../proof/run/prove';
import { openOutOfScopePaths, outOfScopeFailure } from '../../scope/model/fence/policy';
import { changeTrackerOf } from '../../scope/run/tracking/change-tracker';
import { fencedSnapshot, recordReverted, revertedOutOfScope } from '../../scope/run/tracking/out-of-scope-changes';
import { decidedChecks, testSummaryOf } from '../model/decided-checks';
import { dueValidator, failuresOf } from '../model/due';
import { isAccepted } from '../model/for-owner';
import { isAtLastMilestone } from '../model/hunks';
import { awaitsInspections } from '../model/overlap';
import { failuresIn } from '../model/proof-failures';
import { idleCommands, lastSealed, PROOF_RULES } from '../model/proving';
import type { Validation } from '../schema/state';
import { bentSealedTests } from './bent-tests';
import { type ProofDecided, proveBesideReview } from './early-review';
import { checkGuards } from './guards';
import { objectionsOf } from './objections';
import { proveTree } from './prove-tree';
import { lostSealedTests } from './sealed-tests';
import { storeProof } from './store-proof';
import { scrutinise, tryBehaviour } from './validators';
import { missionChanges } from './work';

/**
 * Validates a milestone or, if `milestone` is null, runs the gate: the guards and the experiments, then the
 * validators. All of it is about one snapshot, so the owner and Development can keep working. The validation stays open
 * while a slice's review or a validator's verdict is missing.
 */
export async function validate(context: StepContext, milestone: string | null, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission, workspace } = session;
  if (await changeTrackerOf(session).pausesForBranch()) throw new DeferredToolCall();
  const validation = await begin(session, milestone);
  // A milestone's guards come first, since Development waits for them. The gate's need the experiments' results.
  if (milestone !== null && !validation.isOverlapped) await checkGuards(context, validation, signal);
  if (!validation.experiments)
    await proveBesideReview(context, validation, signal, (hook) => runExperiments(context, validation, signal, hook));
  if (milestone === null) await checkGuards(context, validation, signal);
  else if (awaitsInspections(mission, validation)) return;
  if (dueValidator(mission, validation) === 'scrutiny') await scrutinise(context, validation, signal);
  if (dueValidator(mission, validation) === 'behaviour') await tryBehaviour(context, validation, signal);
  if (dueValidator(mission, validation)) return;
  if (await changeTrackerOf(session).pausesForBranch()) throw new DeferredToolCall();
  const changedSince = (await workspace.changes(validation.snapshot, await workspace.snapshot())).map(
    ({ path }) => path,
  );
  const outOfScope = milestone === null ? await outOfScopeFailures(session) : [];
  const found = await objectionsOf(session, validation, outOfScope);
  const changes = await missionChanges(session, validation.snapshot);
  signal.throwIfAborted();
  // While the diffs were read, the owner may have answered, or Development may have been sent the doubts.
  if (dueValidator(mission, validation)) return;
  const objections = found.filter((each) => !isAccepted(mission, each));
  const failures = [...failuresOf(mission, validation), ...outOfScope];
  session.record({ type: 'validation_finished', milestone, failures, changes, changedSince, objections });
}

/** Starts a validation, or resumes the open one if its tree and rules are still current. */
async function begin(session: Session, milestone: string | null): Promise<Validation> {
  const { mission, workspace } = session;
  const overlapped = overlappedValidation(mission);
  if (overlapped?.milestone === milestone) return overlapped;
  const snapshot = await workspace.snapshot();
  const open = openValidation(mission);
  if (open?.snapshot === snapshot && open.milestone === milestone && !open.isOutdated && !open.hasOldRules) return open;
  const idle = milestone === null ? [] : idleCommands(mission, await workspace.changes(lastSealed(mission), snapshot));
  const id = `V${mission.validation.history.length + 1}`;
  session.record({ type: 'validation_started', id, milestone, snapshot, idle, rules: PROOF_RULES });
  return assertDefined(openValidation(mission), 'open validation');
}

async function runExperiments(
  context: StepContext,
  validation: Validation,
  signal: AbortSignal,
  onChecksPassed: ProofRequest['onChecksPassed'],
): Promise<ProofDecided> {
  const { session } = context;
  const checks = checksOf(session.mission, validation);
  // The last milestone runs every test, since the gate then reuses its results.
  const onlyAffected = validation.milestone !== null && !isAtLastMilestone(session.mission);
  const proof = await proveTree(context, validation.snapshot, checks, signal, { onChecksPassed, onlyAffected });
  // Later work may yet make the tests usable, so the owner is asked about them only at the gate.
  const failures = [...failuresIn(session.mission, proof), ...lostSealedTests(session, proof)].filter(
    ({ kind }) => kind !== 'untested' || validation.milestone === null,
  );
  const bent = await bentSealedTests(context, proof, signal);
  if (validation.milestone === null) await storeProof(context, validation.id, proof);
  return {
    type: 'proof_decided',
    from: proof.split.trees.baseline,
    checks: decidedChecks(proof, checks, failures, bent),
    failures,
    tests: testSummaryOf(proof),
  };
}

/** Returns a failure for each out-of-scope change, after recording those that have been reverted meanwhile. */
async function outOfScopeFailures(session: Session): Promise<Failure[]> {
  const paths = openOutOfScopePaths(session.mission);
  if (paths.length > 0)
    recordReverted(session, await revertedOutOfScope(session, paths, await fencedSnapshot(session)));
  return openOutOfScopePaths(session.mission).map(outOfScopeFailure);
}
