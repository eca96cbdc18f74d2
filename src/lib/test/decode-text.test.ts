import assert from 'node:assert/strict';
import iconv from 'iconv-lite';
import { problemOf } from '../../../test/support/plan-files';
import { decodeText, MAX_FILE_BYTES } from '../decode-text';

describe('decoding text', () => {
  const chinese = '目标：迁移结账\n禁止修改：src/payments/\n';
  const western = 'The café’s “größe” – ação, 5 €\n';

  for (const encoding of ['utf8', 'utf16le', 'utf16be']) {
    for (const addBOM of [true, false]) {
      it(`reads ${encoding} ${addBOM ? 'with' : 'without'} a byte-order mark`, () => {
        for (const text of [chinese, western, 'a\n'])
          assert.equal(decodeText(iconv.encode(text, encoding, { addBOM })), text);
      });
    }
  }

  it('tells GBK from Windows-1252', () => {
    for (const text of [chinese, 'Forbidden: 无\n', '把 cart 改为 v2'])
      assert.equal(decodeText(iconv.encode(text, 'gbk')), text);
    for (const text of [western, 'cafés and résumés', 'Größe', 'informações']) {
      assert.equal(decodeText(iconv.encode(text, 'win1252')), text);
    }
  });

  it('keeps UTF-8 that has one damaged byte', () => {
    assert.equal(decodeText(Buffer.concat([Buffer.from(chinese), Buffer.of(0xff)])), `${chinese}\uFFFD`);
  });

  it('ends every line with LF', () => {
    assert.equal(decodeText(Buffer.from('a\r\nb\rc\r\r\nd')), 'a\nb\nc\nd');
  });

  it('refuses what is too large or not text', () => {
    assert.match(problemOf('contract', new Uint8Array(MAX_FILE_BYTES + 1)), /over the limit of 5 MB/);
    assert.match(problemOf('goal', 'Move the checkout to the second client.\nNow\0.\n'), /^goal:2: .*not text/);
  });
});
