import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { type Image, MAX_IMAGES_AT_ONCE } from '../core/image';
import { imageOf, MAX_IMAGE_BYTES } from '../core/image-file';
import { secretsOf } from '../core/scope';
import { imageLinksIn, isUrl } from '../lib/image-links';
import { oneLine } from '../lib/text';
import { codeOf, messageOf, UserError } from '../lib/user-error';

interface Given {
  /** The absolute paths of the files that the owner attached. */
  files?: string[];
  text: string;
  /** The folder that the text's links are relative to. */
  folder: string;
  /** The repository's top folder. */
  root: string;
  /** The `secrets` option. */
  secrets: string[];
}

/**
 * Reads the images that come with a goal or a message. A bad attachment throws a UserError. A bad link only gives a
 * warning, since the text may have been copied from elsewhere, or be about that very link.
 */
export function readOwnerImages(given: Given): { images: (Image & { link?: string })[]; warnings: string[] } {
  const files = [...new Set(given.files)];
  if (files.length > MAX_IMAGES_AT_ONCE) throw new UserError(`Attach at most ${MAX_IMAGES_AT_ONCE} images at a time.`);
  const images: (Image & { link?: string })[] = files.map((path) => readImageFile(path, basename(path)));
  const warnings: string[] = [];
  for (const link of imageLinksIn(given.text)) {
    try {
      if (images.length >= MAX_IMAGES_AT_ONCE)
        throw new UserError(`The limit is ${MAX_IMAGES_AT_ONCE} images at a time.`);
      images.push({ ...readImageFile(linkedFile(link, given), link), link });
    } catch (error) {
      warnings.push(`The agents will not see the image ${oneLine(link, 100)}. ${problemOf(error, 'It')}`);
    }
  }
  return { images, warnings };
}

/** Someone else may have written the text, so a link reaches only the repository and the text's own folder. */
function linkedFile(link: string, { folder, root, secrets }: Given): string {
  if (isUrl(link)) throw new UserError('Longhaul downloads no images. Save it, and link to the file.');
  const [realRoot, realFolder] = [realpathSync(root), realpathSync(folder)];
  const isOutside = (path: string): boolean => path.split(sep)[0] === '..' || isAbsolute(path);
  // In VS Code and on GitHub, a link that begins with a slash is relative to the repository.
  const written = resolve(folder, link);
  const isFromRoot = link.startsWith('/') && !statSync(written, { throwIfNoEntry: false });
  const file = realpathSync(isFromRoot ? join(root, link) : written);
  const inside = [realRoot, realFolder].map((each) => relative(each, file)).find((each) => !isOutside(each));
  if (inside === undefined) throw new UserError('It is outside the repository. Move it there, or attach it.');
  if (secretsOf(secrets)(inside.replaceAll(sep, '/'))) throw new UserError('It may hold secrets.');
  return file;
}

function readImageFile(path: string, name: string): Image {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new UserError(`${name} is not a file.`);
    if (stats.size > MAX_IMAGE_BYTES)
      throw new UserError(
        `${name} has ${stats.size} bytes, and the limit is ${MAX_IMAGE_BYTES}. Crop it or scale it down.`,
      );
    return imageOf(name, readFileSync(path));
  } catch (error) {
    throw new UserError(problemOf(error, path));
  }
}

function problemOf(error: unknown, subject: string): string {
  return codeOf(error) === 'ENOENT' ? `${subject} does not exist.` : messageOf(error);
}
