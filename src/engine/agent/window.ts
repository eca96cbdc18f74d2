import { estimateTokens, imagesOf, type Message, type Prefix } from '../../core/conversation';
import { estimateImageTokens, type Image, imageLabel, omittedImageLabel } from '../../core/image';
import { MIN_WINDOW } from '../../core/options';
import { excerpt } from '../../lib/text';

/** The fraction of the context window that a conversation may fill. The rest is for the reply. */
export const USABLE = 0.85;
/** The larger fraction that it may fill during a compaction or a context check. */
export const USABLE_AT_LAST = 0.94;

/**
 * Returns a conversation's size in tokens. `counted` is the provider's count up to the last reply, or 0 if unknown. The
 * rest is estimated.
 */
export function sizeOf(prefix: Prefix, messages: readonly Message[], counted: number): number {
  const replied = messages.findLastIndex(({ role }) => role === 'assistant');
  const uncounted = counted > 0 ? messages.slice(replied + 1) : messages;
  const texts = uncounted.map((message) => ({ ...message, images: undefined }));
  const textTokens = estimateTokens(JSON.stringify(counted > 0 ? texts : [prefix, ...texts]));
  return counted + textTokens + estimateImageTokens(uncounted.flatMap(imagesOf));
}

/** Returns a safe window size for a provider that has refused this conversation as too long. */
export function windowBelow(prefix: Prefix, messages: readonly Message[]): number {
  return Math.max(MIN_WINDOW, Math.floor(sizeOf(prefix, messages, 0) * 0.75));
}

/** The most characters that one tool result may take: about an eighth of a small window. */
export function resultLimit(window: number): number {
  return Math.min(30_000, Math.floor(window * 0.4));
}

/** Returns the per-text token limit at which these texts together fit in `room`. Texts below the limit stay whole. */
export function perTextLimit(texts: string[], room: number): number {
  const sizes = texts.map(estimateTokens).sort((a, b) => a - b);
  for (const [index, size] of sizes.entries()) {
    const even = room / (sizes.length - index);
    if (size > even) return Math.max(0, even);
    room -= size;
  }
  return Infinity;
}

/** Shortens a text to about `tokens` by replacing its middle with `gap`. */
export function cutTo(text: string, tokens: number, gap: string): string {
  const size = estimateTokens(text);
  if (size <= tokens + estimateTokens(gap)) return text;
  const characters = Math.floor((text.length * tokens) / size);
  return characters < 40 ? gap : excerpt(text, characters, () => gap);
}

/** Builds a message's content from a text and the images that fit in `room` tokens. The text names every image. */
export function contentWithin(room: number, text: string, offered: Image[] = []): { text: string; images?: Image[] } {
  if (offered.length === 0) return { text };
  const images: Image[] = [];
  const labels = offered.map((image) => {
    if (estimateImageTokens([...images, image]) > room)
      return omittedImageLabel(image.name, 'the context has no room for it');
    images.push(image);
    return imageLabel(image);
  });
  return { text: [text, ...labels].filter(Boolean).join('\n'), images };
}
