import type { Message, ToolCall } from '../../../../core/conversation';
import { servedModel } from '../../../../core/models/settings';
import { priced } from '../../../../core/spending/budget';
import { specOf } from '../../../../engine/agent/tool';
import { readCall } from '../../../../engine/agent/tool-call';
import { messageOf, UserError } from '../../../../lib/user-error';
import { lookUpModel } from '../../../../platform/models/catalogue/look-up';
import { ModelError } from '../../../../platform/models/model';
import { authorize, ignored, type Proposal } from '../../model/authority';
import { nextRetryAt } from '../../model/due-steps';
import { routeByCode } from '../../model/route-by-code';
import type { StoredTrigger } from '../../schema/state';
import { batchBrief, systemPrompt } from '../brief';
import type { RouterContext } from '../router-context';
import { type BatchContext, TOOLS } from '../tools';

const MAX_REQUESTS = 3;
const MAX_CALLS = 20;

/**
 * The second stage of routing: asks the light model about a batch. Each batch gets a new conversation, so that no
 * event's text can influence later batches.
 */
export async function routeByModel(context: RouterContext, triggers: StoredTrigger[]): Promise<void> {
  const proposals = new Map<string, Proposal>();
  const signal = AbortSignal.any([context.signal, context.models.signal]);
  try {
    await ask(context, { input: context.input, triggers, proposals }, signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof ModelError)) throw error;
    if (error.kind === 'overflow' && triggers.length > 1) return routeInHalves(context, triggers);
    const { router, now } = context.input();
    return context.record({
      type: 'routing_failed',
      reason: error.message,
      until: nextRetryAt(now, router.routing.failures),
    });
  }
  for (const [index, trigger] of triggers.entries()) {
    if (!proposals.has(trigger.id) && !routeByCode(context.input(), trigger) && triggers.length > 1)
      return routeInHalves(context, triggers.slice(index));
    const [input, proposal] = [context.input(), proposals.get(trigger.id)];
    // An earlier decision of this batch may have given the thread a subscriber.
    const decision =
      routeByCode(input, trigger) ??
      (proposal
        ? authorize(input, trigger, proposal)
        : ignored(input, trigger, 'The light model gave no decision on it.'));
    context.record({ type: 'trigger_decided', trigger: trigger.id, decision });
  }
}

/** Retries each half of a batch, so that one text which the model cannot handle does not block the others. */
async function routeInHalves(context: RouterContext, triggers: StoredTrigger[]): Promise<void> {
  const half = Math.ceil(triggers.length / 2);
  for (const part of [triggers.slice(0, half), triggers.slice(half)]) {
    if (part.length > 0) await routeByModel(context, part);
    // The model is unavailable. Leave the rest for later, so that triggers are still decided in order.
    if (part.some((trigger) => context.input().router.open.has(trigger))) return;
  }
}

async function ask(context: RouterContext, batch: BatchContext, signal: AbortSignal): Promise<void> {
  const { configured } = context;
  const model = context.models.light;
  const listing = lookUpModel(servedModel(context.models.settings, model.name));
  const ids = batch.triggers.map(({ id }) => id);
  const prefix = { system: systemPrompt(context.settings), tools: TOOLS.map(specOf) };
  const messages: Message[] = [{ role: 'user', text: batchBrief(context.input(), batch.triggers) }];
  for (let requests = 0; requests < MAX_REQUESTS; requests++) {
    const { message, usage, finish } = await model.complete(
      { ...prefix, messages },
      { signal, onRetry: () => undefined },
    );
    context.record({
      type: 'model_asked',
      triggers: ids,
      usage: priced(usage, model.name, configured.prices, listing),
    });
    if (finish === 'filtered') return;
    if (message.text || message.calls.length > 0) messages.push(message);
    for (const [index, call] of message.calls.entries()) {
      const text = index < MAX_CALLS ? await resultOf(call, batch, signal) : 'Too many calls. This one was not run.';
      messages.push({ role: 'tool', call: call.id, text });
    }
    const left = ids.filter((id) => !batch.proposals.has(id));
    if (left.length === 0) return;
    messages.push({ role: 'user', text: `Call route with a decision for ${left.join(', ')}.` });
  }
}

async function resultOf(call: ToolCall, batch: BatchContext, signal: AbortSignal): Promise<string> {
  const read = readCall(call, TOOLS);
  if ('mistake' in read) return read.mistake;
  try {
    const result = await read.tool.run(read.input, batch, signal);
    return typeof result === 'string' ? result : 'finished' in result ? result.finished : result.text;
  } catch (error) {
    if (error instanceof UserError) return messageOf(error);
    throw error;
  }
}
