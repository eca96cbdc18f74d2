import { estimateTokens, type Message, type Prefix } from '../domain/conversation';
import { MIN_WINDOW } from '../domain/options';

/** A conversation may fill this much of the window. The rest is for the reply. */
const USABLE = 0.85;

/** `counted` is the provider's own count up to the last reply, or 0. What came after is estimated. */
export function overflows(prefix: Prefix, messages: readonly Message[], counted: number, window: number): boolean {
  const replied = messages.findLastIndex(({ role }) => role === 'assistant');
  // A conversation that has only its brief cannot be made any shorter.
  if (replied < 0) return false;
  const uncounted = counted > 0 ? messages.slice(replied + 1) : [prefix, ...messages];
  return counted + estimateTokens(JSON.stringify(uncounted)) > window * USABLE;
}

/** A safe window for a provider that has refused this conversation as too long. */
export function windowBelow(prefix: Prefix, messages: readonly Message[]): number {
  return Math.max(MIN_WINDOW, Math.floor(estimateTokens(JSON.stringify([prefix, messages])) * 0.75));
}

/** The most characters that one tool result may take: about an eighth of a small window. */
export function resultLimit(window: number): number {
  return Math.min(30_000, Math.floor(window * 0.4));
}

/** Whether a conversation has grown enough to be left behind between two slices. */
export function isLong(tokens: number, window: number): boolean {
  return tokens > Math.min(window / 2, 80_000);
}
