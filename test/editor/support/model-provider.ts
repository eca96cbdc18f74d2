// An extension that offers the scripted model through `vscode.lm`, and fails in the ways that Copilot's does.
import * as vscode from 'vscode';

const { baseUrl, key, maxInputTokens } = JSON.parse(process.env.SCRIPTED_SERVICE);

export function activate() {
  vscode.lm.registerLanguageModelChatProvider('stand-in', {
    provideLanguageModelChatInformation: () => [
      {
        id: 'scripted',
        name: 'Scripted stand-in',
        family: 'scripted',
        version: '1',
        maxInputTokens,
        maxOutputTokens: 4000,
        capabilities: { toolCalling: true },
        requiresAuthorization: true,
      },
    ],
    provideTokenCount: async (_model, text) => Math.ceil(text.length / 4),
    provideLanguageModelChatResponse: forward,
  });
}

async function forward(model, [system, ...messages], { tools = [] }, progress, token) {
  const cancelled = new AbortController();
  token.onCancellationRequested(() => cancelled.abort());
  const body = JSON.stringify({
    model: model.id,
    stream: true,
    messages: [{ ...spell(system), role: 'system' }, ...messages.map(spell)],
    tools:
      tools.length > 0
        ? tools.map(({ name, inputSchema }) => ({ function: { name, parameters: inputSchema } }))
        : undefined,
  });
  const headers = { authorization: `Bearer ${key}` };
  const response = await fetch(`${baseUrl}/chat/completions`, {
    method: 'POST',
    headers,
    body,
    signal: cancelled.signal,
  });
  const text = await response.text();
  if (response.status === 402) throw Object.assign(new vscode.LanguageModelError(text), { name: 'ChatQuotaExceeded' });
  if (!response.ok) throw new Error(`Request Failed: ${response.status} ${text}`);

  const calls = [];
  for (const [, event] of text.matchAll(/^data: (\{.*)/gm)) {
    const { content, tool_calls = [] } = JSON.parse(event).choices[0].delta;
    if (content) progress.report(new vscode.LanguageModelTextPart(content));
    for (const { index, id, function: piece } of tool_calls)
      (calls[index] ??= { id, name: piece.name, input: '' }).input += piece.arguments;
  }
  for (const { id, name, input } of calls)
    progress.report(new vscode.LanguageModelToolCallPart(id, name, JSON.parse(input)));
}

function spell({ role, content }) {
  const textOf = (parts) => parts.map((part) => part.value ?? '').join('');
  const result = content.find((part) => part instanceof vscode.LanguageModelToolResultPart);
  if (result) return { role: 'tool', tool_call_id: result.callId, content: textOf(result.content) };
  if (role === vscode.LanguageModelChatMessageRole.User) return { role: 'user', content: textOf(content) };
  const calls = content
    .filter((part) => part instanceof vscode.LanguageModelToolCallPart)
    .map(({ callId, name, input }) => ({ id: callId, function: { name, arguments: JSON.stringify(input) } }));
  return { role: 'assistant', content: textOf(content), tool_calls: calls.length > 0 ? calls : undefined };
}
