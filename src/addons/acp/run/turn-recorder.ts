import { DeferredToolCall } from '../../../engine/agent/tool';
import { digestOf, stableDigestOf } from '../../../engine/digests';
import type { StepContext } from '../../../engine/step-context';
import { changeTrackerOf } from '../../../features/scope/run/tracking/change-tracker';
import type { Permit } from '../../../features/scope/schema/fence/state';
import { excerpt, oneLine } from '../../../lib/text';
import { messageOf, UserError } from '../../../lib/user-error';
import type { AgentSession } from './agent-session';
import type { Listener } from './connection';
import { admitCall, pathInside, readFor, recordFailedEdit, writeFor } from './requests';
import { type Call, callOf, type CallReport, merged, type Update } from './updates';

const role = 'development';
/** Up to this many concurrent calls count as one step. */
const CALLS_PER_STEP = 8;
/** The maximum number of characters stored of one message or result. */
const MAX_STORED_CHARACTERS = 20_000;
const READ_ONLY_TOOLS = ['read', 'search', 'think', 'fetch'];

interface OpenCall {
  report: CallReport;
  isAnnounced: boolean;
  refusal?: string;
}

/** Handles one turn of an outside agent: answers its requests, and records its tool calls. */
export class TurnRecorder implements Listener {
  /** Set while the turn is in progress. At any other time, permission requests and writes are refused. */
  agentSession?: AgentSession;
  /** True once the turn is cancelled. Calls that finish after that are not reported to the patrol. */
  isCancelled = false;
  /** The first line that was not ACP. */
  skipped?: string;
  /** The agent's latest message. */
  summary = '';
  onCallEnded = (): void => undefined;
  private readonly calls = new Map<string, OpenCall>();
  private readonly ended = new Set<string>();
  private saying = '';

  constructor(
    private readonly run: StepContext,
    private readonly turn: { agent: string; permit: Permit | undefined; mask: (text: string) => string },
    private readonly signal: AbortSignal,
  ) {}

  get isInCall(): boolean {
    return this.calls.size > 0;
  }

  async onUpdate(update: Update): Promise<void> {
    switch (update.sessionUpdate) {
      case 'usage_update':
        return this.agentSession?.takeReport(update.used, update.cost?.amount);
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
        if (update.sessionUpdate === 'agent_message_chunk')
          this.saying = (this.saying + update.content.text).slice(0, MAX_STORED_CHARACTERS);
        return this.agentSession?.countOutput(update.content.text);
      case 'tool_call':
      case 'tool_call_update': {
        if (update.sessionUpdate === 'tool_call_update' && this.ended.has(update.toolCallId)) return;
        const open = this.track(update);
        const { status = 'pending' } = open.report;
        // A pending call's input may still be incomplete.
        if (status !== 'pending') await this.announce(open);
        if (status === 'completed' || status === 'failed') await this.finish(open);
      }
    }
  }

  onSkipped(line: string): void {
    this.skipped ??= oneLine(this.turn.mask(line.slice(0, MAX_STORED_CHARACTERS)), 200);
  }

  async permits(report: CallReport): ReturnType<Listener['permits']> {
    if (!this.agentSession || this.isCancelled) return 'cancelled';
    const open = this.track(report);
    try {
      await admitCall(this.run, callOf(open.report), this.turn.permit, this.signal);
    } catch (error) {
      if (error instanceof DeferredToolCall || this.signal.aborted) return 'cancelled';
      // An ACP rejection cannot carry a reason, so the reason is sent with the next prompt.
      open.refusal = messageOf(error);
      this.agentSession?.notices.add(`Refused: ${await this.aboutOf(open.report)}\n${open.refusal}`);
      await this.announce(open);
      await this.finish(open);
      return 'reject_once';
    }
    await this.announce(open);
    return 'allow_once';
  }

  read(path: string, line: number, limit: number): Promise<string | undefined> {
    return readFor(this.run, path, line, limit);
  }

  async write(path: string, content: string): Promise<void> {
    const { agentSession } = this;
    if (!agentSession) throw new UserError('No turn is under way, so no file can be changed.');
    const notice = await writeFor(this.run, path, content, this.signal).catch((error: unknown) => {
      const call = [...this.calls.values()].find(({ report }) => callOf(report).paths.includes(path));
      if (call) call.refusal = messageOf(error);
      throw error;
    });
    if (notice) agentSession.notices.add(notice);
  }

  end(): void {
    if (this.saying.trim()) this.keepReply([]);
    this.agentSession?.endTurn();
    this.agentSession = undefined;
  }

  private track(report: CallReport): OpenCall {
    const known = this.calls.get(report.toolCallId);
    if (!known && this.calls.size % CALLS_PER_STEP === 0) this.agentSession?.nextStep();
    const open = known ?? { report, isAnnounced: false };
    open.report = merged(open.report, report);
    this.calls.set(report.toolCallId, open);
    return open;
  }

  private async announce(open: OpenCall): Promise<void> {
    if (open.isAnnounced) return;
    open.isAnnounced = true;
    const { toolCallId: id, rawInput, title } = open.report;
    const call = callOf(open.report);
    const subject = await this.subjectOf(call, title);
    if (!this.agentSession) return;
    const input = JSON.stringify(rawInput ?? { title });
    this.keepReply([{ id, name: call.tool, arguments: this.kept(input) }]);
    this.run.session.record({ type: 'tool_called', role, tool: call.tool, subject });
    this.agentSession.countOutput(input);
  }

  private async finish(open: OpenCall): Promise<void> {
    const { session } = this.run;
    const { toolCallId: id, status, title, rawInput } = open.report;
    const call = callOf(open.report);
    this.calls.delete(id);
    this.ended.add(id);
    if (!READ_ONLY_TOOLS.includes(call.tool)) await changeTrackerOf(session).scan();
    if (call.tool === 'edit' && status === 'failed' && open.refusal === undefined && this.agentSession)
      await recordFailedEdit(this.run, call).catch((error: unknown) => (open.refusal = messageOf(error)));
    const about = await this.aboutOf(open.report);
    if (!this.agentSession) return;
    const result = this.kept(open.refusal ?? call.result);
    this.agentSession.append({ role: 'tool', call: id, text: result });
    if (this.isCancelled) return;
    // A failed shell command, such as a test, is not a tool error. It is a stall only if it is repeated to no effect.
    const isMistake = open.refusal !== undefined || (status === 'failed' && call.tool !== 'shell');
    session.record({
      type: 'tool_finished',
      role,
      call: digestOf(JSON.stringify([call.tool, call.command ?? rawInput ?? [title, call.paths, call.attempt]])),
      result: stableDigestOf(result),
      about,
      error: isMistake ? oneLine(result, 200) : undefined,
    });
    this.onCallEnded();
  }

  private keepReply(calls: { id: string; name: string; arguments: string }[]): void {
    const text = this.turn.mask(this.saying).trim();
    this.agentSession?.append({ role: 'assistant', model: this.turn.agent, text, calls });
    this.summary = text || this.summary;
    this.saying = '';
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
