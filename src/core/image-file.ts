import { readImageHeader } from '../lib/image-header';
import { UserError } from '../lib/user-error';
import type { Image } from './image';

/** These are Anthropic's limits, the tightest of the large providers'. The bytes come to 5 MB in base64. */
export const MAX_IMAGE_BYTES = 3_750_000;
const MAX_SIDE = 8000;

/** Makes an image from a file's bytes. Throws a UserError if they are not an image that providers take. */
export function imageOf(name: string, bytes: Uint8Array): Image {
  const header = readImageHeader(bytes);
  if (!header) throw new UserError(`${name} is not a PNG, JPEG, GIF or WebP image.`);
  if (bytes.length > MAX_IMAGE_BYTES || Math.max(header.width, header.height) > MAX_SIDE) {
    throw new UserError(
      `${name} has ${bytes.length} bytes and ${header.width}x${header.height} pixels, and the limits for an image are ` +
        `${MAX_IMAGE_BYTES} bytes and ${MAX_SIDE} pixels a side. Crop it or scale it down.`,
    );
  }
  return { name, ...header, data: Buffer.from(bytes).toString('base64') };
}
