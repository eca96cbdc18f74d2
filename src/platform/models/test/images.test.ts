import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { imagesIn, png, urlOf } from '../../../../test/support/images';
import { imagesOf } from '../../../core/conversation';
import { imageOf } from '../../../core/image-file';
import { contentWithin, sizeOf } from '../../../engine/agent/window';
import { estimateInput } from '../estimates';
import { withinImageLimit } from '../image-limit';
import { cleanUp, FINE, rig } from './rig';

const image = (shade) => imageOf(`${shade}.png`, png(280, 280, shade));
const showing = (...shades) => ({ role: 'user', text: 'Look.', images: shades.map(image) });
const reading = (shade) => [
  { role: 'assistant', model: 'm', text: '', calls: [{ id: `c${shade}`, name: 'read', arguments: '{}' }] },
  { role: 'tool', call: `c${shade}`, text: '', images: [image(shade)] },
];
const error = (status, message) => ({ status, body: { error: { message } } });
/** What is learned is kept by address and model, and a port may come round again. */
const ownModel = { endpoint: () => ({ model: randomUUID() }) };

describe('images in a request', () => {
  afterEach(cleanUp);

  for (const [status, message] of [
    [400, 'Invalid content type. image_url is only supported by certain models.'],
    [400, 'Failed to deserialize the JSON body: unknown variant `image_url`, expected `text`'],
    [400, 'some-model is not a multimodal model'],
    [400, 'messages[1].content must be a string'],
    [404, 'No endpoints found that support image input'],
    [500, 'image input is not supported - hint: you may need to provide the mmproj'],
  ]) {
    it(`sends no more after "${message}"`, async () => {
      const { ask, service } = await rig(
        [(each) => (imagesIn(each).length > 0 ? error(status, message) : FINE)],
        ownModel,
      );
      await ask([showing(1)]);
      await ask([showing(2)]);
      assert.deepEqual(
        service.requests.map((each) => imagesIn(each).length),
        [1, 0, 0],
      );
      assert.match(service.requests[2].messages[0].text, /cannot see the image 2.png: this model takes no images/);
    });
  }

  for (const refusal of [error(400, 'Could not process image'), error(413, 'Request Entity Too Large')]) {
    it(`leaves out only the image that gave "${refusal.body.error.message}"`, async () => {
      const { ask, service } = await rig(
        [(each) => (imagesIn(each).includes(urlOf(png(280, 280, 1))) ? refusal : FINE)],
        ownModel,
      );
      await ask([showing(1)]);
      await ask([showing(1, 2)]);
      assert.deepEqual(service.requests.slice(2).map(imagesIn), [[urlOf(png(280, 280, 2))]]);
    });
  }

  it('learns nothing from a refusal that has another cause', async () => {
    const { ask, service } = await rig([error(400, 'No.'), error(400, 'No.'), FINE], ownModel);
    await assert.rejects(ask([showing(1)]), /refused the request/);
    await ask([showing(1)]);
    assert.equal(imagesIn(service.requests.at(-1)).length, 1);
  });

  it('keeps the images when a model with "vision" in its name rejects a parameter', async () => {
    const { ask, service } = await rig([error(400, 'llama-vision does not take stream_options'), FINE], ownModel);
    await ask([showing(1)]);
    assert.equal(imagesIn(service.requests[1]).length, 1);
  });

  it("keeps a tool's image for a server whose roles must alternate", async () => {
    const { ask, service } = await rig([error(400, 'roles must alternate'), FINE], ownModel);
    await ask([showing(), ...reading(1), showing(2)]);
    assert.deepEqual(service.requests[1].messages.map(({ role, images }) => [role, images?.length]).slice(2), [
      ['tool', undefined],
      ['user', 2],
    ]);
  });

  it("drops the oldest tools' images, seldom, and keeps the owner's and the newest", () => {
    const messages = [showing(0)];
    let [before, changes] = ['', 0];
    for (let shade = 1; shade <= 45; shade++) {
      messages.push(...reading(shade));
      const limited = withinImageLimit(messages);
      const names = limited.flatMap(imagesOf).map(({ name }) => name);
      assert.deepEqual([names.length <= 20, names[0], names.at(-1)], [true, '0.png', `${shade}.png`]);
      const now = JSON.stringify(limited).slice(0, -1);
      if (!now.startsWith(before)) changes++;
      before = now;
    }
    assert.equal(changes, 3);
    const large = Array.from({ length: 5 }, () => ({ ...image(1), data: 'A'.repeat(5_000_000) }));
    assert.equal(withinImageLimit([{ ...showing(), images: large }]).flatMap(imagesOf).length, 3);
  });

  it('counts an image by its pixels, and leaves out one for which there is no room', () => {
    const prefix = { system: '', tools: [] };
    const large = { ...showing(), images: [{ ...image(1), data: 'A'.repeat(1_000_000) }] };
    assert.equal(sizeOf(prefix, [large], 0) - sizeOf(prefix, [showing()], 0), 100);
    assert.equal(
      estimateInput({ ...prefix, messages: [large] }) - estimateInput({ ...prefix, messages: [showing()] }),
      100,
    );
    const { text, images } = contentWithin(150, '', [image(1), image(2)]);
    assert.deepEqual(images, [image(1)]);
    assert.match(text, /^\[Image: 1.png, 280x280\]\n\[You cannot see the image 2.png: the context has no room/);
  });
});
