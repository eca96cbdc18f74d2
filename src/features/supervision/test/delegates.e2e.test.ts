import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  write,
} from '../../../../test/support/missions';

const delegates = (...tasks) => ({ calls: tasks.map((task) => ({ name: 'delegate', args: { task } })) });
const report = (subject, finding, ...doubts) => call('report', { rows: [{ subject, finding }], doubts });
const taskOf = (request) => /## Your task\n(.*)/.exec(request.messages[0].text)[1];
const resultsIn = (request) => request.messages.filter(({ role }) => role === 'tool').map(({ text }) => text);

describe('delegates, with a scripted model', () => {
  it('work four at a time, can only look, and hand back a table and doubts that hold up the handoff', async () => {
    const held = [];
    const scripts = {
      look: inTurn(
        call('read', { path: 'a.js' }),
        write('stray.txt', 'x'),
        delegates('deeper'),
        report('a.js:1', 'Prices are cents.', 'Is b.js still loaded?', 'Does CI run it?'),
      ),
      plain: () => ({ text: 'Some chatter.\n\n| File | Use |\n| --- | --- |\n| b.js | Unused. |' }),
      down: () => ({ status: 503, body: { error: { message: 'Overloaded.' } } }),
      lost: () => handoff(),
      fifth: () => report('c.js', 'Absent.'),
    };
    const mission = await setUp({
      files: { 'a.js': 'const RAW_CONTENT = 1;\n' },
      plan: ONE_FILE,
      async delegate(request) {
        // None is answered until four have asked.
        if (held.length < 4) await new Promise((go) => held.push(go) === 4 && held.forEach((each) => each()));
        return scripts[taskOf(request)](request);
      },
      development: inTurn(
        delegates('look', 'plain', 'plain', 'down', 'lost', 'fifth'),
        write('out.txt', 'ok\n'),
        handoff(),
        call('note', { kind: 'fact', text: 'D1.1: nothing loads b.js.' }),
        handoff(),
      ),
    });
    assertExit(await mission.run('--yes'), 0);

    assert.deepEqual(mission.requestsOf('delegate')[0].tools, ['read', 'search', 'recall', 'report']);
    assert.ok(!existsSync(join(mission.root, 'stray.txt')));
    const last = mission.requestsOf('development').at(-1);
    const [look, plain, again, down, lost, fifth, , first, , second, ...more] = resultsIn(last);
    assert.match(look, /\| a\.js:1 \| Prices are cents\. \|[^]*- D1\.1: Is b\.js[^]*- D1\.2: Does CI[^]*Settle each/);
    assert.match(plain, /\| b\.js \| Unused\. \|$/);
    assert.equal(again, plain);
    assert.match(down, /^Error: Delegate D3 gave no result: .*Overloaded/);
    assert.match(lost, /^Error: Delegate D4 gave no result: it made a malformed tool call/);
    assert.match(fifth, /Absent/);
    assert.doesNotMatch(allText(last), /RAW_CONTENT|chatter/);
    assert.match(first, /^Not yet[^]*D1\.1[^]*D1\.2/);
    assert.match(second, /^Not yet.*\n- D1\.2: Does CI run it\?\nSettle/);
    assert.deepEqual(more, []);

    const types = (await eventsIn(mission.root)).map(({ type }) => type).filter((type) => type.includes('delegate'));
    assert.equal(types.filter((type) => type === 'task_delegated').length, 5);
    assert.equal(
      types.findIndex((type) => type !== 'task_delegated'),
      4,
    );
    const notes = mission.page('NOTES.md');
    assert.match(notes, /Delegate D1, on "look":\s+• a\.js:1: Prices are cents\./);
    assert.match(notes, /Went on with doubt D1\.2 still open: Does CI run it\?/);
    assert.doesNotMatch(notes, /Settle doubt|D1\.1 still open/);
    assert.match(mission.page('EVENTS.md'), /Delegate D1 came back with 1 row and 2 doubts/);
  });

  it("fit a small window, outlast the runner without working twice, and hold up Master's proposal", async () => {
    const check = 'grep -qx ok out.txt';
    const mission = await setUp({
      files: { 'big.txt': 'A line of the big file, which goes on and on.\n'.repeat(2000) },
      windowTokens: 8000,
      delegate: (request) =>
        /look no further/.test(lastText(request))
          ? report('big.txt', 'Its start is all alike.', 'Is its end the same?')
          : call('read', { path: 'big.txt', offset: request.messages.length * 50 }),
      master: inTurn(
        delegates('survey'),
        delegates('survey'),
        call('survey', { summary: 'One file.' }),
        call('contract', { assertions: [{ id: 'VAL-1', title: 'It says ok', check }] }),
        call('features', { features: ONE_FILE.features }),
        call('propose', { summary: 'Write it.' }),
        call('note', { kind: 'decision', text: 'The end of big.txt does not matter (D1.1).' }),
        call('propose', { summary: 'Write it.' }),
      ),
    });
    assertExit(await mission.run('--context-window', '8000', '--max-steps', '3'), 1);
    assert.equal(mission.requestsOf('delegate').length, 2);

    const { master } = mission.scripts;
    mission.scripts.master = inTurn(master, { status: 401, body: { error: { message: 'Bad key.' } } });
    await mission.cli('resume', '--max-steps', '100');
    assert.match(mission.page('NOTES.md'), /Its start is all alike[^]*Settle doubt D1\.1/);
    const asked = mission.requestsOf('delegate').map(({ messages }) => messages.length);
    assert.deepEqual(asked, [...new Set(asked)]);

    mission.scripts.master = inTurn(delegates('survey'), master);
    assertExit(await mission.cli('resume'), 3);
    assert.equal(mission.requestsOf('delegate').length, asked.length);
    const results = resultsIn(mission.requestsOf('master').at(-1));
    assert.match(results[2], /Its start is all alike/);
    assert.match(results.at(-2), /^Error: Not yet[^]*D1\.1: Is its end the same\?/);
    assert.doesNotMatch(mission.page('NOTES.md'), /Settle doubt|still open/);
    assert.deepEqual(await eventsIn(mission.root, 'conversation_closed'), []);
  });
});
