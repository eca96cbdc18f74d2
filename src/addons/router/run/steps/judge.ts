import type { Message, ToolCall } from '../../../../core/conversation';
import { priced } from '../../../../core/spending/budget';
import { specOf } from '../../../../engine/agent/tool';
import { readCall } from '../../../../engine/agent/tool-call';
import { messageOf, UserError } from '../../../../lib/user-error';
import { ModelError } from '../../../../platform/models/model';
import { ignored, type Proposal, ruleOn } from '../../model/authority';
import { nextTry } from '../../model/due-steps';
import { sift } from '../../model/sift';
import type { Taken } from '../../schema/state';
import { batchBrief, systemPrompt } from '../brief';
import type { Post } from '../post';
import { type Bench, TOOLS } from '../tools';

const MAX_REQUESTS = 3;
const MAX_CALLS = 20;

/**
 * The second stage of routing: asks the light model about a batch. Each batch gets a new conversation, so that no
 * event's text can influence later batches.
 */
export async function judge(post: Post, triggers: Taken[]): Promise<void> {
  const proposals = new Map<string, Proposal>();
  const signal = AbortSignal.any([post.signal, post.models.signal]);
  try {
    await ask(post, { input: post.input, triggers, proposals }, signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof ModelError)) throw error;
    if (error.kind === 'overflow' && triggers.length > 1) return judgeApart(post, triggers);
    const { router, now } = post.input();
    return post.record({ type: 'routing_failed', reason: error.message, until: nextTry(now, router.routing.failures) });
  }
  for (const [index, trigger] of triggers.entries()) {
    if (!proposals.has(trigger.id) && !sift(post.input(), trigger) && triggers.length > 1)
      return judgeApart(post, triggers.slice(index));
    const [input, proposal] = [post.input(), proposals.get(trigger.id)];
    // An earlier decision of this batch may have given the thread a subscriber.
    const decision =
      sift(input, trigger) ??
      (proposal
        ? ruleOn(input, trigger, proposal)
        : ignored(input, trigger, 'The light model gave no decision on it.'));
    post.record({ type: 'trigger_decided', trigger: trigger.id, decision });
  }
}

/** Retries each half of a batch, so that one text which the model cannot handle does not block the others. */
async function judgeApart(post: Post, triggers: Taken[]): Promise<void> {
  const half = Math.ceil(triggers.length / 2);
  for (const part of [triggers.slice(0, half), triggers.slice(half)]) {
    if (part.length > 0) await judge(post, part);
    // The model is unavailable. Leave the rest for later, so that triggers are still decided in order.
    if (part.some((trigger) => post.input().router.open.has(trigger))) return;
  }
}

async function ask(post: Post, bench: Bench, signal: AbortSignal): Promise<void> {
  const { configured } = post;
  const model = post.models.light;
  const ids = bench.triggers.map(({ id }) => id);
  const prefix = { system: systemPrompt(post.settings), tools: TOOLS.map(specOf) };
  const messages: Message[] = [{ role: 'user', text: batchBrief(post.input(), bench.triggers) }];
  for (let requests = 0; requests < MAX_REQUESTS; requests++) {
    const { message, usage, finish } = await model.complete(
      { ...prefix, messages },
      { signal, onRetry: () => undefined },
    );
    post.record({ type: 'model_asked', triggers: ids, usage: priced(usage, configured.prices[model.name]) });
    if (finish === 'filtered') return;
    if (message.text || message.calls.length > 0) messages.push(message);
    for (const [index, call] of message.calls.entries()) {
      const text = index < MAX_CALLS ? await resultOf(call, bench, signal) : 'Too many calls. This one was not run.';
      messages.push({ role: 'tool', call: call.id, text });
    }
    const left = ids.filter((id) => !bench.proposals.has(id));
    if (left.length === 0) return;
    messages.push({ role: 'user', text: `Call route with a decision for ${left.join(', ')}.` });
  }
}

async function resultOf(call: ToolCall, bench: Bench, signal: AbortSignal): Promise<string> {
  const read = readCall(call, TOOLS);
  if ('mistake' in read) return read.mistake;
  try {
    const result = await read.tool.run(read.input, bench, signal);
    return typeof result === 'string' ? result : result.finished;
  } catch (error) {
    if (error instanceof UserError) return messageOf(error);
    throw error;
  }
}
