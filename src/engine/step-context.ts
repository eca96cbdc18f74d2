import type { OutsideAgent } from '../addons/acp/schema/agents';
import type { Step } from '../app/due-steps';
import type { Message, Role, ToolSpec } from '../core/conversation';
import type { Failure } from '../core/evidence';
import type { Conversation } from '../core/mission';
import type { Reply } from '../platform/models/model';
import type { PendingMessage, Transcript } from './agent/agent';
import type { Tool } from './agent/tool';
import type { RoleModel } from './model-call';
import type { Session } from './session';
import type { Records, ToolContext } from './tools/tool-context';

/** What a step works with. */
export interface StepContext {
  session: Session;
  /** The name of the sandbox that commands run in, or null if there is none. */
  sandbox: string | null;
  contributions: Contributions;
  /** Returns the name of the model or outside agent that works in this role now. */
  modelName(role: Role): string;
  /** Returns the role's model, or the model with this name. */
  model(role: Role, name?: string): RoleModel;
  /** Returns a function that masks the lines of secret files in a command's output. */
  secretLines(): Promise<(output: string) => string>;
}

/**
 * What the features add to a running mission. The engine imports no feature: hosts/runner/contributions.ts fills in
 * this table, and the engine calls its entries in the order in which they are listed there.
 */
export interface Contributions {
  steps: StepHandlers;
  /** Tools that follow a role's own tools. Subagents get none of them. */
  tools: ToolSource[];
  /** Messages that come before a turn's briefs. */
  leadingMessages: LeadingMessageSource[];
  /** Messages that come after a turn's briefs. */
  trailingMessages: TrailingMessageSource[];
  /** Waits until a role's background commands have something to report. Returns false if there is nothing to wait for. */
  waitForJobs(session: Session, role: Role, signal: AbortSignal): Promise<boolean>;
  /** Guards that each validation runs in addition to its own. */
  guards: Guard[];
  /** Opens the stored records that tools can look up. */
  records(context: StepContext): Records;
  /** Puts an outside agent in the model's place for one turn. */
  outsideModel(context: StepContext, turn: OutsideTurn, signal: AbortSignal): OutsideModel;
}

export interface OutsideTurn {
  agent: OutsideAgent;
  /** The name under which the agent takes a model's place. */
  model: string;
  conversation: Conversation;
  /** What the agent does with its own tools is appended here. */
  transcript: Transcript;
  prompt: string;
  tools: readonly Tool<never>[];
  isInterlude: boolean;
  /** True if the patrol is to hear of the turn's tool calls. */
  isWatched: boolean;
  shouldYield(): boolean;
}

export interface OutsideModel {
  /** Returns the reply to the transcript as it stands. */
  ask(): Promise<Reply>;
  /** Ends the agent's processes. */
  close(): Promise<void>;
}

/** One handler for each kind of step, except `decide`, which the reconciler records itself. */
export type StepHandlers = {
  [Kind in Exclude<Step['kind'], 'decide'>]: StepHandler<Step & { kind: Kind }>;
};

/** A handler records its outcome as events. `signal` aborts when the step is no longer due. */
export type StepHandler<Own extends Step> = (context: StepContext, step: Own, signal: AbortSignal) => Promise<unknown>;

/**
 * Called without `listed` for the tools to list in a new conversation, and with it for the tools to run in a turn.
 * A conversation keeps the list that it opened with, so `listed` can name tools that no longer exist.
 */
export type ToolSource = (context: StepContext, role: Role, listed?: ToolSpec[]) => Tool<ToolContext>[];

/** Sources are called before every model request. A conversation gets each message once, by its key. */
export type LeadingMessageSource = (session: Session, role: Role, topic: string) => PendingMessage[];

export type TrailingMessageSource = (session: Session, turn: TurnState) => PendingMessage[] | Promise<PendingMessage[]>;

export interface TurnState {
  conversation: Conversation;
  /** The conversation so far. */
  messages: readonly Message[];
  /** True in a short turn with restricted tools, such as a compaction or a context check. */
  isInterlude: boolean;
  /** True if the role can run commands in this turn. */
  hasShell: boolean;
  /** True if the patrol watches this conversation for stalls. */
  isWatched: boolean;
}

/** Finds failures in the mission's changes. `before` or `after` is undefined where the file does not exist. */
export type Guard = (
  context: StepContext,
  changes: { path: string; before?: string; after?: string }[],
  signal: AbortSignal,
) => Promise<Failure[]>;
