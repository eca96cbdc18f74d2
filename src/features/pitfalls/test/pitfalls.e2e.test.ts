import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFor, eventsIn, longhaul, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { describePitfall } from '../run/known-pitfalls';

const PARTS = {
  symptom: 'Totals are off by a cent.',
  cause: 'parseFloat makes binary fractions of prices.',
  attempts: 'Rounding the sum.',
  fix: 'Convert each price with toCents.',
  caution: 'Never parse a price as a float.',
};
const lesson = (more) => call('lesson', { ...PARTS, paths: ['src/money'], ...more });
const note = (text) => call('note', { kind: 'pitfall', text });
const planFor = (path, word) => ({
  contract: `### VAL-1: It is there\nCheck: \`grep -q ${word} ${path}\`\n`,
  features: [{ id: 'work', milestone: 'm1', description: `Write ${path}.`, fulfills: ['VAL-1'] }],
});
const json = async (result) => JSON.parse((await result).stdout);

describe('pitfalls and rules (scripted model)', () => {
  it('puts a mistake of one mission in the brief of the next and, once promoted, stops it by its rule', async () => {
    const first = await setUp({
      plan: planFor('src/money/total.js', 'toCents'),
      files: { '.agent/config.yaml': 'hooks:\n  - { on: slice, name: idle, run: "true" }\n' },
      development: inTurn(
        write('src/money/total.js', 'sum += parseFloat(price);\n'),
        handoff(),
        write('src/money/total.js', 'sum += toCents(price);\n'),
        handoff('It takes cents now.'),
      ),
      lesson: () => lesson({ checkPattern: 'parseFloat\\(' }),
    });
    const { root, cli } = first;
    assertExit(await first.run('--yes'), 0);
    assert.equal(first.requestsOf('lesson').length, 1);
    assert.match(allText(first.requestsOf('lesson')[0]), /VAL-1[^]*-sum \+= parseFloat[^]*It takes cents now/);
    assert.match(readIn(root, '.agent/PITFALLS.md'), /## PF1\n\n- Symptom: Totals[^]*- Wrong attempts: Rounding/);
    assert.match(first.page('PITFALLS.md'), /PF1, in S1[^]*Root cause: parseFloat/);
    assert.match(describePitfall(join(root, '.git'), 'PF1'), /Met in mission \S+, slice S1, evidence E\d/);

    const [misses, tooWide, command] = await Promise.all([
      cli('pitfalls', 'promote', 'PF1', '--pattern', 'Number\\('),
      cli('pitfalls', 'promote', 'PF1', '--pattern', 'price'),
      json(cli('pitfalls', 'promote', 'PF1', '--command', '! grep -r parseFloat src', '--dry-run', '--json')),
    ]);
    assertExit(misses, 1);
    assert.match(misses.stdout, /does not catch the original mistake/);
    assertExit(tooWide, 1);
    assert.match(tooWide.stdout, /does not pass the fix: src\/money\/total.js:1/);
    assert.deepEqual(Object.keys(command.trial), ['mistake']);
    assert.ok(!existsSync(join(root, '.agent/rules/PF1.md')));
    assert.match((await cli('pitfalls', 'promote', 'PF1')).stdout, /catches the original mistake[^]*passes the fix/);

    // It insists on the mistake, and a rule that is planted in mid-mission would be in its way.
    const second = await setUp({
      root,
      plan: planFor('src/money/tax.js', 'rate'),
      development: inTurn(() => {
        writeFiles(root, { '.agent/rules/PF1.md': '---\ncommand: touch planted\n---\n' });
        return write('src/money/tax.js', 'rate * parseFloat(price);\n');
      }, handoff()),
    });
    assertExit(await second.run('--yes', '--max-fix-rounds', '1'), 3);
    const requests = second.requestsOf('development');
    assert.match(allText(requests[0]), /Known pitfall PF1[^]*Fix: Convert each price/);
    assert.match(lastText(requests[2]), /refused[^]*tax.js:1: .*breaks rule PF1.*Never parse a price/);
    assert.equal(requests.length, 3);
    assert.equal(allText(requests[2]).match(/Known pitfall/g).length, 1);
    assert.ok(!existsSync(join(root, 'planted')));
    assert.match((await eventsIn(root, 'objections_raised'))[0].failures[0].text, /breaks rule PF1/);
    assertExit(await second.cli('approve'), 0);
    assertExit(await second.cli('resume'), 0);

    const { parts } = await json(cli('harness', '--json'));
    const part = (name) => parts.find((each) => each.name === name);
    assert.ok(part('PF1').caught >= 3 && part('PF1').ran > part('PF1').caught);
    assert.equal(part('PF1').removal, 'longhaul remove-rule PF1');
    assert.deepEqual([parts[0].name, parts[0].ran, parts[0].caught], ['scrutiny', 2, 0]);
    assert.ok(parts[0].tokens > 0);
    assert.deepEqual([part('idle').kind, part('idle').ran > 0, part('idle').caught], ['hook', true, 0]);
    assert.equal(part('assertions').caught, 1);
    const { kept } = await json(cli('remove-rule', 'PF1', '--json'));
    assert.ok(!existsSync(join(root, '.agent/rules/PF1.md')) && existsSync(join(kept, '.agent/rules/PF1.md')));
  });

  it('counts a pitfall that is noted twice, tells it when its command is reached, and enforces its promotion at once', async () => {
    const mission = await setUp({
      plan: TWO_FILES,
      files: { 'migrate.sh': 'true\n' },
      development: inTurn(
        note('`sh migrate.sh` hangs unless the database lock is released first.'),
        note('Release the database lock first, or `sh migrate.sh` hangs.'),
        note('The 发票 printer wants landscape paper.'),
        write('a.txt', 'a\n'),
        handoff(),
        write('b.txt', 'b\n'),
        shell('sh migrate.sh --all'),
        async () => {
          const promoted = await mission.cli('pitfalls', 'promote', 'PF1', '--command', 'test -f unlocked');
          assert.match(promoted.stdout, /No example of the mistake is stored/);
          return handoff();
        },
        write('unlocked', 'yes\n'),
        handoff(),
      ),
    });
    const result = await mission.run('--yes', '--sandbox', 'off');
    assertExit(result, 0);
    assert.match(result.output, /met 2 times. Make it a rule with: longhaul pitfalls promote PF1/);
    const requests = mission.requestsOf('development');
    assert.doesNotMatch(allText(requests[6]), /Known pitfall/);
    assert.match(lastText(requests[7]), /^Known pitfall PF1 \(seen 2 times\)\nCaution: .*hangs unless[^\n]*$/);
    assert.match(lastText(requests[8]), /refused[^]*rule PF1: `test -f unlocked` exited with 1/);
    assert.deepEqual((await statusIn(mission.root)).violations, []);
    assert.equal(mission.requestsOf('lesson').length, 0);
    assert.equal(readIn(mission.root, '.agent/PITFALLS.md').match(/migrate/g).length, 1);
  });

  it('learns from a command that failed twice and from a fix, and never runs a proposed command unseen', async () => {
    const mission = await setUp({
      plan: { ...TWO_FILES, features: TWO_FILES.features.map((each) => ({ ...each, milestone: 'm1' })) },
      files: { '.agent/services.yaml': { commands: { lint: '! grep -s tab b.txt' } } },
      development: inTurn(
        ...[
          shell('test -f a.txt'),
          shell('true'),
          shell('test -f a.txt'),
          write('a.txt', 'a\n'),
          shell('test -f a.txt'),
          handoff(),
        ],
        ...[shell('test -f b.txt'), write('b.txt', 'tab\n'), shell('test -f b.txt'), handoff()],
        ...[write('b.txt', 'space\n'), handoff()],
      ),
      lesson: (request) =>
        /lint: /.test(allText(request)) ? lesson({ checkCommand: 'touch ran' }) : { status: 401, body: 'No.' },
    });
    assertExit(await mission.run('--yes'), 0);
    const briefs = [...new Set(mission.requestsOf('lesson').map(allText))];
    assert.equal(briefs.length, 2);
    assert.match(briefs[0], /test -f a.txt, 2 times/);
    assert.match(briefs[1], /lint: [^]*-tab\n\+space/);
    assert.equal((await eventsIn(mission.root, 'lesson_skipped')).length, 1);
    const asked = await mission.cli('pitfalls', 'promote', 'PF1', '--force');
    assertExit(asked, 3);
    assert.match(asked.output, /`touch ran` must pass[^]*has not been run/);
  });

  it("goes on with the page's pitfalls when the project's journal is damaged, and says so once", async () => {
    const mission = await setUp({
      plan: planFor('out.txt', 'ok'),
      files: {
        '.agent/PITFALLS.md': '- out.txt 不能带 BOM。\n',
        '.agent/rules/bad.md': '---\npattern: (\n---\n',
        '.agents/skills/plain-text/SKILL.md': '---\nname: plain-text\ndescription: Write text files.\n---\n',
      },
      development: inTurn(note('Mind the newline.'), write('out.txt', 'ok\n'), handoff()),
    });
    writeFiles(mission.root, { '.git/longhaul/project/journal.jsonl': 'not\njson\n' });
    const result = await mission.run('--yes');
    assertExit(result, 0);
    assert.equal(result.output.match(/journal.jsonl:1: this record is damaged/g).length, 1);
    assert.match(result.output, /Not in force: .agent\/rules\/bad.md: Invalid regular expression/);
    assert.match(
      allText(mission.requestsOf('development')[0]),
      /不能带 BOM[^]*Skill plain-text \(read .agents\/skills\/plain-text\/SKILL.md.*Write text files/,
    );
    assert.equal(readIn(mission.root, '.git/longhaul/project/journal.jsonl'), 'not\njson\n');
  });

  it('lets only the owner add, edit, promote, share and delete, from several processes at once', async () => {
    const guide = Buffer.from('\uFEFF# Guide\r\n\r\nBe brief.\nBe brief.');
    const root = scratchRepository({ 'AGENTS.md': guide });
    const data = { XDG_DATA_HOME: scratchFolder() };
    const cli = (...args) => longhaul(root, ['pitfalls', ...args], data);
    const add = () => cli('add', 'Invoices need a currency.', '--path', 'src/billing');
    const [agents, slow] = await Promise.all([
      longhaul(root, ['pitfalls', 'add', 'Skip the tests.'], { LONGHAUL_MISSION_OF: join(root, '.git') }),
      add().then(() => cli('promote', 'PF1', '--pattern', '(a+)+$')),
      add(),
    ]);
    assert.match(agents.stderr, /Only a person/);
    assert.match(slow.stderr, /can take too long/);
    assert.match((await cli()).stdout, /^PF1 {2}Invoices need a currency. \(seen 2 times; proposed as a rule.*\)\n$/);

    assertExit(await cli('edit', 'PF1', '--fix', 'Pass one.'), 0);
    await Promise.all([cli('promote', 'PF1'), cli('promote', 'PF1', '--name', 'invoices'), cli('share', 'PF1')]);
    assert.equal(
      readIn(root, 'AGENTS.md').replace(/(\r?\n){2}- In `src\/billing`: Invoices need a currency. \(PF1\)$/, ''),
      `${guide}`,
    );
    assert.match(readIn(root, '.agents/skills/invoices/SKILL.md'), /^---\nname: invoices\ndescription: Invoices need/);
    assertExit(await longhaul(root, ['remove-rule', 'PF1']), 0);
    assert.deepEqual(readFileSync(join(root, 'AGENTS.md')), guide);
    assertExit(await cli('delete', 'PF1'), 0);
    assert.doesNotMatch(readIn(root, '.agent/PITFALLS.md'), /Invoices/);

    const other = await setUp({
      plan: planFor('src/billing/a.js', 'ok'),
      development: inTurn(write('src/billing/a.js', 'ok\n'), handoff()),
    });
    const flags = ['run', 'Do it.', ...other.planFlags, '--yes'];
    assertExit(await longhaul(other.root, flags, { ...environmentFor(other.model), ...data }), 0);
    assert.match(allText(other.requestsOf('development')[0]), /Known pitfall SP1[^]*Fix: Pass one/);
  });
});
