import type { JsonObject } from '../../../lib/parse-json';
import type { Endpoint } from '../endpoint';
import type { Streamed, StreamWatch } from '../provider-adapter';
import { contentOf, ReplyMeter } from '../reply-reading';
import { serverEvents } from '../server-events';
import { CallAssembly } from './call-assembly';
import { Chunk, type Delta, usageIn } from './chunk';
import { addMessageFields, finishedFields } from './extra-fields';

interface Draft extends Pick<Streamed, 'text' | 'usage' | 'fingerprint'> {
  calls: CallAssembly;
  extra: JsonObject;
  finishReason?: string;
}

export async function readStream(
  bytes: AsyncIterable<Uint8Array>,
  endpoint: Endpoint,
  watch: StreamWatch,
): Promise<Streamed> {
  const draft: Draft = { text: '', calls: new CallAssembly(), extra: {} };
  const output = new ReplyMeter(endpoint, watch);
  let isWhole = false;
  for await (const event of serverEvents(
    untilCut(bytes, () => isWhole),
    watch,
  )) {
    if (event.text === '[DONE]') break;
    const chunk = contentOf(event, Chunk, endpoint);
    const choice = chunk.choices?.[0];
    const delta = choice?.delta ?? choice?.message;
    if (delta) watch.report('opening');
    const added = delta ? addDelta(draft, delta, event.kind === 'body') : 0;
    if (added > 0) {
      isWhole = false;
      output.add(added, JSON.stringify(delta));
    }
    if (choice?.finish_reason) {
      // Some gateways end every stream with "stop", which must not replace the real reason.
      if (!draft.finishReason || choice.finish_reason !== 'stop') draft.finishReason = choice.finish_reason;
      isWhole = true;
      watch.report('finish');
    }
    draft.usage = usageIn(chunk) ?? draft.usage;
    draft.fingerprint ??= chunk.system_fingerprint ?? undefined;
  }
  const { text, usage, fingerprint } = draft;
  const calls = draft.calls.assembled();
  const finish = output.finish(draft.finishReason, calls, usage);
  return { text, calls, extra: finishedFields(draft.extra), finish, usage, fingerprint };
}

/** Ignores a connection error after the reply is complete, since only the token counts are lost. */
async function* untilCut(bytes: AsyncIterable<Uint8Array>, isWhole: () => boolean): AsyncGenerator<Uint8Array> {
  try {
    yield* bytes;
  } catch (error) {
    if (!isWhole()) throw error;
  }
}

/** Returns the number of characters that the delta added. */
function addDelta(draft: Draft, delta: Delta, isUnstreamed: boolean): number {
  const { role, index, content, refusal, tool_calls, function_call, ...fields } = delta;
  const text = (content ?? '') + (refusal ?? '');
  draft.text += text;
  let added = text.length + addMessageFields(draft.extra, fields);
  const calls = tool_calls ?? (function_call ? [{ function: function_call }] : []);
  for (const [place, call] of calls.entries())
    added += draft.calls.add(isUnstreamed ? { ...call, index: place } : call);
  return added;
}
