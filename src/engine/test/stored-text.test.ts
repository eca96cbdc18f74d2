import assert from 'node:assert/strict';
import fc from 'fast-check';
import { pageOf, searchIn } from '../tools/stored-text';

const FROM_START = { offset: 1, limit: 3200 };

describe('paging and searching stored text', () => {
  it('gives every character once, however the text is cut into parts and pages', async () => {
    const piece = fc
      .tuple(fc.constantFrom('a', '😀', '语', 'b\n', '\n'), fc.nat(1300))
      .map(([text, count]) => text.repeat(count));
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 6 }), async (pieces) => {
      const parts = ['start', ...pieces];
      let read = '';
      for (let offset = 1; offset;) {
        const page = await pageOf(parts, { offset, limit: 3200 });
        assert.doesNotMatch(page, /\p{Cs}/u);
        read += page.replace(/\n\[Lines .*\]$/, '');
        offset = Number(/Go on with offset (\d+)/.exec(page)?.[1]);
      }
      assert.equal(read.replaceAll('\n', ''), parts.join('').replaceAll('\n', ''));
    });
    await fc.assert(property, { seed: 7, numRuns: 60 });
  });

  it('finds a match once, wherever it lies in one huge line', async () => {
    for (const at of [0, 900, 995, 1000, 5997]) {
      const found = await searchIn(['x'.repeat(at), 'NEE', `DLE${'x'.repeat(3000)}`], 'needle', FROM_START);
      assert.match(found, /^\d+: …?x*NEEDLEx*…?\n\[1 of \d+ lines match/);
    }
  });

  it('goes on where a full page of matches ended', async () => {
    const text = ['hit\nmiss\n'.repeat(10)];
    assert.equal(
      await searchIn(text, '^hit$', { offset: 2, limit: 15 }),
      '3: hit\n5: hit\n[More lines match. Go on with offset 7.]',
    );
    assert.equal(await searchIn(text, 'other', FROM_START), 'Nothing matches in 20 lines.');
  });

  it('takes a broken expression literally, and gives up one that would never end', async () => {
    assert.match(await searchIn(['a\ntotal(2)'], 'total(', FROM_START), /^2: total\(2\)/);
    await assert.rejects(searchIn([`${'a'.repeat(60)}!\n`], '(a+)+$', FROM_START), /takes too long/);
  });
});
