import assert from 'node:assert/strict';
import { code, diffBlock, inline, table } from '../write-markdown';

describe("a model's words in a page", () => {
  const cases = [
    ['![x](http://example.invalid/a.png)', '!\\[x\\](http://example.invalid/a.png)'],
    ['<img src=x>', '\\<img src=x>'],
    ['# Done\n\n**really**', '\\# Done \\*\\*really\\*\\*'],
    ['1. first', '1\\. first'],
    ['snake_case and `a<b`', 'snake_case and `a<b`'],
    ['\x1b[2Jgone\u202e', '\\[2Jgone'],
  ];
  for (const [text, shown] of cases)
    it(`shows ${JSON.stringify(text)} as text`, () => assert.equal(inline(text), shown));

  it('cannot leave their code span, block or cell', () => {
    assert.equal(code('a ` b\nc'), '`` a ` b ↵ c ``');
    assert.equal(diffBlock('```\n# out'), '````diff\n```\n# out\n````');
    assert.equal(table(['a'], [['x | y']]).split('\n')[2], '| x \\| y |');
  });
});
