import { imagesOf, type Message, withoutImages } from '../../core/conversation';
import type { Image } from '../../core/image';

/** Above 20 images Anthropic takes only small ones, and Gemini takes no request over 20 MB. */
const MAX_IMAGES = 20;
const MAX_BASE64_LENGTH = 16_000_000;

/**
 * Leaves out the oldest images of a conversation that has too many for one request. Tools' images go before the owner's,
 * and half at a time, so that the history changes seldom and the prompt cache is mostly kept.
 */
export function withinImageLimit(messages: readonly Message[]): readonly Message[] {
  const shown: { image: Image; isOwners: boolean }[] = [];
  const dropped = new Set<Image>();
  const isOver = (share: number): boolean =>
    shown.length > MAX_IMAGES * share ||
    shown.reduce((sum, { image }) => sum + image.data.length, 0) > MAX_BASE64_LENGTH * share;
  const drop = (index: number): void => shown.splice(index, 1).forEach(({ image }) => dropped.add(image));

  let unseen = 0;
  for (const message of messages) {
    if (message.role === 'assistant') unseen = 0;
    for (const image of imagesOf(message)) shown.push({ image, isOwners: message.role === 'user' });
    unseen += imagesOf(message).length;
    if (!isOver(1)) continue;
    // Images that the model has not yet replied to are kept, unless they alone are too many.
    const oldest = (): number =>
      shown.slice(0, Math.max(shown.length - unseen, 0)).findIndex(({ isOwners }) => !isOwners);
    while (isOver(0.5) && oldest() >= 0) drop(oldest());
    while (isOver(1)) drop(0);
  }
  const why = 'it was dropped to make room for newer ones';
  return dropped.size === 0
    ? messages
    : messages.map((each) => withoutImages(each, (image) => dropped.has(image), why));
}
