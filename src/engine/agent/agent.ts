import type { Message, Prefix } from '../../core/conversation';
import type { Reply } from '../../platform/models/model';
import type { Tool } from './tool';

export interface Transcript {
  readonly prefix: Prefix;
  readonly messages: readonly Message[];
  append(message: Message): void;
}

/** Something to tell the model once. The text is made only when it is needed. */
export interface PendingMessage {
  key: string;
  text(): string | Promise<string>;
  /** It is never cut to fit, and so must keep itself short. */
  isWhole?: boolean;
  /** Called once the conversation holds it, and again at each step for as long as it is still offered. */
  onTold?(): void;
}

/** A call that did not end the turn. */
export interface MadeCall {
  tool: string;
  subject: string;
  input: unknown;
  result: string;
  isRefused: boolean;
}

/** What the loop needs for one turn of one conversation. */
export interface Agent<ToolContext> {
  transcript: Transcript;
  tools: readonly Tool<ToolContext>[];
  /** The tools that work in this turn, and what the others say. They stay listed, since the prefix never changes. */
  only?: {
    tools: string[];
    why: string;
    /** Whether a reply with calls has said, in its text or their arguments, what a plain one was to say. */
    isAnswer?(text: string): boolean;
  };
  context: ToolContext;
  /** What to say to a reply that calls no tool. With none, such a reply ends the turn. */
  reminder?: string;
  /** The most replies that this turn may take. */
  maxSteps: number;
  /** Whether the calls that have no result were put off, rather than cut short. */
  hasDeferredCall: boolean;
  /** Asked between calls: whether something else must happen in or to this conversation first. */
  givesWay(): boolean;
  pendingMessages(): Promise<PendingMessage[]>;
  /** Waits for work in the background, and says whether there was any. */
  awaitMessages(): Promise<boolean>;
  /** How many more tokens the conversation can take. */
  room(): number;
  /** The most tokens that the next message of news may take, and what stands for a part that is cut out of it. */
  messageLimit(): { tokens: number; gap: string };
  ask(): Promise<Reply>;
  onCall(tool: string, subject: string): void;
  onResult(call: MadeCall): void;
}
