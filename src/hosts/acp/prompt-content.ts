import { readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { decodeText } from '../../lib/decode-text';
import { hasImageExtension } from '../../lib/image-header';
import { codeBlock, codeSpan } from '../../lib/read-markdown';
import { messageOf, UserError } from '../../lib/user-error';
import { pathIn } from '../../platform/workspace/files/paths';

/** A file's text stays in the goal, which every conversation reads. */
const MAX_QUOTED_BYTES = 100_000;

export interface Prompt {
  text: string;
  /** The absolute paths of image files. */
  images: string[];
}

/** What one block adds: `words` in its place in the sentence, and `quoted` text below the whole prompt. */
interface Part {
  words?: string;
  quoted?: string;
  image?: string;
}

/**
 * Turns a prompt into text and image files. The agents can read a file of the repository, so a link to one becomes its
 * path. Any other file is quoted. Images that come as data are written into `scratch`.
 */
export async function readPrompt(blocks: ContentBlock[], root: string, scratch: string): Promise<Prompt> {
  const parts = await Promise.all(blocks.map((block, at) => partOf(block, root, join(scratch, `image-${at + 1}`))));
  const sentence = parts
    .flatMap(({ words }) => words ?? [])
    .reduce(
      (text, words) => (/\s$|^$/.test(text) || /^[\s.,:;!?)]/.test(words) ? text + words : `${text} ${words}`),
      '',
    );
  return {
    text: [sentence.trim(), ...parts.flatMap(({ quoted }) => quoted ?? [])].join('\n\n').trim(),
    images: parts.flatMap(({ image }) => image ?? []),
  };
}

async function partOf(block: ContentBlock, root: string, imageStem: string): Promise<Part> {
  const saved = async (data: string, mimeType: string): Promise<Part> => {
    const image = `${imageStem}.${mimeType.replace(/^image\/|\W/g, '')}`;
    await writeFile(image, Buffer.from(data, 'base64'));
    return { image };
  };
  switch (block.type) {
    case 'text':
      return { words: block.text };
    case 'image':
      return saved(block.data, block.mimeType);
    case 'resource_link':
      return linked(block.uri, root).catch((error: unknown) => {
        throw new UserError(`${block.name} cannot be attached: ${messageOf(error)}`);
      });
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return embedded(resource.uri, resource.text, root);
      if (resource.mimeType?.startsWith('image/')) return saved(resource.blob, resource.mimeType);
      throw new UserError(`${resource.uri} is neither text nor an image, so it cannot be attached.`);
    }
    case 'audio':
      throw new UserError('Longhaul takes no audio. Type the text instead.');
  }
}

async function linked(uri: string, root: string): Promise<Part> {
  if (!uri.startsWith('file:')) return { words: uri };
  const { file, name, isInside } = await placeOf(uri, root);
  if (hasImageExtension(file)) return { words: codeSpan(isInside ? name : basename(file)), image: file };
  if (isInside) return { words: codeSpan(name) };
  const stats = await stat(file);
  if (!stats.isFile() || stats.size > MAX_QUOTED_BYTES)
    throw new UserError(
      'Outside the repository, only a text file of up to 100 kB can be. Move it into the repository.',
    );
  return quoting(name, decodeText(await readFile(file)));
}

/** The text may be a selection or an unsaved buffer, so it is quoted even for a file of the repository, if it fits. */
async function embedded(uri: string, text: string, root: string): Promise<Part> {
  const { name, isInside } = uri.startsWith('file:') ? await placeOf(uri, root) : { name: uri, isInside: false };
  if (Buffer.byteLength(text) <= MAX_QUOTED_BYTES) return quoting(name, text);
  if (isInside) return { words: codeSpan(name) };
  throw new UserError(
    `${name} is over 100 kB, so it cannot be attached. Save it in the repository, and name its path.`,
  );
}

function quoting(name: string, text: string): Part {
  return { words: codeSpan(name), quoted: `${codeSpan(name)} reads:\n\n${codeBlock('', text.trimEnd())}` };
}

/** `name` keeps the link's fragment, in which editors give the selected lines. */
async function placeOf(uri: string, root: string): Promise<{ file: string; name: string; isInside: boolean }> {
  const written = fileURLToPath(uri);
  const file = await realpath(written).catch(() => written);
  const inside = pathIn(root, file, process.platform);
  return {
    file,
    name: `${inside === undefined ? file : inside || '.'}${new URL(uri).hash}`,
    isInside: inside !== undefined,
  };
}
