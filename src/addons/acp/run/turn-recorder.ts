import { randomBytes } from 'node:crypto';
import type { Message } from '../../../core/conversation';
import { DeferredToolCall } from '../../../engine/agent/tool';
import { digestOf, stableDigestOf } from '../../../engine/digests';
import { closeConversation } from '../../../engine/role-turn';
import type { OutsideTurn, StepContext } from '../../../engine/step-context';
import { changeTrackerOf } from '../../../features/scope/run/tracking/change-tracker';
import type { Permit } from '../../../features/scope/schema/fence/state';
import { excerpt, oneLine } from '../../../lib/text';
import { messageOf } from '../../../lib/user-error';
import type { AgentSession } from './agent-session';
import type { Listener } from './connection';
import { admitCall, admitWhileReadOnly, mayHaveWritten, pathInside, recordFailedEdit } from './requests';
import { type Call, callOf, type CallReport, isCallTo, merged, type Update } from './updates';

/** Up to this many concurrent calls count as one step. */
const CALLS_PER_STEP = 8;
/** The maximum number of characters stored of one message or result. */
const MAX_STORED_CHARACTERS = 20_000;
const READ_ONLY_TOOLS = ['read', 'search', 'think', 'fetch'];
/** Begins the stored id of a call to one of the agent's own tools. */
const OWN_CALL = 'own_';

interface Setting extends OutsideTurn {
  agentSession: AgentSession;
  isInWorkTree: boolean;
  isReadOnly: boolean;
  permit: Permit | undefined;
  mask: (text: string) => string;
  /** False before the agent's turn, after it, and once it is cancelled. Permission requests are then refused. */
  isInTurn(): boolean;
}

interface OpenCall {
  report: CallReport;
  isAnnounced: boolean;
  refusal?: string;
}

export function isOwnResult(message: Message): boolean {
  return message.role === 'tool' && message.call.startsWith(OWN_CALL);
}

/** Answers an outside agent's permission requests, and records what it says and does with its own tools. */
export class TurnRecorder implements Listener {
  /** The first line that was not ACP. */
  skipped?: string;
  /** Whether the agent has said or done anything since the latest prompt. */
  hasAnswered = false;
  onCallEnded = (): void => undefined;
  private readonly calls = new Map<string, OpenCall>();
  private readonly ended = new Set<string>();
  /** The calls to Longhaul's tools, which the agent loop records. */
  private readonly served = new Set<string>();
  /** Set while the loop runs calls, since nothing may come between a call and its result in the transcript. */
  private held?: Message[];
  private saying = '';

  constructor(
    private readonly run: StepContext,
    private readonly turn: Setting,
    private readonly signal: AbortSignal,
  ) {}

  get isInCall(): boolean {
    return this.calls.size > 0;
  }

  beginTurn(): void {
    this.hasAnswered = false;
    this.calls.clear();
    this.saying = '';
  }

  hold(): void {
    this.held ??= [];
  }

  release(): void {
    for (const message of this.held ?? []) this.turn.transcript.append(message);
    this.held = undefined;
  }

  /** Returns what the agent has said since its last call. */
  takeText(): string {
    const text = this.turn.mask(this.saying).trim();
    this.saying = '';
    return text;
  }

  async onUpdate(update: Update): Promise<void> {
    const { agentSession } = this.turn;
    switch (update.sessionUpdate) {
      case 'usage_update':
        return agentSession.takeReport(update.used, update.cost?.amount);
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
        if (update.sessionUpdate === 'agent_message_chunk' && this.turn.isInTurn())
          this.saying = (this.saying + update.content.text).slice(0, MAX_STORED_CHARACTERS);
        return agentSession.countOutput(update.content.text);
      case 'tool_call':
      case 'tool_call_update': {
        if (update.sessionUpdate === 'tool_call_update' && this.ended.has(update.toolCallId)) return;
        if (this.isServed(update)) return;
        const open = this.track(update);
        const { status = 'pending' } = open.report;
        // A pending call's input may still be incomplete.
        if (status === 'pending') return;
        await this.announce(open);
        if (!this.turn.isInWorkTree) await this.closeIfWritten(open);
        if (status === 'completed' || status === 'failed') await this.finish(open);
      }
    }
  }

  onSkipped(line: string): void {
    this.skipped ??= oneLine(this.turn.mask(line.slice(0, MAX_STORED_CHARACTERS)), 200);
  }

  async permits(report: CallReport): ReturnType<Listener['permits']> {
    if (!this.turn.isInTurn()) return 'cancelled';
    if (this.isServed(report)) return 'allow_once';
    const open = this.track(report);
    try {
      if (this.turn.isReadOnly) admitWhileReadOnly(this.run, callOf(open.report));
      else await admitCall(this.run, callOf(open.report), this.turn.permit, this.signal);
    } catch (error) {
      if (error instanceof DeferredToolCall || this.signal.aborted) return 'cancelled';
      // An ACP rejection cannot carry a reason, so the reason is sent with the next prompt.
      open.refusal = messageOf(error);
      this.turn.agentSession.notices.add(`Refused: ${await this.aboutOf(open.report)}\n${open.refusal}`);
      await this.announce(open);
      await this.finish(open);
      return 'reject_once';
    }
    await this.announce(open);
    return 'allow_once';
  }

  /**
   * Remembers the answer, because an agent may change a call's title in a later report, often to words that its model
   * chose. So Development's own command or edit is checked as one, whatever it is called later.
   */
  private isServed(report: CallReport): boolean {
    const { toolCallId: id } = report;
    const earlier = this.calls.get(id)?.report;
    const isOwn = !this.turn.isReadOnly && earlier && ['shell', 'edit'].includes(callOf(earlier).tool);
    if (!isOwn && isCallTo(this.turn.tools, report)) this.served.add(id);
    if (this.served.has(id)) this.calls.delete(id);
    return this.served.has(id);
  }

  private track(report: CallReport): OpenCall {
    const known = this.calls.get(report.toolCallId);
    const isNewStep = !known && this.calls.size % CALLS_PER_STEP === 0;
    if (isNewStep && !this.held && this.turn.isInTurn()) this.turn.agentSession.nextStep();
    this.hasAnswered = true;
    const open = known ?? { report, isAnnounced: false };
    open.report = merged(open.report, report);
    this.calls.set(report.toolCallId, open);
    return open;
  }

  private async announce(open: OpenCall): Promise<void> {
    if (open.isAnnounced) return;
    open.isAnnounced = true;
    const call = callOf(open.report);
    const subject = await this.subjectOf(call, open.report.title);
    this.run.session.record({ type: 'tool_called', role: this.turn.conversation.role, tool: call.tool, subject });
    this.turn.agentSession.countOutput(inputOf(open.report));
  }

  /** Gives the conversation up, and with it any plan or verdict still to come, if a read-only agent may have written. */
  private async closeIfWritten({ report }: OpenCall): Promise<void> {
    if (!(await mayHaveWritten(this.run, callOf(report), report.status === 'completed'))) return;
    const reason = `it may have changed files with a tool of its own, unasked (${await this.aboutOf(report)})`;
    const { topic, state } = this.turn.conversation;
    if (state !== 'closed') closeConversation(this.run, topic, { kind: 'stuck', reason });
    this.onCallEnded();
  }

  private async finish(open: OpenCall): Promise<void> {
    const { session } = this.run;
    const { toolCallId, status, title, rawInput } = open.report;
    const call = callOf(open.report);
    this.calls.delete(toolCallId);
    this.ended.add(toolCallId);
    if (this.turn.isInWorkTree && !READ_ONLY_TOOLS.includes(call.tool)) await changeTrackerOf(session).scan();
    if (call.tool === 'edit' && status === 'failed' && open.refusal === undefined && !this.turn.isReadOnly)
      await recordFailedEdit(this.run, call).catch((error: unknown) => (open.refusal = messageOf(error)));
    const about = await this.aboutOf(open.report);
    const result = this.kept(open.refusal ?? call.result);
    this.store(open.report, result);
    // A failed shell command, such as a test, is not a tool error. It is a stall only if it is repeated to no effect.
    const isMistake = open.refusal !== undefined || (status === 'failed' && call.tool !== 'shell');
    if (this.turn.isWatched && this.turn.isInTurn())
      session.record({
        type: 'tool_finished',
        role: this.turn.conversation.role,
        call: digestOf(JSON.stringify([call.tool, call.command ?? rawInput ?? [title, call.paths, call.attempt]])),
        result: stableDigestOf(result),
        about,
        error: isMistake ? oneLine(result, 200) : undefined,
      });
    this.onCallEnded();
  }

  private store(report: CallReport, result: string): void {
    const id = OWN_CALL + randomBytes(8).toString('hex');
    const input = inputOf(report);
    const kept = this.kept(input);
    // A model that takes the conversation over needs the arguments to be JSON.
    const call = { id, name: callOf(report).tool, arguments: kept === input ? input : JSON.stringify({ input: kept }) };
    const messages: Message[] = [
      { role: 'assistant', model: this.turn.model, text: this.takeText(), calls: [call] },
      { role: 'tool', call: id, text: result },
    ];
    if (this.held) this.held.push(...messages);
    else for (const message of messages) this.turn.transcript.append(message);
    this.turn.agentSession.countInput({ text: result });
  }

  private kept(text: string): string {
    return excerpt(this.turn.mask(text), MAX_STORED_CHARACTERS, () => '[Cut here.]');
  }

  private async aboutOf(report: CallReport): Promise<string> {
    const call = callOf(report);
    return oneLine(`${call.tool} ${await this.subjectOf(call, report.title)}`, 120);
  }

  private async subjectOf({ tool, command, paths: [path] }: Call, title = ''): Promise<string> {
    const file = path && ['read', 'edit'].includes(tool) ? ((await pathInside(this.run, path)) ?? path) : undefined;
    return oneLine(this.turn.mask(command ?? file ?? title), 200);
  }
}

function inputOf({ rawInput, title }: CallReport): string {
  return JSON.stringify(rawInput ?? { title });
}
