import { createHash } from 'node:crypto';
import type { Transcript, Turn } from './wire';

const MOST_IMAGES = 20;
const IMAGE_TOKENS = 1000;

/** Why a real service would answer this history with a 400, if it would. */
export function historyProblem(turns: Turn[]): string | undefined {
  const images = turns.flatMap((turn) => turn.images ?? []);
  if (images.length > MOST_IMAGES) return `A request may have at most ${MOST_IMAGES} images.`;
  if (!images.every((url) => /^data:image\/(png|jpeg|gif|webp);base64,[\w+/]+=*$/.test(url))) return 'Invalid image.';
  const used = new Set<string>();
  const unanswered = new Set<string>();
  for (const [index, turn] of turns.entries()) {
    if (turn.role === 'tool') {
      if (unanswered.delete(turn.answers ?? '')) continue;
      return `A tool message must answer an open tool call, and "${turn.answers}" is not one.`;
    }
    if (unanswered.size > 0) break;
    if (turn.role === 'system' && index > 0) return 'System message must be at the beginning.';
    if (turn.role === 'assistant' && !turn.text.trim() && turn.calls.length === 0) {
      return 'An assistant message must have content or tool calls.';
    }
    for (const call of turn.calls) {
      if (used.has(call.id)) return `Duplicate tool call id "${call.id}".`;
      if (!isJson(call.arguments)) return `invalid tool call arguments in "${call.id}".`;
      used.add(call.id);
      unanswered.add(call.id);
    }
  }
  if (unanswered.size === 0) return undefined;
  return (
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. " +
    `These have none: ${[...unanswered].join(', ')}.`
  );
}

export function windowProblem(tokens: number, windowTokens: number): string | undefined {
  if (tokens <= windowTokens) return undefined;
  return `This model's maximum context length is ${windowTokens} tokens. However, your messages resulted in ${tokens} tokens.`;
}

/** Stands in for the signature or the encryption with which a model knows its own reasoning again. */
export function sealOf(model: string, content: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify([model, content]))
    .digest('base64');
}

export function inputTokensOf({ tools, turns }: Transcript): number {
  const ofTools = countTokens(tools.map((tool) => tool.definition).join(''));
  return turns.reduce((sum, turn) => sum + tokensOf(turn), ofTools);
}

export function tokensOf({ text, calls, images = [] }: Pick<Turn, 'text' | 'calls' | 'images'>): number {
  return calls.reduce(
    (sum, call) => sum + countTokens(call.name + call.arguments),
    countTokens(text) + images.length * IMAGE_TOKENS,
  );
}

/** Not Longhaul's own estimate, because no real service would agree with that either. */
function countTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
