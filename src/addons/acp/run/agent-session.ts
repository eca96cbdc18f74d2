import { estimateTokens, NO_USAGE, type Usage } from '../../../core/conversation';
import { estimateImageTokens, type Image } from '../../../core/image';
import type { Conversation } from '../../../core/mission';
import { spentAllowance, spentBudget } from '../../../core/spending/budget';
import { BudgetSpent, recordForecast } from '../../../engine/model-call';
import type { Session } from '../../../engine/session';
import { memoize } from '../../../lib/memoize';

/** Kept only in memory, so a new runner starts a new ACP session. */
export const agentSessionOf = memoize(
  (conversation: Conversation, session: Session) => new AgentSession(session, conversation),
);

export function throwIfBudgetSpent({ mission }: Session): void {
  const spent = spentBudget(mission);
  if (spent) throw new BudgetSpent(spent);
}

/**
 * The ACP session that holds a conversation, and its usage. ACP reports no request or token counts, so each step is
 * charged the whole context as an estimate.
 */
export class AgentSession {
  /** Undefined if there is no session to resume. */
  id?: string;
  /** How many of the conversation's messages the session has seen. */
  seen = 0;
  /** Messages from the fence, to be sent with the next prompt. */
  readonly notices = new Set<string>();
  hasSkipped = false;
  private context = 0;
  private output = 0;
  /** The session's cost as last reported, and the part of it that is not yet charged to the mission. */
  private cost?: { total: number; owed: number };
  private isInStep = false;

  constructor(
    private readonly session: Session,
    private readonly conversation: Conversation,
  ) {}

  begin(id: string): void {
    this.id = id;
    this.seen = this.context = 0;
    if (this.cost) this.cost.total = 0;
  }

  countInput({ text, images }: { text: string; images?: Image[] }): void {
    this.context += estimateTokens(text) + estimateImageTokens(images);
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
    recordForecast(this.session);
    this.session.record({ type: 'model_called', ...this.call, prompt: this.usage() });
    this.isInStep = true;
  }

  endStep(): void {
    if (this.isInStep) this.charge(this.usage());
  }

  /** Ends a step that the agent refused to take, and charges nothing for it. */
  dropStep(): void {
    if (this.isInStep) this.session.record({ type: 'model_dropped', ...this.call });
    this.isInStep = false;
  }

  /** Charges a cost that the agent reported after its last step, as most do when their turn ends. */
  settle(): void {
    this.endStep();
    if (!this.cost?.owed) return;
    const usage = { ...NO_USAGE, cost: this.cost.owed, estimated: true };
    this.session.record({ type: 'model_dropped', ...this.call, usage });
    this.cost.owed = 0;
  }

  private get call(): { conversation: string; role: Conversation['role'] } {
    return { conversation: this.conversation.id, role: this.conversation.role };
  }

  private charge(usage: Usage): void {
    this.session.record({ type: 'model_replied', ...this.call, usage });
    this.context += this.output;
    this.output = 0;
    if (this.cost) this.cost.owed = 0;
    this.isInStep = false;
  }

  private holdToBudget(): void {
    // Between steps, the agent is only ending its turn, and the next step checks the budget.
    const spent = this.isInStep && spentAllowance(this.session.mission, { ...this.usage(), inputTokens: 0 });
    if (spent) throw new BudgetSpent(spent);
  }

  private usage(): Usage {
    const { context: inputTokens, output: outputTokens, cost } = this;
    return { inputTokens, cachedTokens: 0, outputTokens, cost: cost?.owed, estimated: true };
  }
}
