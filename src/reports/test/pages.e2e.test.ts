import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../../../test/support/cli';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, write } from '../../../test/support/missions';
import { until } from '../../../test/support/scratch';

const finish = [write('out.txt', 'ok\n'), handoff()];
const note = (kind, text) => call('note', { kind, text });

describe('the record (scripted model)', () => {
  it('has every file of the interface, and tells the story', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(
        note('fact', 'It is one word.'),
        note('decision', 'Lower case, as the check wants.'),
        note('pitfall', 'Mind the newline.'),
        handoff('Too early.'),
        ...finish,
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(readdirSync(join(mission.root, '.agent')).sort(), [
      '.gitignore',
      'FACTS.md',
      'PITFALLS.md',
      'architecture.md',
      'config.yaml',
      'environment.md',
      'missions',
      'rules',
      'services.yaml',
    ]);
    const expected = {
      'GOAL.md': /Do the work/,
      'validation-contract.md': /VAL-1/,
      'features.json': /"status": "completed"/,
      'NOTES.md': /\[x\] VAL-1[^]*It is one word[^]*To do\s+Nothing[^]*Lower case/,
      'STATUS.md': /\*\*Done\.\*\*[^]*1 of 1 feature completed/,
      'PROGRESS.md': /Changed: `out\.txt`[^]*Handoff refused: VAL-1/,
      'EVENTS.md': /Started mission[^]*Refused the handoff[^]*The gate passed/,
      'DECISIONS.md': /Approved the plan[^]*Lower case, as the check wants/,
      'BLOCKERS.md': /Nothing is in the way/,
      'PITFALLS.md': /Mind the newline/,
      'ACCEPTANCE.md': /VAL-1.*passed.*`grep -qx ok out\.txt` exited with 0/,
      'validation-state.json': /"status": "passed"/,
      'REPORT.md': /The gate passed on the final tree/,
      'proof.json': /"result": "PASSED"/,
      'slices/file/assignment.json': /Write out\.txt/,
      'slices/file/handoff.json': /"outcome": "done"/,
      'validation/m1/synthesis.json': /"status": "passed"/,
    };
    for (const [name, pattern] of Object.entries(expected)) assert.match(mission.page(name), pattern, name);
    assert.match(readIn(mission.root, '.agent/PITFALLS.md'), /- Mind the newline/);
    assert.equal((await mission.cli('report')).stdout, mission.page('REPORT.md'));
    for (const name of ['journal.jsonl', 'conversations/C1-development.jsonl', 'evidence/E1.txt'])
      assert.ok(existsSync(mission.store(name)), name);
  });

  it('is current while the mission runs, and comes back after git clean', async () => {
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(
        note('fact', 'Seen live.'),
        async () => {
          await until(
            () =>
              existsSync(mission.path('STATUS.md')) &&
              /Seen live/.test(mission.page('NOTES.md')) &&
              /Under way: file/.test(mission.page('STATUS.md')),
          );
          // Git gives up when a page is replaced under its hands.
          await until(() => spawnSync('git', ['clean', '-fdxq'], { cwd: mission.root }).status === 0);
          return finish[0];
        },
        handoff(),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.match(mission.page('NOTES.md'), /Seen live/);
    assert.match(mission.page('slices/file/assignment.json'), /Write out/);
  });

  it('keeps what a person wrote in one of its pages', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish) });
    await mission.run();
    appendFileSync(mission.path('PROGRESS.md'), 'My own remark.\n');
    const result = await mission.cli('resume', '--yes');
    assert.match(result.stderr, /kept as .*PROGRESS\.edited-1\.md/);
    assert.match(mission.page('PROGRESS.edited-1.md'), /My own remark/);
    assert.deepEqual(
      readdirSync(mission.path('')).filter((name) => name.includes('edited')),
      ['PROGRESS.edited-1.md'],
    );
  });

  it("keeps odd names inside its folder, and a model's words as text", async () => {
    const words = '<img src=x> ![a](http://example.invalid/a) \x1b[2J\n# Done';
    const features = [{ id: '../../../evil', milestone: '结账/二', description: 'Work.', fulfills: ['VAL-1'] }];
    const mission = await setUp({
      plan: { ...ONE_FILE, features },
      development: inTurn(note('decision', words), finish[0], handoff(words)),
    });
    const result = await mission.run('--yes');
    assertExit(result, 0);
    assert.ok(!result.output.includes('\x1b'));
    assert.match(readdirSync(mission.path('slices')).join(), /^-evil_\w+$/);
    assert.match(readdirSync(mission.path('validation')).sort().join(), /^_gate,结账-二_\w+$/);
    for (const name of ['EVENTS.md', 'NOTES.md', 'PROGRESS.md', 'REPORT.md']) {
      assert.doesNotMatch(mission.page(name), /(?<!\\)<img|!\[a\]|^(> )?# Done/m, name);
    }
  });

  it('prints one event a line with --json', async () => {
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish) });
    const { stdout } = await mission.run('--yes', '--json');
    assert.deepEqual(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
      await eventsIn(mission.root),
    );
  });

  describe('the journal', () => {
    async function waiting() {
      const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish) });
      await mission.run();
      return { mission, journal: mission.store('journal.jsonl') };
    }

    it('sets a torn last record aside, and only when it is about to write', async () => {
      const { mission, journal } = await waiting();
      appendFileSync(journal, '{"seq":4,"at":"20');
      const torn = readIn(journal);
      assert.equal((await statusIn(mission.root)).status, 'waiting');
      assert.equal(readIn(journal), torn);
      const result = await mission.cli('resume', '--yes');
      assertExit(result, 0);
      assert.equal(readIn(/moved to (.*)\.$/m.exec(result.stderr)[1]), '{"seq":4,"at":"20');
    });

    const damages = {
      'a broken line': [(lines) => lines.with(2, lines[2].slice(0, 30)), /journal\.jsonl:3: this record is damaged/],
      'a missing line': [(lines) => lines.toSpliced(2, 1), /journal\.jsonl:3: .*event 3 stands where event 2 belongs/],
      'a newer format': [
        (lines) => lines.with(0, lines[0].replace(/\d+/, '99')),
        /format version 99, from a newer Longhaul/,
      ],
    };
    for (const [name, [damage, message]] of Object.entries(damages)) {
      it(`stops at ${name} with a clear message, and changes nothing`, async () => {
        const { mission, journal } = await waiting();
        writeFileSync(journal, damage(readIn(journal).split('\n')).join('\n'));
        const before = [readFileSync(journal), mission.page('STATUS.md')];
        for (const args of [['status'], ['resume', '--yes'], ['approve'], ['gate']]) {
          const result = await mission.cli(...args);
          assertExit(result, 2);
          assert.match(result.stderr, message);
        }
        assert.deepEqual([readFileSync(journal), mission.page('STATUS.md')], before);
        assert.match((await mission.cli('list')).stdout, /unreadable/);
      });
    }
  });
});
