import * as z from 'zod';

/** An image in a conversation. `data` is the whole file in base64, and `name` is what the model is told to call it. */
export const Image = z.object({
  name: z.string(),
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  width: z.number(),
  height: z.number(),
  data: z.string(),
});
export type Image = z.infer<typeof Image>;

/** An image from the owner, which the mission's store holds under its SHA-256. `link` is its address in the goal. */
export const Attachment = z.object({
  name: z.string(),
  digest: z.string().regex(/^[0-9a-f]{64}$/),
  link: z.string().optional(),
});
export type Attachment = z.infer<typeof Attachment>;

/** The most images in the goal, in one message from the owner, or in one tool result. */
export const MAX_IMAGES_AT_ONCE = 8;

/** Providers charge about one token for a square of this many pixels a side, and scale down an image above the cap. */
const [PATCH_SIDE, MAX_IMAGE_TOKENS] = [28, 4800];

export function estimateImageTokens(images: readonly Image[] = []): number {
  const patches = ({ width, height }: Image): number => Math.ceil(width / PATCH_SIDE) * Math.ceil(height / PATCH_SIDE);
  return images.reduce((sum, image) => sum + Math.min(patches(image), MAX_IMAGE_TOKENS), 0);
}

/** The line that tells a model that an image comes with a message. */
export function imageLabel({ name, width, height }: Image): string {
  return `[Image: ${name}, ${width}x${height}]`;
}

/** The line that tells a model which image it does not get, so that it does not describe one that it has not seen. */
export function omittedImageLabel(name: string, why: string): string {
  return `[You cannot see the image ${name}: ${why}. Do not guess what it shows.]`;
}
