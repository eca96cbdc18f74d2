import assert from 'node:assert/strict';
import { shortenReport, readReport } from '../model/subagents/delegate-reply';

describe("a delegate's plain reply", () => {
  const replies = [
    ['prose alone', 'It is in\na.js.', ['Answer = It is in a.js.'], []],
    ['nothing', ' \n', [], []],
    [
      'a table among prose',
      'I looked.\n\n| File | Use |\n|---|:-:|\n| a.js | `x || y` |\n\nThat is all.',
      ['a.js = `x || y`'],
      [],
    ],
    [
      'two tables, one of them wide',
      '| File | Calls | Test |\n| - | - | - |\n| a.js | 2 | |\n\n| Name | Is |\n| - | - |\n| b | dead |',
      ['a.js = Calls: 2', 'b = dead'],
      [],
    ],
    [
      'a section of doubts',
      '| a | b |\n## Doubts\n\n1. Is c\n   used?\n2. And d?\n## Summary\nFine.',
      ['a = b'],
      ['Is c used?', 'And d?'],
    ],
    ['a doubt on the line of its label', 'Two uses.\n**Doubts:** Is c used?', ['Answer = Two uses.'], ['Is c used?']],
    ['doubts that are none', '| a | b |\nDoubts:\n- None.', ['a = b'], []],
    ['a sentence that begins like the label', 'Doubts are few.', ['Answer = Doubts are few.'], []],
    ['Chinese', '| 甲 | 乙 |\n疑点：丙是否还在用？', ['甲 = 乙'], ['丙是否还在用？']],
    ['many doubts', 'Doubts\n- a\n- b\n- c\n- d\n- e\n- f', [], ['a', 'b', 'c', 'd', 'e f']],
  ];
  for (const [name, reply, rows, doubts] of replies) {
    it(`is read from ${name}`, () => {
      const report = shortenReport(readReport(reply), 1600);
      assert.deepEqual([report.rows.map((row) => `${row.subject} = ${row.finding}`), report.doubts], [rows, doubts]);
    });
  }

  it('is cut to its room, and says how many rows are left out', () => {
    const { rows } = shortenReport(readReport('| file | twelve chars |\n'.repeat(500)), 1600);
    assert.match(rows.at(-1).finding, /^400 more rows/);
    assert.equal(shortenReport(readReport('word '.repeat(9000)), 1600).rows[0].finding.length, 1500);
  });
});
