import assert from 'node:assert/strict';
import { eventsIn, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  LARGE_TEXT,
  lastEvidence,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  NO_OVERLAP,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { asEditor, heldCommand } from '../../../../test/support/owner';
import { git, until } from '../../../../test/support/scratch';
import { JournalReader } from '../../../platform/store/journal-reader';

const nothing = call('verdict', {});
const found = (...findings) => call('verdict', { findings: findings.map((each) => ({ kind: 'defect', ...each })) });
const shown = (finding) => (request) => found({ ...finding, evidence: [lastEvidence(request)] });
const finish = [write('out.txt', 'ok\n'), handoff()];

function inOneMilestone(...ids) {
  return {
    contract: ids.map((id) => `### VAL-${id}: ${id} is there\nCheck: \`test -f ${id}.txt\`\n`).join('\n'),
    features: ids.map((id) => ({ id, milestone: 'm1', description: `Write ${id}.txt.`, fulfills: [`VAL-${id}`] })),
  };
}

describe('findings (scripted model)', () => {
  it("gives a milestone's review all source, and only the tests and docs that no review has read", async () => {
    const mission = await setUp({
      plan: inOneMilestone('a', 'b'),
      development: inTurn(
        write('a.txt', `first doc\n${LARGE_TEXT}`),
        write('a.js', '// first source\n'),
        handoff(),
        async () => {
          await until(async () => (await eventsIn(mission.root)).some(({ type }) => type === 'slice_inspected'));
          return write('b.txt', 'second doc\n');
        },
        handoff(),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const brief = allText(mission.requestsOf('acceptance')[0]);
    assert.match(brief, /added a\.txt[^]*\+\/\/ first source[^]*\+second doc[^]*leaves out the tests and docs of S1,/);
    assert.doesNotMatch(brief, /first doc/);
  });

  it('reads a slice from its snapshot while Development goes on, and has its finding fixed in a commit of its own', async () => {
    const hold = heldCommand();
    const mission = await setUp({
      plan: inOneMilestone('a', 'b'),
      development: inTurn(
        write('a.txt', `first\n${LARGE_TEXT}`),
        handoff(),
        shell(`sed -i.b 's/^first$/first second/' a.txt; rm a.txt.b; ${hold.command}`),
        write('b.txt', ''),
        handoff('Add b'),
        call('edit', { path: 'a.txt', old: 'first', new: 'right' }),
        handoff('Correct a word'),
      ),
      inspection: inTurn(
        async () => (await hold.begun(), call('read', { path: 'a.txt' })),
        found({ path: './a.txt', line: 1, text: 'Wrong word.' }),
      ),
    });
    const run = mission.run('--yes');
    await until(
      async () => mission.requestsOf('inspection').length === 2 && (await statusIn(mission.root)).findings.length > 0,
    );
    hold.release();
    assertExit(await run, 0);
    const [opening, reading] = mission.requestsOf('inspection');
    assert.deepEqual(opening.tools, ['read', 'search', 'recall', 'verdict']);
    assert.match(lastText(reading), /first\n/);
    const requests = mission.requestsOf('development');
    assert.doesNotMatch(allText(requests[4]), /Wrong word/);
    assert.match(allText(requests[5]), /# Assignment: b[^]*# Assignment: fixup-1[^]*a.txt:1: Wrong word/);
    git(mission.root, 'config', 'user.name', 'Owner');
    git(mission.root, 'config', 'user.email', 'owner@example.invalid');
    assertExit(await mission.cli('commit', 'work'), 0);
    assert.match(
      git(mission.root, 'log', '-2', '--patch', '--unified=0', '--format=%s', 'work'),
      /^Correct a word\n[^]*\n-first second\n\+right second\nAdd b\n[^]*\+first second\n/,
    );
    assert.equal(allText(mission.requestsOf('development').at(-1)).match(/Wrong word/g).length, 1);
    assert.deepEqual((await statusIn(mission.root)).findings, []);
    assert.match(allText(mission.requestsOf('acceptance')[0]), /said to be fixed\n- F1, defect at a.txt:1: Wrong word/);
  });

  it("reads the first two slices, then small ones together, and leaves the rest to the milestone's review", async () => {
    const ids = [...'abcdefgh'];
    const half = LARGE_TEXT.slice(LARGE_TEXT.length / 2);
    const work = (id) => [write(`${id}.txt`, `text of ${id}\n${'defg'.includes(id) ? half : ''}`), handoff()];
    const mission = await setUp({
      plan: inOneMilestone(...ids),
      development: inTurn(...ids.flatMap(work)),
      inspection: (request) =>
        allText(request).includes('text of c') ? found({ path: 'c.txt', text: 'Dull.', backlog: true }) : nothing,
    });
    assertExit(await mission.run('--yes'), 0);
    const readBy = (part) =>
      mission.requestsOf(part).map((each) =>
        allText(each)
          .match(/(?<=\+text of )./g)
          .join(''),
      );
    assert.deepEqual([readBy('inspection').sort(), readBy('acceptance')], [['a', 'b', 'cde'], ['fgh']]);
    const briefs = mission.requestsOf('inspection').map(allText);
    assert.match(briefs.join(), /# Review of slices S3, S4, S5\n[^]*Write c\.txt[^]*Write e\.txt[^]*VAL-c[^]*VAL-e/);
    assert.doesNotMatch(
      briefs.find((brief) => brief.includes('text of a')),
      /approved example/,
    );
    assert.match(mission.page('EVENTS.md'), /Read S3, S4, S5/);
    const { mission: state } = new JournalReader(mission.store('journal.jsonl'));
    assert.deepEqual(
      state.review.findings.map(({ source }) => source),
      ['S3'],
    );
  });

  it('reads the first slice at once, and a later small one only if its handoff was refused', async () => {
    const reviewsOf = async (...refused) => {
      const work = (id) => [write(`${id}.txt`, id), handoff()];
      const development = inTurn(...work('a'), ...refused, ...work('b'), ...work('c'));
      const mission = await setUp({ plan: inOneMilestone('a', 'b', 'c'), development });
      assertExit(await mission.run('--yes'), 0);
      return mission.requestsOf('inspection').length;
    };
    assert.deepEqual([await reviewsOf(), await reviewsOf(write('d.txt', 'd'), handoff())], [1, 2]);
  });

  it("gives the room in a milestone's review to the source that nobody has read", async () => {
    const mission = await setUp({
      plan: inOneMilestone('a', 'b'),
      development: inTurn(
        write('a.txt', ''),
        shell('seq 1 40000 | sed "s|^|// old |" > a.js'),
        handoff(),
        write('b.txt', ''),
        shell(`sed -i.bak 's|old 20000$|new line|' a.js; rm a.js.bak`),
        handoff(),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.match(
      allText(mission.requestsOf('acceptance')[0]),
      /since the last review[^]*\+\/\/ new line[^]*For context/,
    );
  });

  it('reads several slices at once when it falls behind, and is not held up by one review that gets nowhere', async () => {
    const development = inTurn(...['a', 'b', 'c', 'd'].flatMap((id) => [write(`${id}.txt`, LARGE_TEXT), handoff()]));
    const mission = await setUp({ plan: inOneMilestone('a', 'b', 'c', 'd'), development });
    mission.scripts.inspection = async (request) => {
      await until(() => mission.requestsOf('inspection').length >= 3);
      return allText(request).includes('slice S2') ? { text: 'Hm.' } : nothing;
    };
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual((await eventsIn(mission.root, 'slice_inspected')).map(({ slice }) => slice).sort(), ['S1', 'S3']);
  });

  it('sends a doubt to Development once, and then heads the report with it and the answer', async () => {
    let round = 0;
    const mission = await setUp({
      files: { 'old.txt': '' },
      plan: ONE_FILE,
      development: inTurn(...finish, handoff('It is meant so.')),
      acceptance: () =>
        found(
          { path: 'out.txt', text: `Point ${++round}.` },
          { path: 'old.txt', text: 'Old fault.' },
          { text: 'Add a theme.', backlog: true },
        ),
    });
    assertExit(await mission.run('--yes', '--max-fix-rounds', '1'), 0);
    assert.equal((await eventsIn(mission.root, 'fix_planned')).length, 1);
    assert.doesNotMatch(allText(mission.requestsOf('development').at(-1)), /Old fault|Add a theme/);
    assert.match(
      mission.page('REPORT.md'),
      /^[^#]*# [^#]*## Open doubts[^#]*Point 1\. Development answered: It is meant so\.[^#]*Point 2[^]*## What is left[^#]*Old fault[^#]*Add a theme/,
    );
  });

  it('does not take a verdict with unknown arguments for one that found nothing', async () => {
    const acceptance = inTurn(call('verdict', { issues: ['It is broken.'] }), nothing);
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish), acceptance });
    assertExit(await mission.run('--yes'), 0);
    assert.match(lastText(mission.requestsOf('acceptance')[1]), /no argument "issues"/);
  });

  it('lets the milestone reviewer clear a doubt', async () => {
    const acceptance = inTurn(found({ text: 'Odd.' }), call('verdict', { cleared: ['F1'] }));
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish), acceptance });
    assertExit(await mission.run('--yes'), 0);
    assert.match(lastText(mission.requestsOf('acceptance')[1]), /Open doubts.*\n- F1, defect: Odd/);
    assert.doesNotMatch(mission.page('REPORT.md'), /Open doubts/);
  });

  it("tells Development of the editor's new errors in files that it changed, and of no others", async () => {
    const hold = heldCommand();
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(finish[0], shell(hold.command), shell('true'), handoff()),
    });
    const report = (path, ...messages) =>
      asEditor(mission.root, {
        type: 'report_errors',
        path,
        errors: messages.map((message) => ({ line: 1, message })),
      });
    const run = mission.run('--yes');
    await hold.begun();
    await report('out.txt', 'Mended soon', 'Cannot find x');
    await report('out.txt', 'Cannot find x');
    await report('other.txt', 'Not ours');
    hold.release();
    assertExit(await run, 0);
    const told = lastText(mission.requestsOf('development')[2]);
    assert.match(told, /out.txt:1: The editor reports: Cannot find x/);
    assert.doesNotMatch(told, /Mended soon|Not ours/);
    assert.match(mission.page('REPORT.md'), /Open doubts[^#]*Cannot find x/);
  });

  describe('a reviewer who reverses a demand', () => {
    const quarrel = async (second) => {
      const mission = await setUp({
        plan: ONE_FILE,
        development: inTurn(
          ...finish,
          write('out.txt', 'ok\nmore\n'),
          handoff(),
          ...finish,
          write('out.txt', 'ok\nmore\n'),
          handoff(),
        ),
        acceptance: inTurn(
          shell('cat out.txt'),
          shown({ path: 'out.txt', text: 'Say more.' }),
          shell('cat out.txt'),
          shown({ path: 'out.txt', text: 'Say less.', ...second }),
          nothing,
        ),
      });
      assertExit(await mission.run('--yes'), 3);
      assert.match((await statusIn(mission.root)).reason, /two opposite changes. First: Say more. Then: Say less./);
      return mission;
    };

    it('is put to the owner before any fix, when it says so', async () => {
      const mission = await quarrel({ reverses: 'F1' });
      assertExit(await mission.cli('reject', 'More is right.'), 0);
      assertExit(await mission.cli('resume'), 0);
      assert.equal(readIn(mission.root, 'out.txt'), 'ok\nmore\n');
      assert.equal(mission.requestsOf('acceptance').length, 4);
      assert.match(mission.page('NOTES.md'), /dismissed: Say less. Instead: More is right/);
    });

    const withMoreWork = async (second, ...afterwards) => {
      const mission = await setUp({
        plan: TWO_FILES,
        files: NO_OVERLAP,
        development: inTurn(...[write('a.txt', 'a\n'), handoff(), write('a.txt', 'more\n'), handoff()], ...afterwards),
        acceptance: inTurn(
          shell('cat a.txt'),
          shown({ path: 'a.txt', text: 'Say more.' }),
          shell('cat a.txt'),
          shown({ path: 'a.txt', text: 'Say less.', ...second }),
          nothing,
        ),
      });
      assertExit(await mission.run('--yes'), 3);
      assert.equal((await statusIn(mission.root)).question.kind, 'reversal');
      assert.equal(readIn(mission.root, 'b.txt'), 'b\n');
      return mission;
    };

    it('holds up only the gate, and the demand is met once the owner keeps it', async () => {
      const [b, less] = [write('b.txt', 'b\n'), write('a.txt', 'less\n')];
      const mission = await withMoreWork({ reverses: 'F1' }, b, handoff(), less, handoff());
      assert.doesNotMatch(mission.requestsOf('development').map(allText).join(), /Say less/);
      assert.doesNotMatch(allText(mission.requestsOf('acceptance').at(-1)), /Say less/);
      assert.notEqual((await mission.cli('gate')).code, 0);
      assertExit(await mission.cli('approve'), 0);
      assertExit(await mission.cli('resume'), 0);
      assert.equal(readIn(mission.root, 'a.txt'), 'less\n');
    });

    it('has the fix revised that met a dismissed demand, and not the latest slice', async () => {
      const [less, b, more] = [write('a.txt', 'a\n'), write('b.txt', 'b\n'), write('a.txt', 'more\n')];
      const mission = await withMoreWork({}, less, handoff(), b, handoff(), more, handoff());
      assertExit(await mission.cli('reject', 'More is right.'), 0);
      assertExit(await mission.cli('resume'), 0);
      assert.equal((await eventsIn(mission.root, 'slice_reviewed')).at(-1).review.slice, 'S3');
      assert.equal(readIn(mission.root, 'a.txt'), 'more\n');
    });

    it('is noticed when one fix takes back another', async () => {
      const mission = await quarrel({});
      assertExit(await mission.cli('reject', 'More is right.'), 0);
      assertExit(await mission.cli('resume'), 0);
      assert.equal(readIn(mission.root, 'out.txt'), 'ok\nmore\n');
    });
  });
});
