import assert from 'node:assert/strict';
import { layoutOf } from '../tools/file-layout';

describe('layoutOf', () => {
  it('leaves ordinary files alone, and a long one that has one long line', () => {
    assert.equal(layoutOf('a.json', ['{"a":1}']), undefined);
    assert.equal(layoutOf('broken.ipynb', ['{"cells":']), undefined);
    assert.equal(layoutOf('a.js', [...Array(60).fill('a();'), 'x'.repeat(9000)]), undefined);
  });

  it('wraps minified text without losing or splitting a character', () => {
    const line = `${'a=b(c);'.repeat(900)}x${'😀'.repeat(900)}`;
    const { rows } = layoutOf('a.min.js', [line]);
    assert.equal(rows.join(''), line);
    assert.ok(rows.every((row) => row.length <= 500 && row.isWellFormed()));
  });

  it('indents JSON as it is written, and gives the offset of each key', () => {
    const { about, rows } = layoutOf('a.json', [`{"blob":"${'x'.repeat(3000)}","id":12345678901234567890,"n":[1]}`]);
    const at = Number(/"id" (\d+)/.exec(about)[1]);
    assert.deepEqual(rows.slice(at - 1), [' "id": 12345678901234567890,', ' "n": [', '  1', ' ]', '}']);
  });

  it('shows the sources of a source map', () => {
    const map = { mappings: 'AAAA;'.repeat(900), sources: ['a.ts', 'b.ts'], sourcesContent: ['one\ntwo\n', null] };
    const { about, rows } = layoutOf('a.js.map', [JSON.stringify(map)]);
    assert.deepEqual(rows, ['--- a.ts', 'one', 'two', '--- b.ts']);
    assert.match(about, /a\.ts 1, b\.ts 4\./);
  });
});
