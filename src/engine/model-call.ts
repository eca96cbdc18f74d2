import { secondsLeft } from '../core/spending/state';
import type { Effort, Usage } from '../core/conversation';
import { type Conversation, listedWindow, windowOf } from '../core/mission';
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

/** Thrown when a budget does not allow a request, or runs out during one. The mission then pauses. */
export class BudgetSpent extends Error {}

/** A model, with the reasoning effort and the fallback that a role is configured with. */
export interface RoleModel extends Model {
  effort?: Effort;
  fallback?: Model;
}

/** Each session's requests in flight, oldest first. */
const meters = new WeakMap<Session, Set<Meter>>();

/** Sends one request to a model. If that model is unavailable or out of quota, sends it to the fallback. */
export async function callModel(
  session: Session,
  conversation: Conversation,
  model: RoleModel,
  asked: ModelRequest,
  signal: AbortSignal,
): Promise<Reply> {
  const request = {
    ...asked,
    effort: asked.effort ?? model.effort,
    outputTokens: session.mission.options.outputTokens,
  };
  const { role, isSubagent } = conversation;
  const learnWindow = async (): Promise<void> => (isSubagent ? undefined : recordWindow(session, model));
  await learnWindow();
  try {
    return await meteredCall(session, conversation, model, request, signal).finally(learnWindow);
  } catch (error) {
    const { fallback } = model;
    if (!fallback || !(error instanceof ModelError) || !['unavailable', 'quota'].includes(error.kind)) throw error;
    // A subagent stops retrying after a few seconds. That is too little evidence to switch the whole role to the
    // fallback.
    const once = (isSubagent && error.kind === 'unavailable') || undefined;
    session.record({ type: 'model_fell_back', role, from: model.name, to: fallback.name, reason: error.message, once });
    return callModel(session, conversation, fallback, request, signal);
  }
}

/** A mission uses one context window size: the smallest among the models that have worked in its roles. */
async function recordWindow(session: Session, model: Model): Promise<void> {
  const { mission } = session;
  const reported = await model.window();
  const { contextWindow } = mission.options;
  if (contextWindow === undefined && reported && reported > listedWindow(mission, model.name))
    session.record({ type: 'window_reported', model: model.name, tokens: reported });
  const tokens = Math.max(reported ?? contextWindow ?? listedWindow(mission, model.name), MIN_WINDOW);
  if (tokens < windowOf(mission)) session.record({ type: 'window_learnt', tokens });
}

/** Records the mission's one forecast, as soon as it can be made. */
export function recordForecast(session: Session): void {
  const forecast = session.mission.spent.hasForecast ? undefined : forecastOf(session.mission);
  if (forecast) session.record({ type: 'forecast_made', forecast });
}

/** Sends a request, enforces the budgets while the reply streams, and records each attempt. */
async function meteredCall(
  session: Session,
  conversation: Conversation,
  model: RoleModel,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<Reply> {
  recordForecast(session);
  const meter = new Meter(session, conversation, model, estimateInput(request));
  const hasFallback = model.fallback !== undefined;
  const controller = new AbortController();
  const cancel = (): void => controller.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener('abort', cancel);
  try {
    const reply = await model.complete(request, {
      signal: controller.signal,
      isOptional: conversation.isSubagent,
      hasFallback,
      beforeAttempt: () => meter.begin(signal, hasFallback),
      onOutput(tokens) {
        const spent = meter.count(tokens);
        if (spent) controller.abort(new BudgetSpent(spent));
      },
      onWait: (reason) => meter.wait(reason),
      onImagesRefused: (refusal) =>
        session.record({ type: 'images_refused', role: conversation.role, model: model.name, ...refusal }),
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

/**
 * Decides when each attempt of one request may start, and estimates its usage until the journal has the real figure.
 */
class Meter {
  private readonly inFlight: Set<Meter>;
  private outputTokens = 0;
  private hasBegun = false;
  private isWaiting = false;

  constructor(
    private readonly session: Session,
    private readonly conversation: Conversation,
    private readonly model: Model,
    private readonly inputTokens: number,
  ) {
    this.inFlight = meters.get(session) ?? new Set();
    meters.set(session, this.inFlight);
  }

  /**
   * Starts an attempt. First waits out the model's rate limit, and any other requests in flight that could use up the
   * rest of the budget.
   */
  async begin(signal: AbortSignal, hasFallback: boolean): Promise<void> {
    const { session, conversation, model, hasBegun } = this;
    const { mission, host } = session;
    this.end();
    for (;;) {
      const spent = hasBegun ? spentAllowance(mission) : spentBudget(mission);
      if (spent) throw new BudgetSpent(spent);
      const limit = mission.spent.waits.findLast(({ limited, until }) => limited === model.name && until > host.now());
      if (limit) {
        const waitSeconds = secondsLeft(limit, host.now());
        if (hasFallback && waitSeconds > BEFORE_FALLBACK_SECONDS) throw new ModelError('unavailable', limit.reason);
        session.record({ type: 'model_retried', role: conversation.role, reason: limit.reason, waitSeconds });
        await systemClock.sleep(waitSeconds, signal);
      } else if (spentAllowance(mission, ...[...this.inFlight].map((each) => each.used()))) {
        await nextEvent(session, signal);
      } else break;
    }
    this.outputTokens = 0;
    this.hasBegun = true;
    this.inFlight.add(this);
    const { id, role } = conversation;
    session.record({
      type: 'model_called',
      conversation: id,
      role,
      prompt: this.used(),
      again: hasBegun || undefined,
      editor: model.isEditorModel,
    });
  }

  /** Records that no attempt can be made for now, as when the editor that serves the model is closed. */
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

  /**
   * Adds streamed output, and returns a description of the budget that it exceeds, if any. The newest request's prompt
   * is not counted: it is already paid for, so it alone is no reason to cut a reply off.
   */
  count(tokens: number): string | undefined {
    this.outputTokens += tokens;
    const usages = [...this.inFlight].map((each, index) => each.used(index < this.inFlight.size - 1));
    return spentAllowance(this.session.mission, ...usages);
  }

  /** Records the end of the current attempt or wait, if there is one. */
  end(replied?: Usage): void {
    const call = { conversation: this.conversation.id, role: this.conversation.role };
    if (this.isWaiting) this.session.record({ type: 'model_wait_ended', ...call });
    this.isWaiting = false;
    if (!this.inFlight.delete(this)) return;
    if (replied) this.session.record({ type: 'model_replied', ...call, usage: this.priced(replied) });
    else
      this.session.record({ type: 'model_dropped', ...call, usage: this.outputTokens > 0 ? this.used() : undefined });
  }

  private used(withPrompt = true): Usage {
    const inputTokens = withPrompt ? this.inputTokens : 0;
    return this.priced({ inputTokens, cachedTokens: 0, outputTokens: Math.ceil(this.outputTokens), estimated: true });
  }

  private priced(usage: Usage): Usage {
    const [{ options, runner }, { name }] = [this.session.mission, this.model];
    return priced(usage, name, options.prices, runner?.listings?.[name]);
  }
}
