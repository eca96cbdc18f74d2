import assert from 'node:assert/strict';
import { readImageHeader } from '../image-header';
import { imageLinksIn } from '../image-links';

/** The first bytes of files of 37 by 21 pixels, as Pillow writes them. */
const HEADERS = {
  'a JPEG': [
    'jpeg',
    '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwcKDcpLDAxNDQ0Hyc5PTgyPC4zNDL/wAALCAAVACUBAREA/8QAHwAAAQUBAQEBAQEAAAAAAAAAAAECAwQFBgcICQoL/8QAtRAAAgEDAwIEAwUFBAQAAAF9AQIDAAQRBRIhMUEGE1FhByJxFDKBkaEI',
  ],
  'a progressive JPEG': [
    'jpeg',
    '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwcKDcpLDAxNDQ0Hyc5PTgyPC4zNDL/wgALCAAVACUBAREA/8QAFQABAQAAAAAAAAAAAAAAAAAAAAf/2gAIAQEAAAABn4AB/8QAFBABAAAAAAAAAAAAAAAAAAAAMP/aAAgBAQABBQJ//8QAFBABAAAA',
  ],
  'a GIF': ['gif', 'R0lGODdhJQAVAIEAAAAAAAAAAAAAAAAAACwAAAAAJQA='],
  'a PNG': ['png', 'iVBORw0KGgoAAAANSUhEUgAAACUAAAAVCAIAAABOhrA='],
  'a lossy WebP': ['webp', 'UklGRjQAAABXRUJQVlA4ICgAAADwAgCdASolABUAPm0='],
  'a lossless WebP': ['webp', 'UklGRhoAAABXRUJQVlA4TA4AAAAvJAAFAAcQEf0PREQ='],
  'a WebP with transparency': ['webp', 'UklGRlgAAABXRUJQVlA4WAoAAAAQAAAAJAAAFAAAQUw='],
};

describe("an image's header", () => {
  for (const [name, [type, base64]] of Object.entries(HEADERS)) {
    it(`gives the size of ${name}, and no wrong one if it is cut off`, () => {
      const bytes = Buffer.from(base64, 'base64');
      const header = { mediaType: `image/${type}`, width: 37, height: 21 };
      assert.deepEqual(readImageHeader(bytes), header);
      for (let end = 0; end < bytes.length; end++)
        assert.deepEqual(readImageHeader(bytes.subarray(0, end)) ?? header, header);
    });
  }
});

describe('image links in Markdown', () => {
  for (const [text, links] of [
    ['![alt text](image.png) and ![](image.png)', ['image.png']],
    ['- ![a](<my shot (1.png> "Title") ![b]( my%20shot%20(2).png \'Title\' )', ['my shot (1.png', 'my shot (2).png']],
    ['| <img width="9" src="图.png"> | ![](100%.png) |', ['图.png', '100%.png']],
    ['[link](a.png) `![](b.png)` \\![](c.png) ![]( )\n\n```\n![](d.png)\n```\n<!-- ![](e.png) -->', []],
  ]) {
    it(`reads ${JSON.stringify(text)}`, () => assert.deepEqual(imageLinksIn(text), links));
  }
});
