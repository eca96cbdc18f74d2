import type { Session } from '../../../engine/session';
import { changeTrackerOf } from './change-tracker';
import { finishRewrite } from './rewrite';

/** Accounts for whatever a process that died had begun. */
export async function settle(session: Session): Promise<void> {
  await changeTrackerOf(session).settle();
  await finishRewrite(session);
}
