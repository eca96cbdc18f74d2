import assert from 'node:assert/strict';
import { RAISES, RAISES_BOOKS, ratesMission, RESTORES_POST, WRITES_NOTE } from '../../../../test/support/changed-tests';
import { eventsIn, statusIn } from '../../../../test/support/cli';
import { allText, assertExit, handoff, setUp, shell } from '../../../../test/support/missions';
import { until } from '../../../../test/support/scratch';
import { onTerminal } from '../../../../test/support/terminal';

const openItems = async (root) => (await statusIn(root)).question.failures.map(({ item, subject }) => [item, subject]);

describe('a failure that only the owner can accept', () => {
  it('is told once, holds up no milestone, is answered item by item, and is not asked again', async () => {
    const fix = [...RESTORES_POST, ...RAISES_BOOKS, handoff('Books must rise too')];
    const mission = await setUp(ratesMission(...RAISES, ...WRITES_NOTE, ...fix));
    const { root, cli } = mission;
    assertExit(await mission.run('--yes', '--max-fix-rounds', '0'), 3);
    assert.equal((await eventsIn(root, 'handoff_refused')).length, 1);
    assert.deepEqual(await eventsIn(root, 'fix_planned'), []);
    assert.equal(mission.requestsOf('acceptance').length, 2);
    assert.match(allText(mission.requestsOf('acceptance')[0]), /The owner decides on these.*\n.*tests\/post\.test\.js/);
    assert.match(
      (await cli('status')).stdout,
      /^1\. tests\/post\.test\.js: .*price of post[^]*old expectations cannot hold[^]*^ +-.*rates\.post, 3[^]*^2\. tests\/tax/m,
    );

    const unknown = await cli('approve', '--item', '7');
    assertExit(unknown, 2);
    assert.match(unknown.output, /Item 7 is not open\. The open items are: 1, 2\./);
    assert.match((await cli('approve', '--item', '2')).stdout, /Accepted: 2 .*Still open: 1 /);
    assert.deepEqual(await openItems(root), [[1, 'tests/post.test.js']]);
    assertExit(await cli('reject', 'Post stays at 3.'), 0);

    assertExit(await cli('resume'), 3);
    const brief = allText(mission.requestsOf('development').find((each) => /Assignment: fix-1/.test(allText(each))));
    assert.match(brief, /does not accept this, so fix it\. They said: Post stays at 3\./);
    assert.doesNotMatch(brief, /the owner then decides/);
    const [asked, ...others] = (await statusIn(root)).question.failures;
    assert.deepEqual([asked.item, asked.reason, others], [3, 'Books must rise too', []]);
    assert.match(asked.text, /tax on books/);
    assert.doesNotMatch(asked.text, /tax on food/);

    const requests = mission.model.requests.length;
    assertExit(await cli('approve'), 0);
    assertExit(await cli('resume'), 0);
    assert.equal(mission.model.requests.length, requests);
  });

  it('can be answered while the mission goes on, and the rest is asked with the out-of-scope changes', async () => {
    let early;
    const answersMeanwhile = async () => {
      await until(async () => (early = await statusIn(mission.root)).question);
      assertExit(await mission.cli('approve', '--item', '2'), 0);
      return shell('echo stray > stray.txt');
    };
    const mission = await setUp(ratesMission(...RAISES, answersMeanwhile, ...WRITES_NOTE, ...RESTORES_POST, handoff()));
    const flags = ['--yes', '--fence', 'flag', ...['src', 'tests', 'note.txt'].flatMap((path) => ['--allow', path])];
    const terminal = onTerminal(mission, ['run', 'Do the work.', ...mission.planFlags, ...flags]);
    await terminal.shows('[s]ome');
    assert.deepEqual([early.status, early.question.failures.length], ['running', 2]);
    assert.deepEqual(await openItems(mission.root), [
      [1, 'tests/post.test.js'],
      [3, 'stray.txt'],
    ]);
    await terminal.shows('+stray');
    for (const [typed, next] of [
      ['s', 'Accept 1, tests/post.test.js?'],
      ['n', 'Accept 3, stray.txt?'],
      ['y', 'Why not the others?'],
    ]) {
      terminal.type(`${typed}\n`);
      await terminal.shows(next);
    }
    terminal.type('Post stays.\n');
    assertExit(await terminal.ended, 0);
    assert.deepEqual(await eventsIn(mission.root, 'strays_found'), []);
    assert.match(
      allText(mission.requestsOf('development').at(-1)),
      /Not accepted, and to be fixed: tests\/post\.test\.js: .* The reason: Post stays\./,
    );
  });
});
