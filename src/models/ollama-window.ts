import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { Endpoint } from './endpoint';
import { estimateInput } from './estimates';
import { Failure } from './failure';
import type { ModelRequest } from './model';
import type { Transport } from './transport';

type WindowCheck = (request: ModelRequest, inputTokens: number, signal: AbortSignal) => Promise<void>;

const Loaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number().positive() })) });

/**
 * Ollama answers a conversation that is too long by dropping its start, and says nothing. The check asks it once for
 * the loaded model's window, and turns a reply to a conversation that cannot have fitted into an overflow.
 */
export function ollamaWindowCheck({ baseUrl, model }: Endpoint, transport: Transport): WindowCheck {
  async function askForWindow(signal: AbortSignal): Promise<number> {
    const { models } = Loaded.parse(
      await json(await transport(baseUrl.replace(/(\/v1)?$/, '/api/ps'), undefined, signal)),
    );
    const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
    return models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length ?? Infinity;
  }

  let window: number | undefined;
  return async (request, inputTokens, signal) => {
    window ??= await askForWindow(signal).catch(() => Infinity);
    if (inputTokens < window && estimateInput(request) <= window) return;
    throw new Failure(
      'overflow',
      `Ollama gives "${model}" a window of ${window} tokens, which the conversation has outgrown: ` +
        'restart Ollama with a larger OLLAMA_CONTEXT_LENGTH, and set the context window to match.',
    );
  };
}
