import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Attachment, type Image } from '../../core/image';
import { imageOf } from '../../core/image-file';
import type { MissionStore } from './layout';

/** Stores one of the owner's images, so that the agents see the same bytes whatever becomes of the file. */
export function saveAttachment(store: MissionStore, { name, data, link }: Image & { link?: string }): Attachment {
  const bytes = Buffer.from(data, 'base64');
  const digest = digestOf(bytes);
  mkdirSync(store.images, { recursive: true });
  writeFileSync(join(store.images, digest), bytes, { flush: true });
  return { name, digest, link };
}

/** Returns undefined if the stored file is missing or damaged. */
export function loadAttachment(store: MissionStore, { name, digest }: Attachment): Image | undefined {
  const path = join(store.images, digest);
  const bytes = existsSync(path) ? readFileSync(path) : undefined;
  return bytes && digestOf(bytes) === digest ? imageOf(name, bytes) : undefined;
}

function digestOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}
