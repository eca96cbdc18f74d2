import type { Session } from '../../../engine/session';
import { changeTrackerOf } from './change-tracker';
import { finishRewrite } from './rewrite';

/** Finishes what a dead runner left half done: its open commands, and any rewrite of files. */
export async function settle(session: Session): Promise<void> {
  await changeTrackerOf(session).settle();
  await finishRewrite(session);
}
