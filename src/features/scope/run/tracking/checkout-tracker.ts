import type { FileChange, Snapshot } from '../../../../core/snapshot';
import type { Session } from '../../../../engine/session';
import type { TrackedCommand } from './change-tracker';
import { recordStart } from './record-start';

/** A clean checkout that is ready for an agent's commands. */
export interface AgentCheckout {
  /** For `Command.checkout`, on the workspace of the owner's folder. */
  handle: number;
  tree: Snapshot;
  /** Returns what this command, which has just ended, has changed and must not. */
  forbiddenChanges(command: string): Promise<FileChange[]>;
}

/** Takes the place of `ChangeTracker` for a command in a checkout, where the scope does not apply and nothing is undone. */
export class CheckoutTracker {
  constructor(
    private readonly session: Session,
    private readonly checkout: AgentCheckout,
  ) {}

  begin(what: Pick<TrackedCommand, 'by' | 'command'>): TrackedCommand {
    const { session } = this;
    const { tree } = this.checkout;
    const id = recordStart(session, { ...what, snapshot: tree, confined: true, inCheckout: true });
    return {
      ...what,
      id,
      tree,
      besideServices: false,
      undone: [],
      notices: [],
      disturbed: false,
      startedAt: performance.now(),
    };
  }

  async end<Result>(tracked: TrackedCommand, conclude: () => Result): Promise<Result> {
    tracked.undone.push(...(await this.checkout.forbiddenChanges(tracked.command)));
    return conclude();
  }
}
