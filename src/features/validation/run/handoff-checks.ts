import { ownChecks } from '../../../core/checks';
import { type Failure, isGuardFailure } from '../../../core/evidence';
import type { Feature } from '../../../core/plan';
import type { StepContext } from '../../../engine/step-context';
import { unaccepted } from '../model/due';
import { wasTold } from '../model/for-owner';
import { failuresIn } from '../model/proof-failures';
import { markerFailures } from './guards';
import { proveTree } from './prove-tree';

/**
 * Proves a feature's own checks on the present tree, and returns the failures that refuse its handoff. A changed test
 * refuses only one handoff: if Development keeps the change, validation deals with it.
 */
export async function handoffFailures(context: StepContext, feature: Feature, signal: AbortSignal): Promise<Failure[]> {
  const { session } = context;
  const { mission, workspace } = session;
  const [tree, checks] = [await workspace.snapshot(), ownChecks(mission, feature)];
  const found = checks.length > 0 ? failuresIn(mission, await proveTree(context, tree, checks, signal)) : [];
  const hasFailedCheck = found.some(({ kind }) => kind === 'assertion');
  const refuses = (failure: Failure): boolean => {
    const { kind, subject } = failure;
    if (isGuardFailure(failure)) return kind !== 'untested' && !wasTold(mission, failure);
    // A build may be broken in the middle of a milestone, so it counts only where it may explain a failed check.
    return (
      kind !== 'command' || hasFailedCheck || subject === 'install' || checks.some((each) => each.subject === subject)
    );
  };
  return [...unaccepted(mission, found).filter(refuses), ...(await markerFailures(session, tree))];
}
