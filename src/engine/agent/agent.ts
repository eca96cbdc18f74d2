import type { Message, Prefix } from '../../core/conversation';
import type { Image } from '../../core/image';
import type { Reply } from '../../platform/models/model';
import type { Tool } from './tool';

export interface Transcript {
  readonly prefix: Prefix;
  readonly messages: readonly Message[];
  append(message: Message): void;
}

/** A message to add to a conversation once, identified by its key. `text` and `images` are called only when it is added. */
export interface PendingMessage {
  key: string;
  text(): string | Promise<string>;
  images?(): Image[] | Promise<Image[]>;
  /** If true, the message is never shortened to fit, so it must limit its own length. */
  isWhole?: boolean;
  /** Called once the conversation contains the message, and again before each request while it is still offered. */
  onTold?(): void;
}

/** A tool call that did not end the turn, with its result. */
export interface CompletedCall {
  tool: string;
  subject: string;
  input: unknown;
  result: string;
  images?: Image[];
  isRefused: boolean;
}

export interface ReplyWithCalls {
  text: string;
  /** The longest string among each call's arguments. */
  inputs: string[];
  /** True if every call ran without an error. */
  hasSucceeded: boolean;
}

/** What the loop needs for one turn of one conversation. */
export interface Agent<Context> {
  transcript: Transcript;
  tools: readonly Tool<Context>[];
  /**
   * Restricts this turn to some tools. The others stay listed, since a conversation's prefix never changes, and a call
   * to one gets `why` as its result.
   */
  only?: {
    tools: string[];
    why: string;
    /** Returns the expected answer, if a reply with tool calls contains it anyway. That ends the turn. */
    answerIn?(reply: ReplyWithCalls): string | undefined;
  };
  context: Context;
  /** Sent after a reply that calls no tool. Without a reminder, such a reply ends the turn. */
  reminder?: string;
  /** The most replies that this turn may take. */
  maxSteps: number;
  /** True if the tool calls without a result were deferred, and are to be run now. False if they were interrupted. */
  hasDeferredCall: boolean;
  /** Called between tool calls. Returning true ends the turn, so that another step can run. */
  shouldYield(): boolean;
  pendingMessages(): Promise<PendingMessage[]>;
  /** Waits for background jobs to report. Returns false if there are none. */
  awaitMessages(): Promise<boolean>;
  /** How many more tokens the conversation can take. */
  room(): number;
  /** The most tokens that the next batch of pending messages may take, and the marker for text that is cut out. */
  messageLimit(): { tokens: number; gap: string };
  ask(): Promise<Reply>;
  onCall(tool: string, subject: string): void;
  onResult(call: CompletedCall): void;
}
