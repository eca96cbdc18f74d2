import type { NewEvent } from '../../../core/events';
import { isGuardFailure } from '../../../core/evidence';
import type { StepContext } from '../../../engine/step-context';
import { isPassed } from '../../proof/model/match-tests';
import type { ProofRequest } from '../../proof/run/prove';
import { dueValidator } from '../model/due';
import { reviewsEarly, voidsEarlyReview } from '../model/early-review';
import { awaitsInspections } from '../model/overlap';
import type { Validation } from '../schema/state';
import { scrutinise } from './validators';

export type ProofDecided = Extract<NewEvent, { type: 'proof_decided' }>;

/**
 * Runs the experiments and records their result. Where `reviewsEarly` says so, Scrutiny runs beside them once the checks
 * have passed, unless an old test was rewritten. It is cancelled if they end in a way that makes its verdict useless.
 */
export async function proveBesideReview(
  context: StepContext,
  validation: Validation,
  signal: AbortSignal,
  runExperiments: (onChecksPassed: ProofRequest['onChecksPassed']) => Promise<ProofDecided>,
): Promise<void> {
  const { session } = context;
  const useless = new AbortController();
  let review: Promise<{ error: unknown } | undefined> | undefined;
  const cancel = async (): Promise<void> => {
    useless.abort();
    await review;
  };
  const begin: ProofRequest['onChecksPassed'] = ({ tests, editedTests, extendedTests }, checks) => {
    if (editedTests.length > extendedTests.length || awaitsInspections(session.mission, validation)) return;
    const tested = checks.flatMap(({ id, run }) => (!run || run.tests.some(isPassed) ? id : []));
    const until = AbortSignal.any([signal, useless.signal]);
    review = scrutinise(context, validation, until, { testFiles: tests, tested }).then(
      () => undefined,
      (error: unknown) => (useless.signal.aborted ? undefined : { error }),
    );
  };
  try {
    const decided = await runExperiments(reviewsEarly(session.mission, validation) ? begin : undefined);
    // The review ends first, so that the fold sees any verdict that it must drop.
    if (voidsEarlyReview(decided) || !decided.failures.every(isGuardFailure)) await cancel();
    signal.throwIfAborted();
    session.record(decided);
    const failure = dueValidator(session.mission, validation) === 'scrutiny' && (await review);
    if (failure) throw failure.error;
  } finally {
    await cancel();
  }
}
