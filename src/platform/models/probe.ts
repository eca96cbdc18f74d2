import { isObject, parseJson } from '../../lib/parse-json';
import { type Model, ModelError, type ModelRequest } from './model';

const PROBE: ModelRequest = {
  system: 'This is a connection test. Answer with a tool call, not with text.',
  tools: [
    {
      name: 'echo',
      description: 'Sends a word back.',
      parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
    },
  ],
  messages: [{ role: 'user', text: 'Call the echo tool with the word "ready".' }],
};

/** Checks that the model answers and can call a tool. Rejects with a `ModelError`, or with the signal's reason. */
export async function probeModel(model: Model, signal: AbortSignal): Promise<void> {
  const { message } = await model.complete(PROBE, { signal, onRetry: () => undefined });
  if (message.calls.some((call) => isObject(parseJson(call.arguments)))) return;
  throw new ModelError(
    'configuration',
    `"${model.name}" answered, but not with the tool call that it was asked for: choose a model that can call ` +
      'tools, or turn tool calling on in the server.',
    { fault: 'tools' },
  );
}
