import type { Session } from '../../../engine/session';
import { finishRewrite } from './snapshots/rewrite';
import { changeTrackerOf } from './tracking/change-tracker';

/** Finishes what a dead runner left half done: its open commands, and any rewrite of files. */
export async function finishInterruptedWork(session: Session): Promise<void> {
  await changeTrackerOf(session).recoverOrphans();
  await finishRewrite(session);
}
