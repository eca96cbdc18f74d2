import { estimateTokens, type ToolCall } from '../../core/conversation';
import type { Image } from '../../core/image';
import { oneLine } from '../../lib/text';
import { messageOf } from '../../lib/user-error';
import type { Agent } from './agent';
import { DeferredToolCall, WaitingForOwner } from './tool';
import { readCall } from './tool-call';
import { contentWithin, cutTo } from './window';

export interface Outcome {
  text: string;
  images?: Image[];
  /** `failure`: a well-formed call that was refused or not run. `mistake`: a malformed one. */
  kind: 'result' | 'failure' | 'mistake' | 'finished';
}

const NOT_RUN: Outcome = { kind: 'failure', text: 'Not run: your turn had ended before this call.' };

const NO_ROOM = '[The call was made, but the context has no room for all of its result. Make fewer calls at a time.]';
/** The tokens that a result takes when only NO_ROOM is left of it. */
const MIN_RESULT_TOKENS = 80;

/** Runs one reply's calls and appends their results, in order. */
export async function runCalls<Context>(
  agent: Agent<Context>,
  calls: ToolCall[],
  signal: AbortSignal,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  while (outcomes.length < calls.length) {
    const batch = nextBatch(agent, calls.slice(outcomes.length));
    const isOver = signal.aborted || agent.shouldYield() || outcomes.some(({ kind }) => kind === 'finished');
    const settled = await Promise.allSettled(
      batch.map(async (call) => ({
        call,
        outcome: isOver ? NOT_RUN : await runCall(agent, call, call === calls.at(-1), signal),
      })),
    );
    for (const each of settled) {
      if (each.status === 'rejected') throw each.reason;
      const { call, outcome } = each.value;
      // Later results are shortened to fit. Otherwise they could overflow the context, and the model would see none.
      const room = outcomes.length > 0 ? agent.room() - MIN_RESULT_TOKENS * (calls.length - outcomes.length) : Infinity;
      const text = cutTo(outcome.text, Math.max(room, 0), NO_ROOM);
      const content = contentWithin(
        outcome.images ? Math.min(room, agent.room()) - estimateTokens(text) : 0,
        text,
        outcome.images,
      );
      agent.transcript.append({ role: 'tool', call: call.id, ...content });
      outcomes.push(outcome);
    }
  }
  return outcomes;
}

/** Returns the leading calls that may run concurrently, or else just the first call. */
function nextBatch<Context>({ tools }: Agent<Context>, calls: ToolCall[]): ToolCall[] {
  const end = calls.findIndex(({ name }) => !tools.some((tool) => tool.name === name && tool.isConcurrent));
  return end < 0 ? calls : calls.slice(0, Math.max(end, 1));
}

async function runCall<Context>(
  agent: Agent<Context>,
  call: ToolCall,
  isLast: boolean,
  signal: AbortSignal,
): Promise<Outcome> {
  const { only } = agent;
  if (only && !only.tools.includes(call.name)) return { kind: 'mistake', text: `Not run: ${only.why}` };
  const read = readCall(call, agent.tools);
  if ('mistake' in read) {
    agent.onResult({ tool: call.name, subject: '', input: call.arguments, result: read.mistake, isRefused: true });
    return { kind: 'mistake', text: `Error: ${read.mistake}` };
  }
  const { tool, input } = read;
  const subject = oneLine(tool.subject?.(input) ?? '', 200);
  agent.onCall(tool.name, subject);
  const answered = (result: string, isRefused: boolean, images?: Image[]): Outcome => {
    agent.onResult({ tool: tool.name, subject, input, result, images, isRefused });
    return isRefused ? { kind: 'failure', text: `Error: ${result}` } : { kind: 'result', text: result, images };
  };
  try {
    const result = await tool.run(input, agent.context, signal);
    if (typeof result === 'string') return answered(result, false);
    if ('hint' in result) return answered(isLast && result.hint ? `${result.text} ${result.hint}` : result.text, false);
    return 'finished' in result
      ? { kind: 'finished', text: result.finished }
      : answered(result.text, false, result.images);
  } catch (error) {
    if (error instanceof DeferredToolCall) throw error;
    signal.throwIfAborted();
    return error instanceof WaitingForOwner
      ? { kind: 'failure', text: `Error: ${error.message}` }
      : answered(messageOf(error), true);
  }
}
