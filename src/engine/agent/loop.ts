import { estimateTokens, type ToolCall } from '../../core/conversation';
import { parseJson } from '../../lib/parse-json';
import { oneLine } from '../../lib/text';
import { ModelError, type Reply } from '../../platform/models/model';
import type { Agent, PendingMessage, Transcript } from './agent';
import { type Outcome, runCalls } from './run-calls';
import { DeferredToolCall } from './tool';
import { contentWithin, cutTo, perTextLimit } from './window';

/** After this many unusable replies in a row, the conversation counts as stuck. */
const MAX_MISTAKES = 4;

/** How a turn ended. `said` is a reply with no tool call, from a role that has no reminder. */
export type Ending = { kind: 'finished' } | { kind: 'said'; text: string } | { kind: 'full' | 'stuck'; reason: string };

const FINISHED: Ending = { kind: 'finished' };

/** The agent loop. Continues a conversation from its last message, until a tool ends the turn or `shouldYield` does. */
export async function converse<Context>(agent: Agent<Context>, signal: AbortSignal): Promise<Ending> {
  try {
    const unanswered = unansweredCalls(agent.transcript);
    if (!agent.hasDeferredCall) answerInterrupted(agent.transcript, unanswered);
    else if ((await runCalls(agent, unanswered, signal)).some(isFinish)) return FINISHED;
    return await takeSteps(agent, signal);
  } catch (error) {
    if (error instanceof DeferredToolCall) return FINISHED;
    throw error;
  }
}

async function takeSteps<Context>(agent: Agent<Context>, signal: AbortSignal): Promise<Ending> {
  const { transcript, reminder } = agent;
  const told = new Set(transcript.messages.flatMap((message) => (message.role === 'user' && message.keys) || []));
  let mistakes = 0;
  for (let step = 0; step < agent.maxSteps; step++) {
    signal.throwIfAborted();
    if (agent.shouldYield()) return FINISHED;
    const offered = await agent.pendingMessages();
    await appendPending(agent, offered, told);
    for (const message of offered) message.onTold?.();
    if (transcript.messages.at(-1)?.role === 'assistant') {
      if (!reminder) return said(transcript);
      transcript.append({ role: 'user', text: reminder });
    }
    // A conversation with no reply yet cannot be compacted, so it is sent even if it seems too long.
    const isFull = agent.room() < 0 && transcript.messages.some(({ role }) => role === 'assistant');
    const reply = isFull ? undefined : await agent.ask().catch(unlessOverflow);
    if (!reply) return { kind: 'full', reason: "it outgrew the model's context window" };
    transcript.append(reply.message);
    const { calls } = reply.message;
    if (calls.length === 0 && reply.finish === 'complete') {
      if (!reminder) return said(transcript);
      if (await agent.awaitMessages()) continue;
    }
    const outcomes = calls.length > 0 ? await runCalls(agent, calls, signal) : [remind(agent, reply)];
    if (outcomes.some(isFinish)) return FINISHED;
    const answer = agent.only?.answerIn?.({
      text: reply.message.text,
      inputs: calls.flatMap(textsIn),
      hasSucceeded: outcomes.every(({ kind }) => kind === 'result'),
    });
    if (answer !== undefined) return { kind: 'said', text: answer };
    mistakes = outcomes.every(({ kind }) => kind === 'mistake') ? mistakes + 1 : 0;
    if (mistakes >= MAX_MISTAKES) return { kind: 'stuck', reason: describeMistakes(reply, outcomes) };
  }
  return { kind: 'stuck', reason: `it had not finished after ${agent.maxSteps} steps` };
}

async function appendPending<Context>(
  agent: Agent<Context>,
  offered: PendingMessage[],
  told: Set<string>,
): Promise<void> {
  const untold = offered.filter(({ key }) => !told.has(key));
  if (untold.length === 0) return;
  const parts = await Promise.all(untold.map(async (each) => ({ isWhole: each.isWhole, text: await each.text() })));
  const { tokens, gap } = agent.messageLimit();
  const textsOf = (whole: boolean): string[] =>
    parts.flatMap(({ isWhole = false, text }) => (isWhole === whole ? text : []));
  const most = perTextLimit(textsOf(false), Math.max(tokens - estimateTokens(textsOf(true).join()), tokens / 3));
  const text = parts.flatMap(({ isWhole, text }) => (isWhole ? text : cutTo(text, most, gap)) || []).join('\n\n');
  const images = (await Promise.all(untold.map(async (each) => each.images?.() ?? []))).flat();
  // Half of the room stays free, since every new conversation gets the owner's images again.
  const content = contentWithin(images.length > 0 ? (agent.room() - estimateTokens(text)) / 2 : 0, text, images);
  if (content.text) agent.transcript.append({ role: 'user', ...content, keys: untold.map(({ key }) => key) });
  for (const { key } of untold) told.add(key);
}

/** Collects the model's text since the last pending message, including text that came with tool calls. */
function said({ messages }: Transcript): Ending {
  const since = messages.slice(messages.findLastIndex((message) => message.role === 'user' && message.keys));
  const texts = since.flatMap(({ role, text }) => (role === 'assistant' && text.trim()) || []);
  return { kind: 'said', text: texts.join('\n\n') };
}

/**
 * Returns the longest string among a call's arguments. Some servers' chat templates let a model reply only with calls.
 */
function textsIn(call: ToolCall): string[] {
  const texts = Object.values(parseJson(call.arguments) ?? {}).filter((each) => typeof each === 'string');
  return texts.sort((a, b) => b.length - a.length).slice(0, 1);
}

function remind<Context>({ transcript, reminder = '', tools }: Agent<Context>, { finish }: Reply): Outcome {
  const names = tools.map(({ name }) => name).join(', ');
  const text = {
    complete: `Your reply called no tool, so nothing happened. ${reminder} Your tools: ${names}.`,
    length: 'Your reply was cut off at the output limit, so nothing in it was done. Go on in smaller steps.',
    filtered: `The provider's filter stopped your reply, so nothing in it was done. ${reminder}`,
  }[finish];
  transcript.append({ role: 'user', text });
  return { kind: 'mistake', text };
}

function unansweredCalls({ messages }: Transcript): ToolCall[] {
  const [reply, ...later] = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant'));
  if (reply?.role !== 'assistant') return [];
  return reply.calls.filter(({ id }) => !later.some((message) => message.role === 'tool' && message.call === id));
}

/** Gives a result to each call that a pause or a crash interrupted. Such a call is never run again. */
function answerInterrupted(transcript: Transcript, calls: ToolCall[]): void {
  const text = 'Interrupted: this call may have had all, part or none of its effect. Look before you repeat it.';
  for (const { id } of calls) transcript.append({ role: 'tool', call: id, text });
}

function isFinish({ kind }: Outcome): boolean {
  return kind === 'finished';
}

function unlessOverflow(error: unknown): undefined {
  if (error instanceof ModelError && error.kind === 'overflow') return undefined;
  throw error;
}

function describeMistakes({ message, finish }: Reply, [outcome]: Outcome[]): string {
  const times = `${MAX_MISTAKES} times in a row`;
  if (message.calls.length > 0) return `it made a malformed tool call ${times} (${oneLine(outcome?.text ?? '', 200)})`;
  if (finish !== 'complete') return `its reply was cut off ${times}`;
  return `it replied ${times} without calling a tool ("${oneLine(message.text, 120)}")`;
}
