import type { Effort, Usage } from '../core/conversation';
import { type Conversation, windowOf } from '../core/mission';
import { MIN_WINDOW } from '../core/options';
import { priced, spentAllowance, spentBudget } from '../core/spending/budget';
import { forecastOf } from '../core/spending/forecast';
import { systemClock } from '../platform/models/clock';
import { estimateInput } from '../platform/models/estimates';
import {
  BEFORE_FALLBACK_SECONDS,
  type Model,
  ModelError,
  type ModelRequest,
  type Reply,
} from '../platform/models/model';
import { nextEvent } from './next-event';
import type { Session } from './session';

export class BudgetSpent extends Error {}

/** A model as one role uses it. */
export interface RoleModel extends Model {
  effort?: Effort;
  fallback?: Model;
}

/** The attempts that each session has under way, oldest first. */
const meters = new WeakMap<Session, Set<Meter>>();

/** One request to a model or, when that is unavailable or out of quota, to its fallback. */
export async function callModel(
  session: Session,
  conversation: Conversation,
  model: RoleModel,
  asked: ModelRequest,
  signal: AbortSignal,
): Promise<Reply> {
  const request = { ...asked, effort: asked.effort ?? model.effort };
  const { role, isSubagent } = conversation;
  // A mission has one window: the smallest of the models that have worked in its roles.
  const learnWindow = async (): Promise<void> => {
    const tokens = isSubagent ? undefined : await model.window();
    if (tokens && Math.max(tokens, MIN_WINDOW) < windowOf(session.mission))
      session.record({ type: 'window_learnt', tokens: Math.max(tokens, MIN_WINDOW) });
  };
  await learnWindow();
  try {
    return await meteredCall(session, conversation, model, request, signal).finally(learnWindow);
  } catch (error) {
    const { fallback } = model;
    if (!fallback || !(error instanceof ModelError) || !['unavailable', 'quota'].includes(error.kind)) throw error;
    // A helper gives up after a few seconds, which proves too little to move the whole role.
    const once = (isSubagent && error.kind === 'unavailable') || undefined;
    session.record({ type: 'model_fell_back', role, from: model.name, to: fallback.name, reason: error.message, once });
    return callModel(session, conversation, fallback, request, signal);
  }
}

/** Within the budget and on the record. */
async function meteredCall(
  session: Session,
  conversation: Conversation,
  model: RoleModel,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<Reply> {
  const { mission } = session;
  const forecast = mission.spent.hasForecast ? undefined : forecastOf(mission);
  if (forecast) session.record({ type: 'forecast_made', forecast });
  const meter = new Meter(session, conversation, model, estimateInput(request));
  const hasFallback = model.fallback !== undefined;
  const cut = new AbortController();
  const cancel = (): void => cut.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener('abort', cancel);
  try {
    const reply = await model.complete(request, {
      signal: cut.signal,
      isOptional: conversation.isSubagent,
      hasFallback,
      beforeAttempt: () => meter.begin(signal, hasFallback),
      onOutput(tokens) {
        const spent = meter.count(tokens);
        if (spent) cut.abort(new BudgetSpent(spent));
      },
      onWait: (reason) => meter.wait(reason),
      onRetry({ reason, waitSeconds, isLimit }) {
        meter.end();
        const limited = isLimit ? model.name : undefined;
        session.record({ type: 'model_retried', role: conversation.role, reason, waitSeconds, limited });
      },
    });
    meter.end(reply.usage);
    return reply;
  } finally {
    signal.removeEventListener('abort', cancel);
    meter.end();
  }
}

/** Admits one request's attempts, and follows what each uses until the journal has it. */
class Meter {
  private readonly underWay: Set<Meter>;
  private outputTokens = 0;
  private hasBegun = false;
  private isWaiting = false;

  constructor(
    private readonly session: Session,
    private readonly conversation: Conversation,
    private readonly model: Model,
    private readonly inputTokens: number,
  ) {
    this.underWay = meters.get(session) ?? new Set();
    meters.set(session, this.underWay);
  }

  /** Waits while the model's rate limit lasts, and while attempts under way may be using up what is left. */
  async begin(signal: AbortSignal, hasFallback: boolean): Promise<void> {
    const { session, conversation, model, hasBegun } = this;
    const { mission, host } = session;
    this.end();
    for (;;) {
      const spent = hasBegun ? spentAllowance(mission) : spentBudget(mission);
      if (spent) throw new BudgetSpent(spent);
      const limit = mission.spent.waits.findLast(({ limited, until }) => limited === model.name && until > host.now());
      if (limit) {
        const waitSeconds = (limit.until - host.now()) / 1000;
        if (hasFallback && waitSeconds > BEFORE_FALLBACK_SECONDS) throw new ModelError('unavailable', limit.reason);
        session.record({ type: 'model_retried', role: conversation.role, reason: limit.reason, waitSeconds });
        await systemClock.sleep(waitSeconds, signal);
      } else if (spentAllowance(mission, ...[...this.underWay].map((each) => each.used()))) {
        await nextEvent(session, signal);
      } else break;
    }
    this.outputTokens = 0;
    this.hasBegun = true;
    this.underWay.add(this);
    const { id, role } = conversation;
    session.record({
      type: 'model_called',
      conversation: id,
      role,
      prompt: this.used(),
      again: hasBegun || undefined,
      editor: model.isEditors,
    });
  }

  /** No attempt can be made for now. */
  wait(reason: string): void {
    if (!this.isWaiting) this.end();
    this.isWaiting = true;
    this.session.record({
      type: 'model_awaited',
      conversation: this.conversation.id,
      role: this.conversation.role,
      reason,
    });
  }

  /** Says which budget the reply has outrun, if one. The newest prompt is paid for already, so it alone cuts nothing. */
  count(tokens: number): string | undefined {
    this.outputTokens += tokens;
    const usages = [...this.underWay].map((each, index) => each.used(index < this.underWay.size - 1));
    return spentAllowance(this.session.mission, ...usages);
  }

  /** Records the outcome of the attempt or the wait that is under way, if one is. */
  end(replied?: Usage): void {
    const call = { conversation: this.conversation.id, role: this.conversation.role };
    if (this.isWaiting) this.session.record({ type: 'model_wait_ended', ...call });
    this.isWaiting = false;
    if (!this.underWay.delete(this)) return;
    if (replied) this.session.record({ type: 'model_replied', ...call, usage: this.priced(replied) });
    else
      this.session.record({ type: 'model_dropped', ...call, usage: this.outputTokens > 0 ? this.used() : undefined });
  }

  private used(withPrompt = true): Usage {
    const inputTokens = withPrompt ? this.inputTokens : 0;
    return this.priced({ inputTokens, cachedTokens: 0, outputTokens: Math.ceil(this.outputTokens), estimated: true });
  }

  private priced(usage: Usage): Usage {
    const { prices } = this.session.mission.options;
    return priced(usage, Object.hasOwn(prices, this.model.name) ? prices[this.model.name] : undefined);
  }
}
