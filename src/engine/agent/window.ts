import { estimateTokens, type Message, type Prefix } from '../../core/conversation';
import { MIN_WINDOW } from '../../core/options';
import { excerpt } from '../../lib/text';

/** A conversation may fill this much of the window. The rest is for the reply. */
export const USABLE = 0.85;
/** Its last turn, in which it only takes notes, may fill more. */
export const USABLE_AT_LAST = 0.94;

/** A conversation's size in tokens. `counted` is the provider's own count up to the last reply, or 0. The rest is estimated. */
export function sizeOf(prefix: Prefix, messages: readonly Message[], counted: number): number {
  const replied = messages.findLastIndex(({ role }) => role === 'assistant');
  const uncounted = counted > 0 ? messages.slice(replied + 1) : [prefix, ...messages];
  return counted + estimateTokens(JSON.stringify(uncounted));
}

/** A safe window for a provider that has refused this conversation as too long. */
export function windowBelow(prefix: Prefix, messages: readonly Message[]): number {
  return Math.max(MIN_WINDOW, Math.floor(sizeOf(prefix, messages, 0) * 0.75));
}

/** The most characters that one tool result may take: about an eighth of a small window. */
export function resultLimit(window: number): number {
  return Math.min(30_000, Math.floor(window * 0.4));
}

/** The most tokens that each of these texts may keep so that together they fit. The short ones stay whole. */
export function fairShare(texts: string[], room: number): number {
  const sizes = texts.map(estimateTokens).sort((a, b) => a - b);
  for (const [index, size] of sizes.entries()) {
    const even = room / (sizes.length - index);
    if (size > even) return Math.max(0, even);
    room -= size;
  }
  return Infinity;
}

/** The text's start and end, with `gap` between them, if it has more tokens than this. */
export function cutTo(text: string, tokens: number, gap: string): string {
  const size = estimateTokens(text);
  if (size <= tokens + estimateTokens(gap)) return text;
  const characters = Math.floor((text.length * tokens) / size);
  return characters < 40 ? gap : excerpt(text, characters, () => gap);
}
