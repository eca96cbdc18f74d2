import { createHash } from 'node:crypto';
import { imagesOf, withoutImages } from '../../core/conversation';
import type { Image } from '../../core/image';
import { memoize } from '../../lib/memoize';
import { Failure } from './failure';
import { withinImageLimit } from './image-limit';
import type { ModelCall, ModelRequest, Reply } from './model';

/** Matches an error that is about the images of a request. */
export const ABOUT_IMAGES = /image|\bvision\b|multi-?modal|mmproj|图片|图像/i;

/** Matches an error about particular images, from a model that may well take others. */
const BAD_IMAGE =
  /(invalid|valid|unsupported|process|load|identify|parse)[ _]image(?![ _](url|input))|image_parse|decod|corrupt|truncated|exceed|dimension|too (large|small|many)|at most [1-9]|^HTTP 413/i;

/** Learns from a model's refusals which images it takes, and replaces the others with a line of text. */
export class ImageSupport {
  private takesNone = false;
  private readonly taken = new Set<string>();
  private readonly refused = new Set<string>();

  /** Makes one attempt with `send`. If images may be why it is refused, it is sent again at once without them. */
  async attempt(
    request: ModelRequest,
    call: ModelCall,
    send: (request: ModelRequest) => Promise<Reply>,
  ): Promise<Reply> {
    const limited = { ...request, messages: withinImageLimit(request.messages) };
    const sent = without(limited, this.refused, this.takesNone);
    const images = sent.messages.flatMap(imagesOf).map(digestOf);
    try {
      const reply = await send(sent);
      for (const digest of images) this.taken.add(digest);
      return reply;
    } catch (failure) {
      if (images.length === 0 || !(failure instanceof Failure) || !mayBeAboutImages(failure)) throw failure;
      const said = failure.details.said ?? failure.message;
      const takesNone = this.taken.size === 0 && !BAD_IMAGE.test(said);
      const untried = images.filter((digest) => !this.taken.has(digest));
      const suspects = untried.length > 0 ? untried : images;
      const reply = await send(without(limited, new Set([...this.refused, ...suspects]), takesNone));
      // A refusal is remembered only once leaving the images out has helped.
      if (!this.takesNone) call.onImagesRefused?.({ reason: said, takesNone });
      this.takesNone ||= takesNone;
      for (const digest of suspects) this.refused.add(digest);
      return reply;
    }
  }
}

/** Servers refuse images with 400, 404, 413 and 500, and a 400 may not say what it objects to. */
function mayBeAboutImages({ kind, message, details: { said = message } }: Failure): boolean {
  if (kind === 'overflow') return said.startsWith('HTTP 413');
  return kind === 'rejected' || ((kind === 'configuration' || kind === 'transient') && ABOUT_IMAGES.test(said));
}

function without(request: ModelRequest, refused: Set<string>, takesNone: boolean): ModelRequest {
  const why = takesNone ? 'this model takes no images' : 'the provider refused it';
  const isOmitted = (image: Image): boolean => takesNone || refused.has(digestOf(image));
  return { ...request, messages: request.messages.map((message) => withoutImages(message, isOmitted, why)) };
}

const digestOf = memoize((image: Image) => createHash('sha256').update(image.data).digest('base64'));
