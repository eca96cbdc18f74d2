import type { Source, Trigger } from '../schema/trigger';

/** An outside service. A channel must filter out Longhaul's own messages and respect the service's rate limits. */
export interface Channel {
  source: Source;
  /** Rejects with a RetryLaterError if the failure is temporary, and otherwise with a UserError. */
  send(reply: Reply, signal: AbortSignal): Promise<void>;
  /** Opens a pull request, or updates the branch's open one, and returns its thread. */
  openPullRequest?(request: PullRequest, signal: AbortSignal): Promise<{ thread: string; url: string }>;
}

/** The configured channels, which receive events until they are closed. */
export interface OpenChannels {
  channels: Channel[];
  /** Where the listener is bound, if there is one. */
  address?: string;
  close(): Promise<void>;
}

/** The callbacks through which channels hand events and state to the router. */
export interface Intake {
  /** Resolves once the trigger is on disk: acknowledge it to the service only then. A duplicate key is ignored. */
  take(trigger: Trigger): Promise<void>;
  /** Returns a channel's saved position in a stream, such as an ETag or a time. It survives a restart. */
  cursor(name: string): string | undefined;
  keepCursor(name: string, value: string): Promise<void>;
  /** Warns the owner, for example of a failed poll or a refused request. */
  warn(text: string): void;
}

export interface Reply {
  /** Stays the same across retries. */
  id: string;
  thread: string;
  /** Unsanitised. The channel must disable any mentions and bot commands in it. */
  text: string;
  /** True if an earlier attempt may have succeeded, so the channel must check for the reply before posting it. */
  mayHaveArrived: boolean;
}

export interface PullRequest {
  repository: string;
  /** The repository that has the branch, if that is another one. */
  fork?: string;
  branch: string;
  base: string;
  title: string;
  /** Markdown, which the channel must sanitise like the text of a reply. */
  body: string;
}

/** A temporary failure of a service. The caller should wait at least `seconds` before retrying. */
export class RetryLaterError extends Error {
  constructor(
    message: string,
    readonly seconds: number,
  ) {
    super(message);
  }
}
