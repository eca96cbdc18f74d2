import assert from 'node:assert/strict';
import { problemOf, readClean } from '../../../../test/support/plan-files';
import { writeGoal } from '../model/files/goal';
import { unreadScopeWarnings } from '../model/files/unread-scope';

const goalOf = (text: string) => readClean('goal', text).goal!;

describe('a goal', () => {
  const forms: Record<string, string> = {
    'front matter': '---\nallowed_changes:\n  - src/cart/\n  - tests\ndisallowed_changes: [legacy/]\n---\nMove it.',
    'front matter with tabs, below a title':
      '# Move\n\n---\nAllowed_Changes:\n\t- src/cart/\n\t- tests\ndisallowedChanges: legacy/\n---\n',
    'front matter and lines together':
      '---\nallowed_changes: [src/cart/]\n---\nMove.\nAllowed: ./src/cart, tests\nForbid: legacy/',
    'labelled lines': 'Move it.\nAllowed: src/cart/, tests\nDo not touch: legacy/ (owned by another team)\nBe quick.',
    'bold bullets':
      'Move it.\n\n- **Allowed paths:** `src/cart/` and `tests`\n- **Forbidden**: legacy/\n- Keep it small',
    'one typed line': 'Move it. Allowed: src/cart/, tests. Forbidden: legacy/. Done when: all is green.',
    sections:
      '# Move\n## Allowed changes\nOnly these:\n\n* src/cart/ — the cart\n* tests\n## 🚫 Must not change\n```\nlegacy/\n```\n## Notes\n- be kind',
    'lists below labels':
      'Move.\n\nMay change:\n\n- src/cart/\n- tests\n\nForbidden:\nlegacy/\n\nThanks a lot.\n\n- no rush',
    'a table':
      'Move.\n## Allowed\n| Path | Why |\n|---|---|\n| `src/cart/` | cart |\n| tests | proof |\n## Out of scope\n- legacy/',
    'Chinese labels':
      '目标：迁移\n必须满足：\n1. 行为不变\n允许修改：\n1、src/cart/\n2、tests\n禁止修改：legacy/ 目录（旧代码）\n验收标准：\n1. 测试通过',
    'numbered Chinese labels':
      '1. 目标：迁移\n2. 允许修改：src/cart/、tests\n3. 禁止修改：\n- legacy/\n4. 其他事项照旧',
    'Chinese headings':
      '## 一、目标\n迁移\n## 二、允许修改的范围\n- src/cart/ 和 tests\n【禁止修改】\nlegacy/下的所有文件\n最终完成标准：\n全部通过',
    'nested front matter':
      '---\nscope:\n  include: [src/cart/, tests]\nlimits:\n  disallowed_changes: [legacy/]\n---\nGo.',
    'front matter with looser keys': '---\nscope: [src/cart/, tests]\nout_of_scope: [legacy/]\n---\nGo.',
    'longer labels':
      'Go.\nAllowed files to edit: src/cart/, tests\n## Files that must not be changed\n- [old](legacy/)',
    'labels without colons': 'Go.\nAllowed - src/cart/, tests\n\n禁止修改 legacy/',
    'labels in two languages': 'Go.\n## Allowed / 允许修改\n- src/cart/\n- tests\n## 禁止修改 Forbidden\n- legacy/',
    'longer Chinese labels': '目标：迁移\n允许修改文件列表：src/cart/、tests\n这次一律不得修改：legacy/',
    'bullets that are orders':
      'Go.\n## Scope\n- Only edit src/cart/ and tests\n- Do not touch `legacy/`.\n- Never change a.txt by hand',
    columns: 'Go.\n\n| Allowed | Forbidden |\n|-|-|\n| src/cart/ | legacy/ |\n| tests | |',
    'a later column': 'Go.\nAllowed: src/cart/, tests\n## Forbidden\n| Why | Path |\n|-|-|\n| old | legacy/ |',
    'a Chinese order inside a list': '目标：迁移\n允许修改：\n① src/cart/\n② 不要修改 legacy/\n③ tests',
    'a Chinese order without a space':
      '目标：迁移\n允许修改的文件如下：src/cart/、tests\n## 约束\n- 禁止删除或修改legacy/',
    'a label for paths that are only read': 'Go.\nAllowed: src/cart/, tests\nRead-only paths: legacy/',
    'Chinese on one line': '目标：迁移；允许修改：src/cart/，tests；禁止修改：legacy/。验收标准：测试通过',
  };
  for (const [form, text] of Object.entries(forms)) {
    it(`has its scope in ${form}`, () => {
      assert.deepEqual(goalOf(text).scope, { allow: ['src/cart/', 'tests'], forbid: ['legacy/'] });
      assert.deepEqual(unreadScopeWarnings(goalOf(text)), []);
    });
  }

  it('keeps the paths below an order out of the list around it', () => {
    for (const order of ['Do not touch', '不要修改'])
      assert.deepEqual(goalOf(`Go.\nAllowed:\n- a/\n- ${order} b/\n  - c/\n- d/`).scope, {
        allow: ['a/', 'd/'],
        forbid: ['b/', 'c/'],
      });
  });

  it('reads globs and odd names as they are written', () => {
    const paths = ['src/{a,b}/**', '*.sql', '**/*.lock', 'app/(shop)/[id]', 'src\\old', '.env', '文档/', '__tests__'];
    assert.deepEqual(goalOf(`Go.\nForbidden: ${paths.join(', ')}, \`My Docs/\``).scope.forbid, [...paths, 'My Docs/']);
    assert.deepEqual(goalOf('---\nallowed_changes: ["docs/My Notes/a.md"]\n---\nGo.').scope.allow, [
      'docs/My Notes/a.md',
    ]);
  });

  for (const text of [
    'Do not touch src/payments.',
    'Go.\nForbidden: none\n允许修改：无',
    'Go.\n- You may edit docs/\n允许修改的测试：a/',
    'Go.\n\n| Role | Allowed |\n|-|-|\n| guest | reads only |',
    'Go.\n## Out of scope\n- A new design\n- CI/CD',
    'Go.\n```\nForbidden: src/\n```',
    '---\nGo to v2.\n---\nSoon.',
  ]) {
    it(`has no scope in ${JSON.stringify(text)}`, () =>
      assert.deepEqual(goalOf(text).scope, { allow: [], forbid: [] }));
  }

  for (const line of [
    'anything to do with payments',
    'src/ except src/payments',
    'src/ (but not src/payments)',
    'legacy/ and the billing code',
    'legacy/. Also src/old/',
    'everything',
    'Note: ask first',
    '支付相关的代码',
    '数据库不得修改',
    'Do not touch a.txt by hand',
    'src/payments/以外的文件',
    '../other/',
    'C:\\shop\\src',
    '!src/keep',
  ]) {
    it(`asks about the scope line "${line}"`, () => {
      assert.match(
        problemOf('goal', `Go.\nForbidden: ${line}`),
        /^goal:2: .* cannot be read as forbidden paths\. Write/,
      );
      assert.match(problemOf('goal', `Go.\nAllowed:\n- a/\n- ${line}`), /^goal:4: .* allowed paths/);
    });
  }

  for (const [line, fix] of [
    ['Files off limits: legacy/, *.sql', 'Forbidden: legacy/, *.sql'],
    ['**Keep out of:** `legacy/`', 'Forbidden: legacy/'],
    ['Forbiden: legacy/', 'Forbidden: legacy/'],
    ['Do not touch src/payments.', 'Forbidden: src/payments'],
    ["Please don't ever alter db/schema.sql, it is generated.", 'Forbidden: db/schema.sql'],
    ['Leave vendor/ alone.', 'Forbidden: vendor/'],
    ['## Untouchable\n\n- legacy/\n- a.lock', 'Forbidden: legacy/, a.lock'],
    ['千万别动legacy/里的代码', 'Forbidden: legacy/'],
    ['Limit your changes to src/cart/.', 'Allowed: src/cart/'],
    ['Whitelist: src/cart/', 'Allowed: src/cart/'],
  ]) {
    it(`warns that ${JSON.stringify(line)} sets no scope, until the advised line is added`, () => {
      const [warning, ...others] = unreadScopeWarnings(goalOf(`Go.\n${line}`));
      assert.ok(warning.endsWith(`sets no scope. To enforce it, add the line "${fix}".`), warning);
      assert.deepEqual(others, []);
      assert.deepEqual(unreadScopeWarnings(goalOf(`Go.\n${line}\n\n${fix}`)), []);
    });
  }

  it('does not warn of prose that limits no path', () => {
    const prose = [
      'Do not change the public API, e.g. the names of exports.',
      'Files to change: src/cart.ts',
      'Do not forget README.md.',
      'GET /admin/users is forbidden for guests.',
      '```\nDo not edit src/a.ts\n```',
    ];
    assert.deepEqual(unreadScopeWarnings(goalOf(prose.join('\n'))), []);
  });

  it('asks about front matter that it cannot read', () => {
    assert.match(
      problemOf('goal', '---\ndisallowed_changes:\n  - the billing code\n---\nGo.'),
      /^goal:3: "the billing/,
    );
    assert.match(problemOf('goal', '---\ndisallowed_changes:\n  - *.sql\n---\nGo.'), /^goal:3: .*quotes/);
    assert.match(problemOf('goal', '---\ndisalowed_changes: [a/]\n---\nGo.'), /^goal:2: .*"disallowed_changes"/);
    assert.match(problemOf('goal', 'Go.\n```\nForbidden: a/'), /^goal:2: This code block is never closed/);
  });

  const titles: [string, string][] = [
    ['---\ntitle: From above\n---\n# Heading', 'From above'],
    ['# Move the checkout\nIt is old.', 'Move the checkout'],
    ['# Goal\n\nMove v1.2 to\nthe new client. Soon.', 'Move v1.2 to the new client'],
    ['# Goal: Move it', 'Move it'],
    ['Make it look like this: ![alt text](image.png)', 'Make it look like this'],
    ['![alt text](image.png)\n\nFix the total.', 'Fix the total'],
    ['## Background\nIt is old.\n## Objective\nMove it.', 'Move it'],
    ['目标：迁移结账。保持兼容。', '迁移结账'],
    ['word '.repeat(40), `${'word '.repeat(15).trim()}…`],
  ];
  for (const [text, title] of titles) it(`is titled "${title}"`, () => assert.equal(goalOf(text).title, title));

  for (const text of ['', ' \n', '# Goal\n', '---\nallowed_changes: [a/]\n---\n', '<!-- Write your goal -->']) {
    it(`is empty in ${JSON.stringify(text)}`, () => assert.match(problemOf('goal', text), /The goal is empty/));
  }

  it('is written with both lists, and keeps front matter that means nothing to us', () => {
    const goal = goalOf('---\nowner: ada # ask her\nverify:\n  - npm test\n---\nMove it.\n## Forbidden\n- a/');
    const written = writeGoal(goal);
    assert.match(written, /^---\ntitle: Move it\nallowed_changes: \[\]\ndisallowed_changes:\n {2}- a\/\n---\n/);
    assert.match(written, /owner: ada # ask her\nverify:\n {2}- npm test/);
    assert.deepEqual(goalOf(written), goal);
  });
});
