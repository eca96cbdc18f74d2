import assert from 'node:assert/strict';
import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { journal } from '../../../../test/support/played-journal';
import { scratchFolder, writeFiles } from '../../../../test/support/scratch';
import { RUNNER } from '../../../../test/support/timed-journal';
import { readLedger } from '../client/ledger-reader';
import { PitfallView } from '../client/pitfall-view';
import { filePitfall, importEntries } from '../model/filing';
import { applyToLedger, emptyLedger } from '../model/ledger';
import { readPage } from '../model/read-page';
import { relevanceOf } from '../model/relevance';
import { readRule } from '../model/rule-files';
import { updatedPage } from '../model/write-page';
import { changeLedger } from '../run/ledger-journal';
import { addedLines, matching } from '../run/rules';
import { entryOf, titleOf } from '../schema/pitfall';

function opened() {
  const ledger = emptyLedger();
  const record = (event) => applyToLedger(ledger, event);
  const open = { ledger, record };
  let sightings = 0;
  return {
    ...open,
    meet: (parts, sighting) =>
      filePitfall(open, {
        entry: entryOf(parts),
        sighting: { mission: 'm', source: `N${++sightings}`, evidence: [], ...sighting },
      }),
    sync(page) {
      importEntries(open, readPage(page));
      return updatedPage(page, ledger);
    },
    cautions: () => [...ledger.pitfalls.values()].map(({ id, count, caution }) => `${id} ${count} ${caution}`),
  };
}

describe('filing a pitfall', () => {
  for (const [first, second, isSame] of [
    ['`npm test` hangs without --runInBand.', 'Give `npm test` --runInBand, or it hangs.', true],
    ['迁移之前必须先释放数据库锁', '迁移之前要先释放数据库锁。', true],
    ['Never edit src/api.gen.ts by hand.', 'Never edit src/db.gen.ts by hand.', false],
    ['`npm test` hangs without --runInBand.', '`npm test` needs the TZ variable.', false],
  ]) {
    it(`${isSame ? 'counts' : 'adds'} "${second}"`, () => {
      const { meet } = opened();
      assert.equal(meet({ caution: first }) === meet({ caution: second }), isSame);
    });
  }

  it('counts once what is filed again after a crash, or told by both a note and a lesson', () => {
    const { meet, ledger } = opened();
    const caution = 'Prices are in cents.';
    for (const source of ['N7', 'N7']) meet({ caution }, { source, slice: 'S1' });
    meet({ symptom: 'Off by 100.', caution }, { source: 'L1', slice: 'S1' });
    assert.deepEqual(
      [...ledger.pitfalls.values()].map(({ count, symptom }) => [count, symptom]),
      [[1, 'Off by 100.']],
    );
  });
});

describe('a pitfall that is noted again in the same words', () => {
  const NOTE = { type: 'note_recorded', role: 'development', kind: 'pitfall', text: 'Prices are in cents.' };
  function sightings(...events) {
    const { mission, record } = journal();
    for (const event of [RUNNER, ...events]) record(event);
    return mission.pitfalls.unfiled.size;
  }

  it('is a recurrence, unless a restart may have interrupted the first call', () => {
    assert.deepEqual([sightings(NOTE, NOTE), sightings(NOTE, RUNNER, NOTE)], [2, 1]);
  });
});

describe('a pitfall with no title', () => {
  it('is called by its symptom, or else by its caution', () => {
    const parts = { fix: 'Mask them', caution: 'Never log cards' };
    assert.equal(titleOf(entryOf(parts)), 'Never log cards');
    assert.equal(titleOf(entryOf({ ...parts, symptom: 'Cards in the log' })), 'Cards in the log');
  });
});

describe('the relevant pitfalls', () => {
  const relevantTo = relevanceOf(
    [
      { caution: 'Use cents.', paths: ['src/money/**'] },
      { caution: 'Set TZ first.', command: 'npm run e2e -- --ci' },
      { caution: 'cargo build needs the nightly toolchain, and schema.sql is generated.' },
      { caution: '导出发票时必须使用北京时区' },
      { caution: 'Make sure that the test file does not fail: refunds round their discounts down.' },
    ].map((parts, index) => ({ ...entryOf(parts), id: index + 1, count: 1 })),
  );
  for (const [query, ids] of [
    [{ paths: ['src/money/tax.js'] }, [1]],
    [{ text: 'Tidy src/money/tax.js.' }, [1]],
    [{ paths: ['src/moneybox.js'] }, []],
    [{ commands: ['cd web && CI=1 npm run e2e | tail'] }, [2]],
    [{ commands: ['npm run lint', 'make'] }, []],
    [{ commands: ['cargo build --release'] }, [3]],
    [{ paths: ['db/schema.sql'] }, [3]],
    [{ text: '给订单页面加上导出发票的按钮' }, [4]],
    [{ text: '修改登录页面的测试文件' }, []],
    [{ text: 'Apply a discount to a refund.' }, [5]],
    [{ text: 'Make the failing test file pass.' }, []],
  ]) {
    it(`are [${ids}] for ${JSON.stringify(query)}`, () =>
      assert.deepEqual(
        relevantTo(query).map(({ id }) => id),
        ids,
      ));
  }
});

describe("the project's page", () => {
  const PAGE = `# Ours

<!-- Keep it short. -->

- Mind the newline,
  also on Windows.
* Second \\<b>.

## Floats
**Symptom:** Off by one.

**Fix**: Use cents:

\`\`\`js
toCents(price)
\`\`\`
Paths: src/{a,b}, \`my docs\`

## PF7：时区
1. 现象：日期差一天
2. 注意：用 UTC
3. 次数：3

| What | Why |
| --- | --- |
| No globals | They leak |
`;

  it("imports people's entries, and adds only their ids to them", () => {
    const { sync, ledger, cautions } = opened();
    const page = sync(PAGE);
    assert.equal(page.replace(/ \(PF\d+\)/g, ''), PAGE);
    assert.deepEqual(cautions(), [
      'PF7 3 用 UTC',
      'PF8 1 Mind the newline, also on Windows.',
      'PF9 1 Second <b>.',
      'PF10 1 ',
      'PF11 1 No globals, They leak',
    ]);
    const { title, fix, paths } = ledger.pitfalls.get('PF10');
    assert.deepEqual([title, fix, paths], ['Floats', 'Use cents: toCents(price)', ['src/{a,b}', 'my docs']]);
    const clone = opened();
    assert.equal(clone.sync(page), page);
    assert.deepEqual(clone.cautions().sort(), cautions().sort());
  });

  it("tells an edit from an old branch's page, and from a colleague's entry with the same id", () => {
    const { sync, cautions } = opened();
    const old = sync('- Mind the newline.\n');
    const edited = sync(old.replace('newline', 'last newline'));
    assert.equal(sync(old), edited);
    assert.match(sync(''), /Mind the last newline/);
    sync(`<<<<<<< HEAD\n${edited}=======\n- Ports clash. (PF1, seen 2 times)\n>>>>>>> theirs\n`);
    assert.deepEqual(cautions(), ['PF1 1 Mind the last newline.', 'PF2 2 Ports clash.']);
  });

  it('names the line of a comment that is never closed', () =>
    assert.throws(() => readPage('- One.\n<!-- Two.\n- Three.'), /PITFALLS.md:2: This comment is never closed/));

  it('reads back whatever text it wrote as the same entries', () => {
    const pieces = [
      'Fix: ',
      '(PF1)',
      'PF2: ',
      '# ',
      '- ',
      '1. ',
      '`',
      '```',
      '\\',
      '*',
      '**',
      '_',
      '<!--',
      '|',
      '\n',
      ' ',
      '> ',
      '[x] ',
      '=======',
      '坑',
      ',',
    ];
    const text = fc.array(fc.constantFrom(...pieces, 'a', 'b'), { maxLength: 6 }).map((all) => all.join(''));
    const parts = fc.record(
      { caution: text, title: text, symptom: text, command: text, paths: fc.array(text, { maxLength: 2 }) },
      { requiredKeys: ['caution'] },
    );
    const property = fc.property(fc.array(parts, { minLength: 1, maxLength: 3 }), (entries) => {
      const { record, sync, ledger } = opened();
      for (const [index, each] of entries.entries()) {
        const entry = entryOf({
          ...each,
          paths: each.paths?.filter((path) => path.trim()),
          caution: each.caution.replace(/$|a/, `w${index}`),
        });
        record({ type: 'pitfall_written', id: `PF${index + 1}`, entry, count: index + 1, promoted: [] });
      }
      const page = sync('');
      assert.equal(sync(page), page);
      assert.equal(ledger.wordings.size, entries.length);
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

describe('a rule', () => {
  it('is read from front matter, and is only guidance without a pattern or a command', () => {
    const rule = readRule('r/todo.md', '---\npattern: TODO\\b\npaths: src\n---\n# Title\nFinish it.\n');
    assert.deepEqual(rule, { kind: 'pattern', text: 'TODO\\b', paths: ['src'], name: 'todo', advice: 'Finish it.' });
    assert.equal(readRule('r/a.md', '---\nglobs: *.ts\n---\nBe brief.'), undefined);
    assert.throws(() => readRule('r/a.md', '---\npattern: [a-z]\n---\n'), /r\/a.md: "pattern" must be text/);
    assert.throws(() => readRule('r/a.md', '---\npattern: a\ncommand: b\n---\n'), /not both/);
  });

  it('sees only added lines, and times out if it backtracks without end', () => {
    const added = addedLines({ path: 'a', before: 'x\r\ny\r\n', after: 'y\n  x\nx\n' });
    assert.deepEqual(added, [{ path: 'a', line: 3, text: 'x' }]);
    assert.equal(matching('(a+)+$', [{ text: `${'a'.repeat(99)}!` }], 20), undefined);
  });
});

describe("the project's journal, as version 1 stored it", () => {
  function stored() {
    const root = scratchFolder();
    const folder = join(root, 'longhaul/project');
    cpSync(join(__dirname, '../../../../test/fixtures/project/1'), folder, { recursive: true });
    return { root, folder, journal: join(folder, 'journal.jsonl') };
  }

  it('opens, and a view follows it and the page', () => {
    const { root } = stored();
    const view = new PitfallView({ root, commonDir: root });
    assert.deepEqual([view.refresh(), view.refresh()], [true, false]);
    const { count, check, promoted, sightings } = view.ledger.pitfalls.get('PF1');
    assert.deepEqual([count, check.text, promoted, sightings[0].slice], [1, 'parseFloat\\(', ['AGENTS.md'], 'S1']);
    writeFiles(root, { '.agent/PITFALLS.md': '- New.\n' });
    assert.deepEqual([view.refresh(), [...view.ledger.pitfalls.keys()]], [true, ['PF1', 'PF3']]);
  });

  it('moves a torn last record to a file of its own', async () => {
    const { folder, journal } = stored();
    appendFileSync(journal, '{"seq":');
    const notices = [];
    const host = { now: () => 0, notice: (text) => notices.push(text) };
    await changeLedger(folder, host, ({ record }) => record({ type: 'pitfall_deleted', id: 'PF1' }));
    assert.equal(readFileSync(/moved to (.*)\.$/.exec(notices[0])[1], 'utf8'), '{"seq":');
    assert.equal(readLedger(folder).ledger.pitfalls.size, 0);
  });

  it('is refused when it is from a newer version', () => {
    const { folder, journal } = stored();
    writeFileSync(journal, readFileSync(journal, 'utf8').replace('"version":1', '"version":2'));
    assert.throws(() => readLedger(folder), /version 2, from a newer Longhaul/);
  });
});
