import assert from 'node:assert/strict';
import { problemOf, read, readClean } from '../../../../test/support/plan-files';
import { writeContract } from '../model/files/contract';

const assertionsOf = (text: string) => readClean('contract', text).contract!.assertions;
const idsOf = (text: string) => assertionsOf(text).map(({ id }) => id);

describe('a contract', () => {
  const totals = {
    id: 'VAL-CART-001',
    title: 'Totals',
    description: 'They are in cents.',
    tool: 'curl',
    evidence: 'a log',
    check: 'npm test | tee log',
  };
  const forms: Record<string, string> = {
    'a heading':
      '# Title\n###### VAL-CART-001: Totals\nThey are in cents.\nTool: curl\nEvidence: a log\nCheck: npm test | tee log\n---',
    'an underlined heading':
      'VAL-CART-001 — Totals\n---\nThey are in cents.\n\nTOOL：curl\n\nevidence: a\nlog\n\nCHECK:\t`npm test | tee log`.',
    'bulleted labels':
      '## [VAL-CART-001] Totals\n- **Behavioral Description**: They are in cents.\n- **Tool:** curl\n- *Evidence Requirements:*\n\t- a log\n- **Check**:\n  ```bash\n  npm test | tee log\n  ```',
    'labels as headings':
      '## Totals (VAL-CART-001)\nThey are in cents.\n### Tool\ncurl\n### Evidence\n\na log\n### Check\n\n`npm test | tee log`',
    'a bold paragraph':
      '**VAL-CART-001 - Totals**\nThey are in cents.\n**Tool** curl\n__Evidence:__ a log\n**Check:** `npm test | tee log`\n## Notes\nNone.',
    'a bullet':
      '- [ ] **VAL-CART-001**: Totals\n  They are in cents.\n  - Tool: curl\n  - Evidence: a log | Check: `npm test | tee log`\n- Other words',
    'a table row':
      '| ID | Title | Behavior | Tool | Evidence | Check |\n|:--|--|--|--|--|--|\n| `VAL-CART-001` | Totals | They are in cents. | curl | a log | `npm test \\| tee log` |',
    'a table without outer bars':
      'Title | ID | Description | Tool | Evidence | Check\n--|--|--|--|--|--\nTotals | VAL-CART-001 | They are in cents. | curl | a log | `npm test | tee log`',
    'an ID label':
      '### Totals\n**ID:** VAL-CART-001\nThey are in cents.\nTool: curl\nEvidence: a log\nCheck: $ npm test | tee log',
    'pasted text':
      '###\u00A0VAL-CART-001:\u00A0Totals \nThey are in\u00A0cents. \nTool: curl\nEvidence: a log\nCheck:\u00A0`npm\u00A0test | tee log`',
  };
  for (const [form, text] of Object.entries(forms)) {
    it(`has an assertion in ${form}`, () => assert.deepEqual(assertionsOf(text), [totals]));
  }

  const outlines: [string, string, string[]][] = [
    ['an area with no assertion yet', '## VAL-CART: Cart\n### VAL-CART-001: a\n## VAL-UI: Screens\n', ['VAL-CART-001']],
    ['an area at the level of its assertions', '## VAL-UI: Screens\n\n## VAL-UI-001: a', ['VAL-UI-001']],
    [
      'an area whose assertions have other names',
      '## VAL-UI: Screens\nAll of them.\n### VAL-HOME-001: a',
      ['VAL-HOME-001'],
    ],
    [
      'an area above bullets',
      '## VAL-UI: Screens\n- **VAL-HOME-001**: a\n- **VAL-HOME-002**: b',
      ['VAL-HOME-001', 'VAL-HOME-002'],
    ],
    [
      'an id with no number among others',
      '### VAL-LOGIN: Users log in\n### VAL-CART-001: a',
      ['VAL-LOGIN', 'VAL-CART-001'],
    ],
    ['only ids with no number', '## VAL-LOGIN: Users log in\n## VAL-CART: Totals add up', ['VAL-LOGIN', 'VAL-CART']],
    [
      'many kinds of id',
      '## VAL-REL-005A: a\n## VAL-TIER1-GATE: b\n## val-x-1 c\n## AC-2. d',
      ['VAL-REL-005A', 'VAL-TIER1-GATE', 'val-x-1', 'AC-2'],
    ],
    [
      'bullets below numbered sections',
      '## M1 — Cart\n### F1.1 — Sum\n- **A1.1.1** `[db]` a\n- **A1.1.2** b\n### F1.2 — Tax\n- **A1.2.1** c',
      ['A1.1.1', 'A1.1.2', 'A1.2.1'],
    ],
    ['bullets below their stem', '### VC-1 - Page\n- **VC-1.1** a\n- **VC-1.2** b', ['VC-1.1', 'VC-1.2']],
    [
      'numbered headings',
      '# 2.0 release\n## 3. Cart\n### 3.1 Sums\n#### 3.1.1 Cents\n1.50 is 150.\n#### 3.1.2 Tax',
      ['3.1.1', '3.1.2'],
    ],
    [
      'numbered rows',
      '### 3.1 Sums\n| ID | Assertion |\n|--|--|\n| 3.1.1 | a |\n| 3.1.10 | b |\n| **Total** | 2 |',
      ['3.1.1', '3.1.10'],
    ],
    [
      'ids of words or with pasted hyphens',
      '## CROSS-AREA FLOWS\n### CART-TAX: a\nCheck - `x`\n### VAL\u2011A\u20111: b',
      ['CART-TAX', 'VAL-A-1'],
    ],
    ...[
      '### 1.1 VAL-A-1: a\n### Assertion 2: VAL-A-2 — b',
      '### [VAL-A-1](#a) a\n### <a id="b"></a>VAL-A-2（乙）',
      '### ID: VAL-A-1\n<details><summary><b>VAL-A-2</b> b</summary>',
      '## Cart\n**ID:** VAL-A-1\n**Title:** a\n\n**ID:** VAL-A-2\n**Title:** b',
      '- ID: VAL-A-1\n  Evidence: a\n- ID: VAL-A-2\n  Evidence: b',
      '- [ ] VAL-A-1 sums are right\n- `VAL-A-2` tax is added',
      'VAL-A-1 Sums\nTool: a\n\nVAL-A-2 Tax\nTool: b',
      '| Area | Ref | Claim |\n|-|-|-|\n| x | VAL-A-1 | a |\n| x | VAL-A-2 | b |',
      '| Area | Ref | Rule |\n|-|-|-|\n| x | VAL-A-1 | a |\n| x | VAL-A-2 | b |',
      '### [P0] VAL-A-1: a\n- [~] VAL-A-2: b',
      '### **VAL\\-A\\-1:** a\n### VAL-A-2\\. b',
      '## VAL-A-1 to VAL-A-2: Cart\n### VAL-A-1: a\n### VAL-A-2 — VAL-A-1 still holds',
      '- VAL-AREA-NNN: the pattern\n### VAL-A-1: a\n- VAL-B-7 came first\n### VAL-A-2: b',
      '### VAL-A-1: a\nTool: x\n### VAL-A-2: b\n### ~~VAL-A-3: c~~\nTool: x\n## Changelog\n- VAL-A-4: removed',
    ].map((text): [string, string, string[]] => [JSON.stringify(text), text, ['VAL-A-1', 'VAL-A-2']]),
    ['ids with a slash or in Chinese', '## VAL-CI/CD-1: a\n## VAL-登录-2: b', ['VAL-CI/CD-1', 'VAL-登录-2']],
    ['ids that look like versions', '# V2 checkout\n## V1. Sums\n## V2. Tax', ['V1', 'V2']],
    ['numbered bullets', '- 3.1.1 sums are right\n- 3.2 Tax is added', ['3.1.1', '3.2']],
    ['mixed forms', '### VAL-A-1: a\n**VAL-A-2: b**\n\n- VAL-A-3: c', ['VAL-A-1', 'VAL-A-2', 'VAL-A-3']],
    [
      'summaries above and below',
      '## Contents\n- VAL-A-2: b\n- VAL-A-1: a\n## All\n- VAL-A-1: a\n- VAL-A-2: b\n## Map\n| ID | By |\n|-|-|\n| VAL-A-1 | x |\n| VAL-A-1..2 | y |\n| VAL-A | 2 |',
      ['VAL-A-1', 'VAL-A-2'],
    ],
    [
      'mentions',
      '### VAL-A-1: a\nVAL-B-9 is gone.\n- VAL-B-1, VAL-B-2: gone\n- UTF-8: kept\n- ERR-42: shown\n- S3: used',
      ['VAL-A-1'],
    ],
    ['code and comments', '### VAL-A-1: a\n~~~\n# VAL-A-2: b\nCheck: x\n~~~\n<!--\n### VAL-A-3: c\n-->', ['VAL-A-1']],
    [
      'headings without ids',
      '# Shop\n## Overview\nWords.\n## M1: Cart\n### Cents\n- a\n- b\nCheck: `true`\n### Tax\nIs added.',
      ['VAL-001', 'VAL-002'],
    ],
    [
      'bullets without ids',
      '# Shop\n## Cart\n1. Cents\n   - in detail\n2. Tax\n## Refunds\n- Work\n## Notes\n- none',
      ['VAL-001', 'VAL-002', 'VAL-003'],
    ],
    [
      'bullets with checks and no ids',
      '- Cents\n  Check: `true`\n- Tax. Check: `false`\n- Refunds',
      ['VAL-001', 'VAL-002', 'VAL-003'],
    ],
    ['front matter', '---\nowners:\n  - shop\n# draft\n---\n- Cents\n- Tax', ['VAL-001', 'VAL-002']],
    [
      'a legend of tools',
      '| Surface | Tool |\n|-|-|\n| api | curl |\n### Cents\nEvidence: a\n### Tax\nEvidence: b',
      ['VAL-001', 'VAL-002'],
    ],
    [
      'a forgotten id',
      '### VAL-001: a\nCheck: `true`\n### Tax\nCheck: `false`\n### Notes\nWords.',
      ['VAL-001', 'VAL-002'],
    ],
  ];
  for (const [name, text, ids] of outlines)
    it(`finds the assertions among ${name}`, () => assert.deepEqual(idsOf(text), ids));

  it('never takes a tool, a health check or a verification step for a check', () => {
    const [assertion] = assertionsOf(
      '### A-1: a\nTool: `rm x`\nVerify: `rm y`\nHealth check: `GET /up`\nSurface: Browser\nCheck: none',
    );
    assert.deepEqual([assertion?.check, assertion?.surface], [undefined, 'ui']);
  });

  it('takes a column named Check for the claim when it is words and nothing else says it', () => {
    const table = '| ID | Check |\n|-|-|\n| A-1 | `GET /` gives 200 |\n| A-2 | login persists |\n| A-3 | `true` |';
    assert.deepEqual(
      assertionsOf(table).map(({ title, check }) => [title, check]),
      [
        ['`GET /` gives 200', undefined],
        ['login persists', undefined],
        ['A-3', 'true'],
      ],
    );
  });

  const unclear: [string, RegExp][] = [
    ['Check: `a`\nCheck: `b`', /:3: "A-1" already has a check, in line 2/],
    ['Check: `a` and `b`', /:2: The check of "A-1" is not just a command/],
    ['Check: `grep x y` prints nothing', /not just a command/],
    ['Check: that the page loads', /not just a command/],
    ['Check: npm test should pass', /not just a command/],
    ['Check: `npm test', /not just a command/],
    ['Check: npm run build &&\n  npm test', /goes on in the next line/],
    ['Check: npm run build\nnpm test', /may be more of it, in line 3/],
    ['Check: `a`\n```sh\nb\n```', /may be more of it, in line 3/],
    ['Check:\n- `a`\n- `b`', /is a list/],
    ['Check:\n```\n$ npm test\nok\n```', /mixes prompts or output/],
    ['Check:\n```js\nassert(1)\n```', /another language/],
    ['Check:\nEvidence: a log', /has no command/],
    ['## Notes\nCheck: `a`', /:3: This check belongs to no assertion/],
    ['~~**A-2: b**~~\nCheck: `a`', /:3: This check belongs to no assertion/],
    ['## Summary\n| ID | Check |\n|-|-|\n| A-1 | `a` |', /:5: This check belongs to no assertion/],
    ['```\n### A-2: b', /:2: This code block is never closed/],
    ['### A-1: b', /:2: Two assertions have the id "A-1"/],
  ];
  for (const [text, message] of unclear) {
    it(`refuses ${JSON.stringify(text)}`, () => {
      assert.match(problemOf('contract', `### A-1: a\n${text}`), message);
      assert.equal(read('contract', `### A-1: a\n${text}`).contract?.assertions[0]?.check, undefined);
    });
  }

  it('needs an assertion', () => {
    for (const text of ['', '# Contract\n\nTo be written.'])
      assert.match(problemOf('contract', text), /has no assertion/);
  });

  it('is written with a heading and plain labels', () => {
    assert.equal(
      writeContract([{ ...totals, surface: 'api' }]),
      '# Validation contract\n\n### VAL-CART-001: Totals\nThey are in cents.\nSurface: api\nTool: curl\nEvidence: a log\nCheck: `npm test | tee log`\n',
    );
  });

  it("keeps a model's text as text, and its commands exact", () => {
    const description =
      'a\nCheck: `rm -r x`\n### VAL-X-9: b\n- **VAL-X-8** c. Check: `d`\n```\n<!--\n| e |\n~~VAL-X-7: f~~';
    const assertions = ['echo `date` $HOME \\n', '`pwd`/x', 'cat <<E\n```\n# a\n\nE'].map((check, index) => ({
      id: ['VAL-X-1', 'plain name', '3'][index] ?? '',
      title: 'Sums. Check: `x`',
      description,
      check,
    }));
    assert.deepEqual(assertionsOf(writeContract(assertions)), assertions);
  });
});
