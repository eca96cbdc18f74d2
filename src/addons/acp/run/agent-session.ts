import { estimateTokens, type Message, type Usage } from '../../../core/conversation';
import { estimateImageTokens } from '../../../core/image';
import { assertDefined, type Conversation, openConversation } from '../../../core/mission';
import { spentAllowance, spentBudget } from '../../../core/spending/budget';
import { BudgetSpent } from '../../../engine/model-call';
import type { Session } from '../../../engine/session';
import { DEVELOPMENT_TOPIC } from '../../../features/context/schema/state';
import { ConversationFile } from '../../../platform/store/conversation-file';

const role = 'development';

/** Kept only in memory, so a new runner starts a new agent session. */
const agentSessions = new WeakMap<Conversation, AgentSession>();

export function currentAgentSession({ mission }: Session): AgentSession | undefined {
  const conversation = openConversation(mission, DEVELOPMENT_TOPIC);
  return conversation && agentSessions.get(conversation);
}

export function closeAgentSession(session: Session, reason: string): void {
  const open = openConversation(session.mission, DEVELOPMENT_TOPIC);
  if (open) session.record({ type: 'conversation_closed', id: open.id, role, cause: 'boundary', reason });
}

export function throwIfBudgetSpent({ mission }: Session): void {
  const spent = spentBudget(mission);
  if (spent) throw new BudgetSpent(spent);
}

/**
 * An agent's ACP session, recorded as a Development conversation: what it was told, its transcript and its usage. ACP
 * reports no request or token counts, so each step is charged the whole context as an estimate.
 */
export class AgentSession {
  readonly conversation: Conversation;
  /** The keys of the pending messages that the agent has been sent. */
  readonly told = new Set<string>();
  /** Messages from the fence and the handoff, to be sent with the next prompt. */
  readonly notices = new Set<string>();
  hasSkipped = false;
  private file?: ConversationFile;
  private context = 0;
  private output = 0;
  /** The session's cost as last reported, and the part of it that is not yet charged to the mission. */
  private cost?: { total: number; owed: number };
  private isInStep = false;

  constructor(
    private readonly session: Session,
    readonly sessionId: string,
  ) {
    const id = `C${session.mission.conversations.length + 1}-${role}`;
    session.record({ type: 'conversation_opened', id, role, topic: DEVELOPMENT_TOPIC });
    this.conversation = assertDefined(openConversation(session.mission, DEVELOPMENT_TOPIC), 'open conversation');
    agentSessions.set(this.conversation, this);
  }

  append(message: Message): void {
    this.file ??= new ConversationFile(this.session.store, this.conversation.id, { system: '', tools: [] });
    this.file.append(message);
    if (message.role !== 'assistant')
      this.context += estimateTokens(message.text) + estimateImageTokens(message.images);
  }

  countOutput(text: string): void {
    this.output += estimateTokens(text);
    this.holdToBudget();
  }

  takeReport(used: number, total: number | undefined): void {
    if (used > 0) this.context = Math.max(0, used - this.output);
    // An agent that does not know its prices reports 0.
    if (!total) return;
    const { total: earlier = 0, owed = 0 } = this.cost ?? {};
    // An agent's total may restart from 0 with each new process.
    this.cost = { total, owed: owed + (total < earlier ? total : total - earlier) };
    this.holdToBudget();
  }

  nextStep(): void {
    this.endStep();
    throwIfBudgetSpent(this.session);
    this.session.record({ type: 'model_called', conversation: this.conversation.id, role, prompt: this.usage() });
    this.isInStep = true;
  }

  endTurn(): void {
    this.file?.close();
    this.file = undefined;
    this.endStep();
  }

  private endStep(): void {
    if (!this.isInStep) return;
    this.session.record({ type: 'model_replied', conversation: this.conversation.id, role, usage: this.usage() });
    this.context += this.output;
    this.output = 0;
    if (this.cost) this.cost.owed = 0;
    this.isInStep = false;
  }

  private holdToBudget(): void {
    const spent = spentAllowance(this.session.mission, { ...this.usage(), inputTokens: 0 });
    if (spent) throw new BudgetSpent(spent);
  }

  private usage(): Usage {
    const { context: inputTokens, output: outputTokens, cost } = this;
    return { inputTokens, cachedTokens: 0, outputTokens, cost: cost?.owed, estimated: true };
  }
}
