import * as vscode from 'vscode';
import { imagesOf, type Message, withoutImages } from '../../../core/conversation';
import { estimateImageTokens } from '../../../core/image';
import type { Chat, ChatEnd, ChatError, Part } from '../../../core/models/bridge';
import { codeOf, messageOf } from '../../../lib/user-error';
import type { HostModel } from '../../client/model-bridge';
import { TokenCounts } from './token-counts';

const counts = new TokenCounts();

/** The part that holds an image. It is stable from VS Code 1.106, and the API's types here are those of 1.99. */
const { LanguageModelDataPart: DataPart } = vscode as {
  LanguageModelDataPart?: { image(data: Uint8Array, mediaType: string): vscode.LanguageModelTextPart };
};

/** Earlier versions may have the class as a proposed API, with other arguments. */
function canSendImages(): boolean {
  const [major = 0, minor = 0] = vscode.version.split('.').map(Number);
  return DataPart !== undefined && (major > 1 || minor >= 106);
}

/** Returns the name by which Longhaul refers to a model of VS Code's language model API. */
export function nameOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

export async function findEditorModel(name: string): Promise<HostModel | undefined> {
  const [vendor, ...id] = name.split('/');
  const [model] = await vscode.lm.selectChatModels({ vendor, id: id.join('/') });
  return model && { maxInputTokens: model.maxInputTokens, chat: (...args) => chat(model, ...args) };
}

async function chat(
  model: vscode.LanguageModelChat,
  { system, tools, messages: offered }: Chat,
  onPart: (part: Part) => void,
  signal: AbortSignal,
): Promise<ChatEnd> {
  const cancelling = new vscode.CancellationTokenSource();
  signal.addEventListener('abort', () => cancelling.cancel());
  const count = (texts: string[]): Promise<number> =>
    counts.sum(nameOf(model), texts, (text) => model.countTokens(text, cancelling.token));
  const messages = offered.map((each) =>
    withoutImages(each, () => !canSendImages(), 'this version of VS Code cannot send images'),
  );
  try {
    const textTokens = await count([system, JSON.stringify(tools), ...messages.map(textOf)]);
    const input = textTokens && textTokens + estimateImageTokens(messages.flatMap(imagesOf));
    // Copilot would silently drop messages until the rest fits.
    if (model.maxInputTokens > 0 && input > model.maxInputTokens)
      throw new Error(`The prompt of ${input} tokens exceeds the token limit of ${model.maxInputTokens}.`);
    signal.throwIfAborted();
    const { stream } = await model.sendRequest(
      // The API does not let extensions send a system message, so it is sent as a user message.
      [...(system ? [vscode.LanguageModelChatMessage.User(system)] : []), ...messages.map(toChatMessage)],
      {
        justification: vscode.l10n.t(
          'Longhaul uses this model for the agents of your missions, also while you are away.',
        ),
        tools: tools.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters })),
      },
      cancelling.token,
    );
    let written = '';
    for await (const each of stream) {
      signal.throwIfAborted();
      const part = partOf(each);
      written += part.type === 'text' ? part.text : part.type === 'call' ? part.name + part.arguments : '';
      onPart(part);
    }
    return input > 0 ? { tokens: { input, output: await count([written]) } } : {};
  } catch (error) {
    return { error: errorOf(error) };
  } finally {
    cancelling.dispose();
  }
}

function textOf(message: Message): string {
  const calls = message.role === 'assistant' ? message.calls : [];
  return message.text + calls.map((call) => call.name + call.arguments).join('');
}

function toChatMessage(message: Message): vscode.LanguageModelChatMessage {
  const text = new vscode.LanguageModelTextPart(message.text);
  const images = imagesOf(message).flatMap(
    ({ data, mediaType }) => DataPart?.image(Buffer.from(data, 'base64'), mediaType) ?? [],
  );
  switch (message.role) {
    case 'user':
      return vscode.LanguageModelChatMessage.User([text, ...images]);
    case 'tool':
      return vscode.LanguageModelChatMessage.User([
        new vscode.LanguageModelToolResultPart(message.call, [text, ...images]),
      ]);
    case 'assistant':
      return vscode.LanguageModelChatMessage.Assistant([
        ...(message.text.trim() ? [text] : []),
        ...message.calls.map(
          (call) => new vscode.LanguageModelToolCallPart(call.id, call.name, JSON.parse(call.arguments) as object),
        ),
      ]);
  }
}

function partOf(part: unknown): Part {
  if (part instanceof vscode.LanguageModelTextPart) return { type: 'text', text: part.value };
  if (!(part instanceof vscode.LanguageModelToolCallPart)) return { type: 'alive', isOutput: true };
  return { type: 'call', id: part.callId ?? '', name: part.name ?? '', arguments: JSON.stringify(part.input ?? {}) };
}

function errorOf(error: unknown): ChatError {
  return { name: error instanceof Error ? error.name : '', code: codeOf(error) ?? '', message: messageOf(error) };
}
