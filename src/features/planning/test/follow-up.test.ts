import assert from 'node:assert/strict';
import { parseContract } from '../model/files/read-plan';
import { dropsIn, termsOf } from '../model/files/terms';
import { withEarlier } from '../model/follow-up';

const kept = (id, check) => ({ id, title: `Keeps ${check}`, description: '', kind: 'keep', check });
const EARLIER = [kept('VAL-001', 'a'), kept('VAL-001-PREV', 'b'), kept('AC-1', 'c'), kept('3.1', 'd')];

describe("a follow-up's contract", () => {
  const layouts = {
    headings: '### VAL-001: New\nCheck: `new`\n',
    'a list': '- AC-1: New\n  Check: `new`\n',
    'a table': '| ID | Title | Check |\n| --- | --- | --- |\n| VAL-001 | New | `new` |\n',
    'no ids': '### New\nCheck: `new`\n',
    'Windows line ends': '### VAL-001: New\r\nCheck: `new`\r\n',
  };
  for (const [name, text] of Object.entries(layouts)) {
    it(`has its own assertions and terms, and each earlier assertion under an id of its own, given ${name}`, () => {
      const own = parseContract(`Tests that may change: test/a.js\n\n${text}`);
      const contract = withEarlier(own, { text: '' }, EARLIER);
      assert.deepEqual(contract.assertions[0], own.assertions[0]);
      assert.equal(contract.assertions.map(({ check }) => check).join(), 'new,a,b,c,d');
      assert.equal(new Set(contract.assertions.map(({ id }) => id)).size, 5);
      assert.deepEqual(termsOf({ goal: { text: '' }, contract }).testsMayChange, ['test/a.js']);
    });
  }

  it('leaves out what it repeats or drops', () => {
    const own = parseContract('Drops earlier assertions: `AC-1` and 3.1 (gone)\n\n### VAL-7: Keeps a\nCheck: `a`\n');
    const { assertions } = withEarlier(own, { text: '' }, EARLIER);
    assert.equal(assertions.map(({ id }) => id).join(), 'VAL-7,VAL-001-PREV');
  });

  it('reads the drops as people write them', () => {
    for (const text of [
      '**Drops earlier assertions:** VAL-1, VAL-2.',
      '## Drops earlier assertions\r\n\r\n- VAL-1 (old (very))\r\n- `VAL-2`: tax is included now\r\n',
      'drops earlier assertion: VAL-1\nDrops earlier assertion：VAL-2（含税）',
    ])
      assert.deepEqual(
        dropsIn(text).map(({ id }) => id),
        ['VAL-1', 'VAL-2'],
      );
  });
});
