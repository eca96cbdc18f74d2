import type { Environment } from '../../../../core/models/settings';
import type { Channel, Intake } from '../channel';
import type { Hook } from './listener';

/** What a channel is opened with. */
export interface ChannelContext {
  env: Environment;
  intake: Intake;
  closed: AbortSignal;
}

/** A channel with its sources of events: a webhook, a polling loop, or both. */
export interface Connection {
  channel: Channel;
  hook?: Hook;
  /** Polls for events until the channel is closed. Never rejects. */
  watch?: () => Promise<void>;
}
