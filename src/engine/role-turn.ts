import { agentBehind } from '../addons/acp/schema/agents';
import { missionFile } from '../core/agent-folder';
import { hasPairedCalls, type Prefix, type Role, type ToolSpec } from '../core/conversation';
import type { NewEvent } from '../core/events';
import { assertDefined, type Conversation, openConversation, windowOf } from '../core/mission';
import { oneLine } from '../lib/text';
import { UserError } from '../lib/user-error';
import { ModelError, type Reply } from '../platform/models/model';
import { ConversationFile } from '../platform/store/conversation-file';
import { conversationFile } from '../platform/store/layout';
import { LONGEST_TIMER_MS } from '../platform/workspace/timeout';
import type { Agent, CompletedCall, PendingMessage } from './agent/agent';
import { converse, type Ending } from './agent/loop';
import { specOf, type Tool } from './agent/tool';
import { sizeOf, USABLE, windowBelow } from './agent/window';
import { digestOf, stableDigestOf } from './digests';
import { callModel } from './model-call';
import type { Session } from './session';
import type { OutsideTurn, StepContext } from './step-context';
import type { ToolContext } from './tools/tool-context';

/** A subagent's whole reply may take this many times the idle timeout of a stream. */
const SUBAGENT_DEADLINE_FACTOR = 5;

/** The fraction of the context window that one message may take, so that there is always room left to work. */
const MESSAGE_SHARES = { opening: 0.45, beforeQuestions: 0.3, later: 0.15 };

/** What defines a role. All roles run in the same agent loop. */
export interface RoleSpec<Context> {
  role: Role;
  prompt: string;
  tools: Tool<Context>[];
  /** Sent after a reply that calls no tool. Without a reminder, such a reply ends the turn. */
  reminder?: string;
  /** Limits the replies in a turn, for a role that the patrol does not watch. */
  maxSteps?: number;
}

export interface Turn<Context> {
  spec: RoleSpec<Context>;
  context: Context;
  /** The turn continues the open conversation with this topic, or opens a new one. */
  topic: string;
  /** The messages that describe the task. */
  briefs: PendingMessage[];
  /** Called before each model request, for messages that arise during the turn. */
  lateMessages?(): PendingMessage[];
  /** Called between tool calls. Returning true ends the turn, so that another step can run. */
  shouldYield?(): boolean;
  /** Makes this a subagent's conversation. It gets only its briefs, and its failure does not hold up the mission. */
  subagent?: { maxSteps: number; model?: string; effort?: 'low' };
  /**
   * Makes this a short turn, in which only the named tools work and a plain reply ends it. `usable` is the fraction of
   * the context window that the conversation may fill.
   */
  interlude?: { maxSteps: number; usable: number } & NonNullable<Agent<Context>['only']>;
}

/** The part of a turn that a step decides, when another function supplies the role and its tools. */
export type TurnRequest = Pick<Turn<unknown>, 'briefs' | 'lateMessages' | 'shouldYield' | 'interlude'>;

export type TurnTaker = (context: StepContext, request: TurnRequest, signal: AbortSignal) => Promise<Ending>;

/** Runs a role until its turn ends. Closes the conversation if it is full or stuck. */
export async function takeTurn<Context extends ToolContext>(
  context: StepContext,
  turn: Turn<Context>,
  signal: AbortSignal,
): Promise<Ending> {
  const ending = await talk(context, turn, signal);
  if (ending.kind === 'full' || ending.kind === 'stuck') closeConversation(context, turn.topic, ending);
  return ending;
}

export function closeConversation(
  { session }: StepContext,
  topic: string,
  why: Extract<Ending, { reason: string }>,
): void {
  const open = openConversation(session.mission, topic);
  if (open)
    session.record({ type: 'conversation_closed', id: open.id, role: open.role, cause: why.kind, reason: why.reason });
}

/** Like `takeTurn`, but leaves the conversation open however the turn ends. */
export async function talk<Context extends ToolContext>(
  context: StepContext,
  turn: Turn<Context>,
  signal: AbortSignal,
): Promise<Ending> {
  const { session } = context;
  const prefix = { system: turn.spec.prompt, tools: toolsFor(context, turn).map(specOf) };
  const { conversation, transcript } = reopen(context, turn, prefix) ?? open(context, turn, prefix);
  try {
    const agent = agentFor(context, turn, conversation, transcript, signal);
    const model = turn.subagent?.model ?? context.modelName(turn.spec.role);
    const outside = agentBehind(model);
    if (outside) return await converseOutside(context, turn, agent, { agent: outside, model, conversation }, signal);
    const ending = await converse(agent, signal);
    // The provider refused a request that should have fitted, so the window is smaller than assumed.
    if (ending.kind === 'full' && !turn.subagent && agent.room() >= 0) {
      const tokens = Math.min(windowOf(session.mission), windowBelow(transcript.prefix, transcript.messages));
      session.record({ type: 'window_learnt', tokens });
    }
    return ending;
  } finally {
    transcript.close();
  }
}

/** Runs the same loop with an outside agent in the model's place. The agent keeps its context within its own window. */
async function converseOutside<Context>(
  context: StepContext,
  { spec, interlude }: Turn<Context>,
  agent: Agent<Context>,
  who: Pick<OutsideTurn, 'agent' | 'model' | 'conversation'>,
  signal: AbortSignal,
): Promise<Ending> {
  const { transcript, tools } = agent;
  const isWatched =
    !interlude && context.session.mission.patrol.watches[spec.role].conversation === who.conversation.id;
  const turn = { ...who, transcript, tools, prompt: spec.prompt, isInterlude: !!interlude, isWatched };
  const model = context.contributions.outsideModel(
    context,
    { ...turn, shouldYield: () => agent.shouldYield() },
    signal,
  );
  return converse({ ...agent, room: () => Infinity, ask: () => model.ask() }, signal).finally(() => model.close());
}

/** The messages that come before the briefs in every conversation except a subagent's. */
function leadingMessages({ session, contributions }: StepContext, role: Role, topic: string): PendingMessage[] {
  return contributions.leadingMessages.flatMap((source) => source(session, role, topic));
}

function toolsFor<Context extends ToolContext>(
  context: StepContext,
  { spec, subagent }: Turn<Context>,
  listed?: ToolSpec[],
): Tool<Context>[] {
  if (subagent) return spec.tools;
  return [...spec.tools, ...context.contributions.tools.flatMap((source) => source(context, spec.role, listed))];
}

function agentFor<Context extends ToolContext>(
  context: StepContext,
  turn: Turn<Context>,
  conversation: Conversation,
  transcript: ConversationFile,
  signal: AbortSignal,
): Agent<Context> {
  const { session } = context;
  const { mission } = session;
  const { spec, context: toolContext, subagent, interlude } = turn;
  const { role } = spec;
  const tools = toolsFor(context, turn, transcript.prefix.tools);
  const hasShell = !interlude && tools.some(({ name }) => name === 'shell');
  const isWatched = mission.patrol.watches[role].conversation === conversation.id;
  const shouldYield = (): boolean =>
    conversation.state === 'closed' ||
    (isWatched && mission.patrol.watches[role].stall !== undefined) ||
    !!turn.shouldYield?.();
  return {
    transcript,
    tools,
    context: toolContext,
    shouldYield,
    only: interlude,
    reminder: interlude ? undefined : spec.reminder,
    maxSteps: (subagent ?? interlude)?.maxSteps ?? spec.maxSteps ?? Infinity,
    hasDeferredCall: mission.fence.permit?.by === role && hasShell,
    async pendingMessages() {
      if (subagent) return turn.briefs;
      await session.files.syncNotes();
      // An interlude's question must stay the last message until it is answered.
      const asked = interlude && turn.briefs.at(-1)?.key;
      if (asked && transcript.messages.some((each) => each.role === 'user' && each.keys?.includes(asked))) return [];
      const state = { conversation, messages: transcript.messages, isInterlude: !!interlude, hasShell, isWatched };
      // Collected first because they can wait for the disk. The other messages are then current when they are sent.
      const trailing = await Promise.all(
        context.contributions.trailingMessages.map(async (source) => source(session, state)),
      );
      return [
        ...leadingMessages(context, role, turn.topic),
        ...turn.briefs,
        ...(turn.lateMessages?.() ?? []),
        ...trailing.flat(),
      ];
    },
    awaitMessages: async () => hasShell && awaitJobs(context, role, shouldYield, signal),
    room: () =>
      windowOf(mission) * (interlude?.usable ?? USABLE) -
      sizeOf(transcript.prefix, transcript.messages, conversation.tokens),
    messageLimit() {
      const opening = interlude ? MESSAGE_SHARES.beforeQuestions : MESSAGE_SHARES.opening;
      const tokens = windowOf(mission) * (transcript.messages.length === 0 ? opening : MESSAGE_SHARES.later);
      return {
        tokens,
        gap: `[Cut to fit the window. The plan and the notes are whole in ${missionFile(mission.id, '')}.]`,
      };
    },
    ask() {
      const request = { ...transcript.prefix, messages: transcript.messages, effort: subagent?.effort };
      const call = (until: AbortSignal): Promise<Reply> =>
        callModel(session, conversation, context.model(role, subagent?.model), request, until);
      return subagent
        ? withinDeadline(session, call, mission.options.streamIdleSeconds * SUBAGENT_DEADLINE_FACTOR, signal)
        : call(signal);
    },
    onCall: (tool, subject) => session.record({ type: 'tool_called', role, tool, subject }),
    onResult(call) {
      // The patrol counts a handoff only if the call itself failed. Handoffs that checks refuse have their own limit.
      if (isWatched && !interlude && (call.tool !== 'handoff' || call.isRefused))
        session.record(toolFinished(role, call));
    },
  };
}

/** Runs a model call with a deadline. The deadline restarts after a wait for the editor that serves the model. */
async function withinDeadline(
  session: Session,
  call: (signal: AbortSignal) => Promise<Reply>,
  seconds: number,
  signal: AbortSignal,
): Promise<Reply> {
  const deadline = new AbortController();
  const expire = (): void => void (session.mission.spent.awaited.size > 0 ? timer.refresh() : deadline.abort());
  const timer = setTimeout(expire, Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER_MS));
  const unsubscribe = session.subscribe(({ type }) => type === 'model_wait_ended' && timer.refresh());
  try {
    return await call(AbortSignal.any([signal, deadline.signal]));
  } catch (error) {
    throw deadline.signal.aborted ? new ModelError('unavailable', `Its model gave no reply in ${seconds} s.`) : error;
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}

async function awaitJobs(
  { session, contributions }: StepContext,
  role: Role,
  shouldYield: () => boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const interruption = new AbortController();
  const unsubscribe = session.subscribe(() => shouldYield() && interruption.abort());
  try {
    return await contributions.waitForJobs(session, role, AbortSignal.any([signal, interruption.signal]));
  } catch (error) {
    if (interruption.signal.aborted) return true;
    throw error;
  } finally {
    unsubscribe();
  }
}

function toolFinished(role: Role, { tool, subject, input, result, images = [], isRefused }: CompletedCall): NewEvent {
  return {
    type: 'tool_finished',
    role,
    call: digestOf(JSON.stringify([tool, input])),
    // Reading an image again after it has changed is progress, though the text is the same.
    result: stableDigestOf(result) + images.map(({ data }) => digestOf(data)).join(''),
    about: oneLine(`${tool} ${subject}`, 120),
    error: isRefused ? oneLine(result, 200) : undefined,
  };
}

interface Opened {
  conversation: Conversation;
  transcript: ConversationFile;
}

/**
 * Loads the open conversation on the turn's topic. If its file is damaged, closes the conversation and keeps the file.
 */
function reopen<Context>({ session }: StepContext, { topic }: Turn<Context>, prefix: Prefix): Opened | undefined {
  const conversation = openConversation(session.mission, topic);
  if (!conversation) return undefined;
  const { id, role } = conversation;
  try {
    const transcript = new ConversationFile(session.store, id, prefix);
    if (hasPairedCalls(transcript.messages)) return { conversation, transcript };
    transcript.close();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  const reason = `its file is damaged, and is kept as ${conversationFile(session.store, id)}`;
  session.record({ type: 'conversation_closed', id, role, cause: 'damaged', reason });
  return undefined;
}

function open<Context>(
  { session }: StepContext,
  { spec: { role }, topic, subagent }: Turn<Context>,
  prefix: Prefix,
): Opened {
  const id = `C${session.mission.conversations.length + 1}-${role}`;
  // `aside` is the stored key that marks a subagent's conversation.
  session.record({ type: 'conversation_opened', id, role, topic, aside: subagent && true });
  const conversation = assertDefined(openConversation(session.mission, topic), 'open conversation');
  return { conversation, transcript: new ConversationFile(session.store, id, prefix) };
}
