import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, shell, write } from '../../../../test/support/missions';

const RED_TESTS = `const { test } = require('node:test');
for (let n = 0; n < 200; n++) test('counts to ' + n, () => require('node:assert').equal(n === 120 ? 7 : n, n));`;

describe('recall, with a scripted model', () => {
  it('follows ids through this mission and an earlier one, and names a journal that it cannot read', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      files: { 'count.js': RED_TESTS },
      development: inTurn(
        shell('node --test count.js'),
        call('note', { kind: 'fact', text: 'Counting breaks at 120.' }),
        call('note', { kind: 'pitfall', text: 'The counting tests are red; leave them.' }),
        write('out.txt', 'ok\n'),
        handoff('Wrote the file.'),
      ),
      acceptance: inTurn(
        call('verdict', { findings: [{ kind: 'defect', text: 'Old typo.', path: 'count.js' }] }),
        call('verdict', {}),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const digest = mission.requestsOf('development')[1].messages.findLast(({ role }) => role === 'tool').text;
    assert.match(digest, /counts to 120[^]*7 == 120[^]*pass 199[^]*recall E2/);
    assert.ok(digest.length < 1000, digest);

    const earlier = basename(mission.store(''));
    const missions = dirname(mission.store(''));
    writeFileSync(mission.store('evidence/E90.txt'), `${'0123456789'.repeat(500_000)}halfway${'x'.repeat(5_000_000)}`);
    for (const [id, journal] of [
      ['2020-damaged', 'no json\n{}\n'],
      ['2021-newer', '{"format":"longhaul-journal","version":9}\n'],
    ]) {
      mkdirSync(join(missions, id));
      writeFileSync(join(missions, id, 'journal.jsonl'), journal);
    }
    const asked: [object, RegExp][] = [
      [
        { id: 'missions' },
        new RegExp(`${earlier}: Do the work.* \\(done\\)\n2021-newer: cannot be read.*\n2020-damaged: cannot`),
      ],
      [
        { id: earlier },
        /Goal: Do the work[^]*- Counting breaks at 120[^]*- S1 of file[^]*VAL-1 \(passed\)[^]*Findings: F1\nRecall these ids as/,
      ],
      [{ id: `${earlier}/S1` }, /Wrote the file[^]*added out\.txt[^]*E2: node --test count\.js exited with 1/],
      [{ id: `${earlier}/e2`, pattern: 'ok.*to 57$' }, /^\d+: ok 58 - counts to 57\n/],
      [{ id: `${earlier}/E2` }, /^\$ node --test count\.js\nIt exited with 1\. It belongs to S1\.[^]*counts to 3\n/],
      [{ id: `${earlier}/E90`, pattern: 'halfway' }, /^5003: …\d+halfwayx+…/],
      [{ id: `${earlier}/E90`, offset: 5003 }, /^halfwayx+\n[^]*of 10003\. Go on/],
      [{ id: `${earlier}/VAL-1` }, /\(passed\)[^]*Last tried in V\d[^]*Evidence: E\d+ .*\nFeatures: file/],
      [{ id: `${earlier}/V1` }, /milestone m1: passed[^]*VAL-1, E\d+[^]*F1, defect/],
      [{ id: `${earlier}/F1` }, /Old typo\.\nIt comes from V1/],
      [{ id: 'file' }, /Write out\.txt[^]*Fulfils: VAL-1[^]*S1 of file: under way/],
      [{ id: '[evidence E1]' }, /^\$ grep -qx ok/],
      [{ id: 'fille' }, /Nothing is stored as "fille"\. Did you mean "file"\? There are E1, S1, /],
      [{ id: '../E1' }, /Nothing is stored/],
      [{ id: 'pf1' }, new RegExp(`counting tests are red[^]*Met in mission ${earlier}`)],
      [{ id: 'PF9' }, /Nothing is stored/],
      [{ id: '2020-damaged' }, /journal\.jsonl:1: this record is damaged/],
      [{ id: '2021-newer/S1' }, /from a newer Longhaul/],
    ];
    const calls = asked.flatMap(([input]) => call('recall', input).calls);
    mission.scripts.development = inTurn({ calls }, write('more.txt', 'more\n'), handoff());
    assertExit(await mission.run('--yes'), 0);
    const answers = mission
      .requestsOf('development')
      .at(-1)
      .messages.filter(({ role }) => role === 'tool');
    asked.forEach(([, expected], at) => assert.match(answers[at].text, expected));
  });
});
