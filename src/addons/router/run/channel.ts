import type { Source, Trigger } from '../schema/trigger';

/** One outside service. It leaves out Longhaul's own messages, and keeps to the service's rate limits. */
export interface Channel {
  source: Source;
  /** Rejects with a Postponed when it is worth another try, and otherwise with a UserError. */
  send(reply: Reply, signal: AbortSignal): Promise<void>;
  /** Gives the pull request's thread. If the branch has an open one, that one is brought up to date. */
  openPullRequest?(request: PullRequest, signal: AbortSignal): Promise<{ thread: string; url: string }>;
}

/** The configured channels, which take events until they are closed. */
export interface OpenChannels {
  channels: Channel[];
  /** Where the listener is bound, if there is one. */
  address?: string;
  close(): Promise<void>;
}

/** What the router gives its channels. */
export interface Intake {
  /** Resolves once the trigger is on disk, and only then may it be acknowledged. A known key is left out. */
  take(trigger: Trigger): Promise<void>;
  /** A channel's place in a stream, such as an ETag or a time. It survives a restart. */
  cursor(name: string): string | undefined;
  keepCursor(name: string, value: string): Promise<void>;
  /** For the owner: a poll that failed, or a request that was refused. */
  warn(text: string): void;
}

export interface Reply {
  /** The same at every try. */
  id: string;
  thread: string;
  /** The channel sees to it that nothing in it mentions or commands anyone. */
  text: string;
  /** An earlier try may have arrived, so the channel looks for it before it posts. */
  mayHaveArrived: boolean;
}

export interface PullRequest {
  repository: string;
  branch: string;
  base: string;
  title: string;
  /** Markdown, made harmless as a reply's text is. */
  body: string;
}

export class Postponed extends Error {
  constructor(
    message: string,
    readonly seconds: number,
  ) {
    super(message);
  }
}
