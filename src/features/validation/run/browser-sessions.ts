import type { Conversation } from '../../../core/mission';
import type { Session } from '../../../engine/session';
import { memoize } from '../../../lib/memoize';

/** The events that end a slice or a review. */
const ENDINGS = ['slice_finished', 'verdict_given', 'validation_finished'];

export const browserOf = memoize((session: Session) => new BrowserSessions(session));

interface BrowserSession {
  /** See `Visit.session`. */
  id: string;
  /** The page on which the last visit ended. */
  url?: string;
}

/**
 * Decides how long the mission's browser lives. A session belongs to one conversation, and ends with it, with its slice
 * or review, or when the mission halts.
 */
class BrowserSessions {
  private open?: { conversation: Conversation; state: BrowserSession; unsubscribe: () => void };
  private count = 0;
  private closing?: Promise<void>;

  constructor(private readonly session: Session) {}

  sessionOf(conversation: Conversation): BrowserSession {
    if (this.open?.conversation === conversation) return this.open.state;
    void this.close();
    const { mission } = this.session;
    // Only a new halt counts, since the gate may run on a mission that is already halted.
    const { halt } = mission;
    const unsubscribe = this.session.subscribe(({ type }) => {
      const hasHalted = mission.halt && mission.halt !== halt;
      if (hasHalted || conversation.state !== 'open' || ENDINGS.includes(type)) void this.close();
    });
    // The id is never reused, so no cookie is inherited even if closing the last browser failed.
    this.open = { conversation, state: { id: `${conversation.id}:${++this.count}` }, unsubscribe };
    return this.open.state;
  }

  async close(): Promise<void> {
    if (this.open) {
      this.open.unsubscribe();
      this.open = undefined;
      // This fails only if another machine is out of reach, and its browser ends with the connection.
      this.closing = this.session.workspace.closeBrowser().catch(() => undefined);
    }
    await this.closing;
  }
}
