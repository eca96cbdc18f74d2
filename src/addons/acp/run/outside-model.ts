import { secondsLeft } from '../../../core/spending/state';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StopReason } from '@agentclientprotocol/sdk';
import { type Message, NO_USAGE, type ToolCall } from '../../../core/conversation';
import { type Mission, windowOf } from '../../../core/mission';
import { DeferredToolCall, specOf } from '../../../engine/agent/tool';
import type { OutsideModel, OutsideTurn, StepContext } from '../../../engine/step-context';
import { ModelError, type Reply } from '../../../platform/models/model';
import { within } from '../../../platform/workspace/timeout';
import { type Exit, startBeside, startInWorkTree } from './agent-process';
import { type AgentSession, agentSessionOf, throwIfBudgetSpent } from './agent-session';
import { AgentFault, limitFault } from './connection';
import { describePermit, openingOf, promptOf } from './prompt';
import { failureOf, RunningAgent } from './running-agent';
import { isOwnResult, TurnRecorder } from './turn-recorder';
import { isLimitMessage, secondsToWait } from './usage-limit';

/** How many crashes, errors or timeouts a turn may have before the mission pauses. */
const MAX_FAILURES = 2;
/** How many waits in a row a usage limit may take before the mission pauses. With no time named, that is a day. */
const MAX_LIMIT_WAITS = 100;
/** How many times a handoff is sent back because the fence has something to say first. */
const MAX_NOTICE_ROUNDS = 5;
/** The calls of one reply arrive one by one. Taken together, those that may run concurrently do. */
const GATHER_MS = 30;
/** The share of the context window that an earlier session's calls and results may take in a new one. */
const HISTORY_SHARE = 0.3;
/** How often a wait looks at the time, which timers lose while the machine sleeps. */
const CLOCK_CHECK_MS = 1000;

/**
 * Puts an outside agent in a model's place for one turn of the agent loop. The agent's calls to Longhaul's tools are
 * the model's reply, and the end of its own turn is a reply without calls. A result goes back as the answer to its MCP
 * call. If the call was slow or a message comes with the result, the agent's turn is cancelled and both go in a prompt.
 */
export class AgentAsModel implements OutsideModel {
  private readonly agentSession: AgentSession;
  /** Only Development's own conversation works in the work tree. */
  private readonly isInWorkTree: boolean;
  private running?: { agent: RunningAgent; recorder: TurnRecorder };
  /** How many messages the session had seen before the latest prompt. */
  private seenBeforePrompt = 0;
  private failures = 0;
  private noticeRounds = 0;
  private mustYield = false;
  private wake = (): void => undefined;

  constructor(
    private readonly context: StepContext,
    private readonly turn: OutsideTurn,
    private readonly signal: AbortSignal,
  ) {
    const { conversation } = turn;
    this.agentSession = agentSessionOf(conversation, context.session);
    this.isInWorkTree = conversation.role === 'development' && !conversation.isSubagent;
  }

  async ask(): Promise<Reply> {
    const { session } = this.context;
    const heard = interruptionKey(session.mission);
    const unsubscribe = session.subscribe(() => {
      // Development can work for long with its own tools, and would hear of nothing meanwhile.
      this.mustYield ||= this.turn.shouldYield() || (this.isInWorkTree && interruptionKey(session.mission) !== heard);
      if (this.mustYield && !this.running?.recorder.isInCall) this.wake();
    });
    const abort = (): void => this.running?.agent.connection.close(this.signal.reason as Error);
    this.signal.addEventListener('abort', abort);
    try {
      return await this.askUntilAnswered();
    } finally {
      unsubscribe();
      this.signal.removeEventListener('abort', abort);
      this.running?.recorder.hold();
      this.agentSession.endStep();
    }
  }

  async close(): Promise<void> {
    await this.stop();
  }

  private async askUntilAnswered(): Promise<Reply> {
    const { session } = this.context;
    const { agent, model, conversation } = this.turn;
    for (let waits = 0; ;) {
      await this.waitOutLimit();
      const reply = await this.exchange().catch((error: unknown) => {
        if (error instanceof AgentFault) return error;
        throw error;
      });
      if (!(reply instanceof AgentFault)) return reply;
      const { skipped = '', hasAnswered } = this.running?.recorder ?? {};
      if (reply.kind === 'limit') {
        this.agentSession.dropStep();
        // The agent may not have kept a prompt that it refused.
        if (!hasAnswered && !reply.isAtStart) this.agentSession.seen = this.seenBeforePrompt;
      }
      const exit = await this.stop();
      const failure = failureOf(agent, reply, exit && { ...exit, output: exit.output.trim() || skipped });
      if (reply.kind === 'limit' && waits < MAX_LIMIT_WAITS) {
        const waitSeconds = secondsToWait(reply, waits++, session.host.now());
        const wait = { role: conversation.role, reason: failure.message, waitSeconds };
        session.record({ type: 'model_retried', ...wait, limited: model, isUsageLimit: true });
      } else if (failure.kind !== 'unavailable' || ++this.failures >= MAX_FAILURES) throw failure;
      else this.agentSession.id = undefined;
    }
  }

  /** Waits until the agent's usage limit ends, whichever role or earlier runner met it. */
  private async waitOutLimit(): Promise<void> {
    const { session } = this.context;
    const { role } = this.turn.conversation;
    for (let shown = 0; ;) {
      this.throwIfInterrupted();
      const now = session.host.now();
      const limit = session.mission.spent.waits.findLast(
        (each) => each.limited === this.turn.model && each.until > now,
      );
      if (!limit) return;
      const isShown = limit.until === shown || (limit.role === role && session.mission.spent.clockAt >= limit.until);
      shown = limit.until;
      if (!isShown)
        session.record({ type: 'model_retried', role, reason: limit.reason, waitSeconds: secondsLeft(limit, now) });
      await within(Math.min(limit.until - now, CLOCK_CHECK_MS), this.woken(), this.signal);
    }
  }

  /** Sends the agent what it has not seen, and waits until it calls one of Longhaul's tools or ends its turn. */
  private async exchange(): Promise<Reply> {
    const { agent, recorder } = await this.send();
    while (!agent.server.hasCalls && !agent.turn?.end) {
      await this.woken();
      this.throwIfInterrupted();
    }
    if (agent.server.hasCalls) await sleep(GATHER_MS);
    this.throwIfInterrupted();
    const { end } = agent.turn ?? {};
    const calls = agent.server.takeCalls();
    if (calls.length === 0 && end && 'error' in end) throw end.error;
    const text = recorder.takeText();
    if (calls.length === 0 && isLimitMessage(text)) throw limitFault(text);
    recorder.hasAnswered = true;
    this.agentSession.countOutput(calls.map((call) => call.arguments).join());
    const stopping = calls.find(({ name }) => this.turn.tools.some((tool) => tool.name === name && tool.stopsAgent));
    if (stopping) {
      await this.stop();
      this.throwIfInterrupted();
      if (this.agentSession.notices.size > 0 && this.noticeRounds++ < MAX_NOTICE_ROUNDS) {
        this.agentSession.notices.add(
          `So your last calls were not run. Call ${stopping.name} again when you are ready.`,
        );
        return this.exchange();
      }
    }
    return this.replyOf(text, calls, end && 'reason' in end && calls.length === 0 ? end.reason : 'end_turn');
  }

  private async send(): Promise<NonNullable<AgentAsModel['running']>> {
    const { agentSession, turn } = this;
    const { transcript } = turn;
    const running = this.running ?? (await this.start());
    const { agent, recorder } = running;
    recorder.release();
    if (agent.server.hasCalls) return running;
    const { end, cancelled } = agent.turn ?? {};
    if (end && 'error' in end && !cancelled) throw end.error;
    if (agentSession.notices.size > 0)
      transcript.append({ role: 'user', text: [...agentSession.notices].join('\n\n') });
    agentSession.notices.clear();
    const isAwaited = (each: Message): each is Message & { role: 'tool' } =>
      each.role === 'tool' && agent.server.isWaitingFor(each.call);
    const results = this.unseen();
    if (results.length > 0 && results.every(isAwaited)) {
      for (const result of results) agentSession.countInput(result);
      agentSession.nextStep();
      for (const { call, text, images } of results) agent.server.answer(call, text, images);
    } else if (await agent.cancel()) this.prompt(running);
    else {
      await this.stop();
      return this.send();
    }
    agentSession.seen = transcript.messages.length;
    return running;
  }

  private prompt({ agent, recorder }: NonNullable<AgentAsModel['running']>): void {
    const { agentSession, turn } = this;
    this.throwIfInterrupted();
    const prompt = promptOf({
      messages: turn.transcript.messages,
      unseen: this.unseen(),
      opening: agentSession.seen === 0 ? openingOf(turn.prompt, this.isInWorkTree) : undefined,
      takesImages: agent.connection.takesImages,
      room: windowOf(this.context.session.mission) * HISTORY_SHARE,
    });
    this.seenBeforePrompt = agentSession.seen;
    agentSession.countInput(prompt);
    agentSession.nextStep();
    recorder.beginTurn();
    agent.prompt(prompt, () => this.wake());
  }

  /** A new session has seen nothing. Any other knows what it said and did itself. */
  private unseen(): Message[] {
    const { seen } = this.agentSession;
    const later = this.turn.transcript.messages.slice(seen);
    return seen === 0 ? later : later.filter((message) => message.role !== 'assistant' && !isOwnResult(message));
  }

  private async start(): Promise<NonNullable<AgentAsModel['running']>> {
    const { context, turn, signal, agentSession, isInWorkTree } = this;
    const { session } = context;
    const { options, fence } = session.mission;
    throwIfBudgetSpent(session);
    const isReadOnly = !isInWorkTree || turn.isInterlude;
    // Starting the agent's command uses up the owner's answer, so it is read first.
    const permit = !isReadOnly && fence.permit?.by === 'development' ? fence.permit : undefined;
    if (permit) agentSession.notices.add(describePermit(permit));
    const setting = { isInWorkTree, isReadOnly, permit, mask: await context.secretLines(), agentSession };
    const isInTurn = (): boolean => agent.server.isOpen;
    const recorder = new TurnRecorder(context, { ...turn, ...setting, isInTurn }, signal);
    const agent = await RunningAgent.start(session.workspace, {
      agent: turn.agent,
      tools: turn.tools.map(specOf),
      isReadOnly,
      workRoot: isInWorkTree ? session.workRoot : undefined,
      silenceSeconds: options.firstByteSeconds,
      listener: recorder,
      start: (command) => (isInWorkTree ? startInWorkTree : startBeside)(context, command, signal),
    });
    this.running = { agent, recorder };
    signal.throwIfAborted();
    agent.server.onCall = () => this.wake();
    // Yields when any call ends, even if others are open: a call to a subagent stays open through all of its calls.
    recorder.onCallEnded = () => this.wake();
    // An agent finds a session by its folder, and only the work tree outlasts the process.
    const earlier = isInWorkTree ? agentSession.id : undefined;
    const { id, isResumed, program } = await agent.openSession(earlier, options.streamIdleSeconds);
    if (!isResumed) {
      agentSession.begin(id);
      const { id: conversation, role } = turn.conversation;
      session.record({ type: 'agent_joined', conversation, role, agent: turn.agent.name, program });
    }
    this.throwIfInterrupted();
    return this.running;
  }

  private async stop(): Promise<Exit | undefined> {
    const { running, agentSession } = this;
    if (!running) return undefined;
    this.running = undefined;
    const exit = await running.agent.stop(this.signal).finally(() => running.recorder.hold());
    agentSession.settle();
    for (const notice of exit.notices) agentSession.notices.add(`While you worked: ${notice}`);
    const { skipped: line } = running.recorder;
    if (line && running.agent.turn && !agentSession.hasSkipped) {
      agentSession.hasSkipped = true;
      this.context.session.record({ type: 'agent_line_skipped', agent: this.turn.agent.name, line });
    }
    return exit;
  }

  private replyOf(text: string, calls: ToolCall[], reason: StopReason): Reply {
    if (reason === 'max_tokens') throw new ModelError('overflow', `${this.turn.agent.name} ran out of tokens.`);
    return {
      message: { role: 'assistant', model: this.turn.model, text, calls },
      finish: reason === 'refusal' ? 'filtered' : reason === 'end_turn' ? 'complete' : 'length',
      // The steps have been charged as they were taken.
      usage: NO_USAGE,
    };
  }

  private woken(): Promise<void> {
    return new Promise((resolve) => (this.wake = resolve));
  }

  /** `DeferredToolCall` ends the loop's turn, so that another step can run. */
  private throwIfInterrupted(): void {
    this.signal.throwIfAborted();
    if (this.mustYield) throw new DeferredToolCall();
  }
}

/** Returns a value that changes with each owner's instruction and each of Development's recovery actions. */
function interruptionKey({ instructions, patrol: { recoveries } }: Mission): string {
  return `${instructions.at(-1)?.seq} ${recoveries.findLast(({ role }) => role === 'development')?.seq}`;
}
