import type { AssistantMessage } from '../../core/conversation';
import { withUniqueIds } from './call-ids';
import { estimateUsage } from './estimates';
import type { ModelRequest, Reply } from './model';
import type { Streamed } from './provider-adapter';
import { callsInText } from './text-calls';

/** The model that wrote a reply. `wire` is the stored name of the protocol, and is absent for Chat Completions. */
export type Author = Pick<AssistantMessage, 'model' | 'wire'>;

/** Completes an adapter's result: finds calls left in the text, makes call ids unique, and estimates missing usage. */
export function replyOf(streamed: Streamed, request: ModelRequest, author: Author): Reply {
  const { finish, extra } = streamed;
  const isWhole = finish === 'complete';
  const { text, calls } = isWhole && streamed.calls.length === 0 ? callsInText(streamed.text, request.tools) : streamed;
  const written: AssistantMessage = { role: 'assistant', ...author, text, calls, ...(extra && { extra }) };
  return {
    message: { ...written, calls: isWhole ? withUniqueIds(calls, request.messages) : [] },
    finish,
    usage: streamed.usage ?? estimateUsage(request, written),
  };
}
