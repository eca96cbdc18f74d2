import assert from 'node:assert/strict';
import { answersIn, threeLines } from '../../../../examples/scripted-model/upkeep';
import { eventsIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { asEditor } from '../../../../test/support/owner';
import { writeFiles } from '../../../../test/support/scratch';

const NAMES = ['alpha', 'beta', 'gamma', 'delta'];
const TITLES = [
  'Totals are in cents',
  'Refunds keep the shipping fee',
  'Receipts name the shop',
  'Orders are listed newest first',
];
const planOf = (count) => ({
  contract: NAMES.slice(0, count)
    .map((name, n) => `### VAL-${n + 1}: ${TITLES[n]}\nCheck: \`test -f ${name}.txt\`\n`)
    .join('\n'),
  features: NAMES.slice(0, count).map((id, n) => ({
    id,
    milestone: 'm',
    description: `Write ${id}.txt.`,
    fulfills: [`VAL-${n + 1}`],
  })),
});
const assigned = (request) => [...allText(request).matchAll(/^# Assignment: (\S+)/gm)].at(-1)[1];
const finish = (request) => ({ calls: [...write(`${assigned(request)}.txt`, '').calls, ...handoff().calls] });
const FACT = 'The payment gateway times out after 45 seconds.';
const noteFact = () => inTurn(call('note', { kind: 'fact', text: FACT }), { text: 'Everything so far is finished.' });
const answering = (wrong) => (request) => threeLines({ ...answersIn(request), ...wrong });
const gradesIn = async (root) =>
  (await eventsIn(root, 'questions_answered')).map(({ answers }) =>
    Object.values(answers)
      .map(({ grade }) => grade)
      .join(' '),
  );
const EACH_TIME = ['--yes', '--compact-tokens', '0'];

describe('compaction (scripted model)', () => {
  it('catches a wrong answer to each question, each time, and goes on once it is put right', async () => {
    const mission = await setUp({
      plan: planOf(4),
      development: finish,
      consolidate: noteFact(),
      questions: inTurn(
        ...[
          { criteria: 'VAL-1 totals in cents' },
          { next: 'delta' },
          { fact: 'The payment gateway times out after 30 seconds.' },
        ].flatMap((wrong) => [answering(wrong), answering({})]),
      ),
    });
    assertExit(await mission.run(...EACH_TIME), 0);
    const right = 'right right right';
    assert.deepEqual(await gradesIn(mission.root), [
      'wrong right right',
      right,
      'right wrong right',
      right,
      'right right wrong',
      right,
    ]);

    const [first, again] = mission.requestsOf('questions');
    assert.doesNotMatch(/^FACT:.*/m.exec(lastText(first))[0], /45/);
    assert.match(lastText(first), /S1 alpha, handed off\. Changed: alpha\.txt/);
    assert.doesNotMatch(allText(first), /CONSOLIDATE|# Assignment/);
    assert.match(lastText(again), /Here are the notes[^]*45 seconds/);
    const prefixes = mission.model.requests
      .filter(({ tools }) => tools.includes('handoff'))
      .map(({ body }) => JSON.stringify([body.messages[0], body.tools]));
    assert.equal(new Set(prefixes).size, 1);
    const briefs = mission.requestsOf('development').map(lastText);
    assert.equal(new Set(briefs.map((brief) => brief.split('\n').at(-1))).size, 4);
    assert.match(
      briefs[1],
      /names: beta\.txt\n- Later features name.*gamma\.txt, delta\.txt[^]*The goal: Do the work.*\n- Under way: beta\n- Later.*gamma, delta\n\n.*$/,
    );
    assert.match(
      (await mission.cli('context')).stdout,
      /\d → [\d,]+ tokens[^]*\*\*wrong\*\*: What is noted[^]*30 seconds[^]*Expected: .*45 seconds/,
    );
  });

  it("takes notes and summary in one reply, and rebuilds a context that says each thing once, the owner's edits too", async () => {
    const note = (kind, text, more) => call('note', { kind, text, ...more }).calls;
    const pitfall = 'Prices are in cents, never in dollars.';
    const said = `${'Alpha is written in the usual way. '.repeat(9)}That is all.`;
    const mission = await setUp({
      plan: planOf(2),
      files: { 'shared.txt': 'old\n' },
      development: inTurn(
        { calls: [...write('alpha.txt', 'mine\n').calls, ...note('pitfall', pitfall), ...handoff(said).calls] },
        shell('test -f beta.txt'),
        write('beta.txt', ''),
        () => {
          writeFiles(mission.root, { 'alpha.txt': 'mine\nby hand\n', 'shared.txt': 'by hand\n' });
          return write('shared.txt', 'refused\n');
        },
        async () => (assertExit(await mission.cli('compact', '--now'), 0), call('read', { path: 'beta.txt' })),
        handoff(),
      ),
      consolidate: inTurn(
        { text: 'Let me note these first.', calls: note('fact', FACT) },
        { text: 'This call fails.', calls: note('todo', 'No such thing.', { done: true }) },
        { text: 'Beta is written.', calls: [...note('todo', 'Paint the shed.'), ...note('pitfall', pitfall)] },
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(mission.requestsOf('consolidate').length, 3);
    const rebuilt = allText(mission.requestsOf('development').at(-1));
    assert.equal(rebuilt.match(/Paint the shed/g).length, 1);
    assert.match(rebuilt, /Said: Alpha.*usual way\.\n[^]*It is not checked\nBeta is written\.\n/);
    assert.match(rebuilt, /An earlier failure, which later work may have solved:\n\$ test -f beta/);
    assert.match(rebuilt, /keep them\n- alpha\.txt: by hand\n\nRead these before you write them: shared\.txt/);
    assert.deepEqual(
      (await eventsIn(mission.root, 'pitfall_filed')).map(({ count }) => count),
      [1, 1],
    );
  });

  it("asks about the owner's correction once there is one, and takes it in other words", async () => {
    const mission = await setUp({
      plan: planOf(2),
      development: inTurn(finish, handoff(), finish),
      consolidate: noteFact(),
      questions: inTurn(
        answering({ fact: 'The moon is made of cheese.' }),
        answering({ fact: 'exported signatures keep their meaning' }),
        answering({}),
      ),
    });
    const correction = 'No exported signature changes meaning';
    assertExit(await mission.run('--compact-tokens', '0'), 3);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 3);
    assertExit(await mission.cli('reject', correction), 0);
    assertExit(await mission.cli('resume', '--yes'), 0);
    assert.deepEqual((await gradesIn(mission.root)).slice(0, 2), ['right right wrong', 'right right uncertain']);
    const [first] = mission.requestsOf('questions');
    assert.match(lastText(first), /^FACT: the owner's correction about "No exported", in full/m);
    assert.equal(answersIn(first).fact, correction);
  });

  it('repairs the notes after a second miss, blocks after a third, and asks again on resume', async () => {
    const mission = await setUp({
      plan: planOf(2),
      development: finish,
      consolidate: () => ({ text: 'The next thing to do is alpha.' }),
      questions: answering({ next: 'alpha' }),
    });
    const result = await mission.run(...EACH_TIME);
    assertExit(result, 1);
    assert.match(result.stderr, /Blocked: Development's model cannot say where the mission stands/);
    const asked = mission.requestsOf('questions');
    assert.deepEqual(
      asked.map(({ messages }) => messages.length),
      [1, 3, 1],
    );
    assert.match(allText(asked[0]), /next thing to do is alpha/);
    assert.doesNotMatch(allText(asked[2]), /next thing to do is alpha/);
    assert.match(allText(asked[2]), /The feature to work on: beta/);

    // A server whose template allows only tool calls.
    mission.scripts.questions = (request) => call('note', { kind: 'fact', text: answering({})(request).text });
    assertExit(await mission.cli('resume'), 0);
    assert.equal((await gradesIn(mission.root)).at(-1), 'right right right');
  });

  it('keeps its history when the summary is empty, and a constraint that the summary omits (case 8)', async () => {
    const mission = await setUp({
      plan: planOf(3),
      development: inTurn(async (request) => {
        await asEditor(mission.root, { type: 'say', text: 'Never rename an export.' });
        return finish(request);
      }, finish),
      consolidate: inTurn(write('sneaked.txt', ''), { text: '' }, { text: 'Two are done.' }),
    });
    assertExit(await mission.run(...EACH_TIME), 0);
    const [, second, third] = mission.requestsOf('development');
    assert.match(allText(second), /# Assignment: alpha[^]*Not run: only note works now[^]*# Assignment: beta/);
    assert.doesNotMatch(allText(third), /# Assignment: beta/);
    assert.match(allText(third), /Do the work\.[^]*Never rename an export\.[^]*# Assignment: gamma/);
    assert.equal((await eventsIn(mission.root, 'compaction_rejected')).length, 1);
    assert.doesNotMatch(JSON.stringify((await statusIn(mission.root)).slices), /sneaked/);
  });

  it('is put off while a failure is debugged, unless the owner says "now", and the questions can be asked at any time', async () => {
    const after = (args, reply) => async () => (assertExit(await mission.cli(...args), 0), reply);
    const mission = await setUp({
      plan: ONE_FILE,
      // Also when it is finished, and only its proof is left.
      questions: answering({ next: 'file' }),
      development: inTurn(
        after(['compact'], handoff()),
        after(['context', '--ask'], write('out.txt', 'not run')),
        after(['compact', '--now'], write('out.txt', 'not run either')),
        shell('echo the cause is unknown; false'),
        async () => {
          const refused = await mission.cli('restart');
          assertExit(refused, 3);
          assert.match(refused.stdout, /The notes lack:\n- /);
          return after(['restart', '--yes'], write('out.txt', 'nor this'))();
        },
        write('out.txt', 'ok\n'),
        after(['compact'], handoff()),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const story = (await eventsIn(mission.root)).filter(({ type }) =>
      /^(handoff_refused|compaction_started|questions_answered|recovery_started|slice_finished|files_changed)$/.test(
        type,
      ),
    );
    assert.deepEqual(
      story.map(({ type }) => type.split('_')[0]).join(' '),
      'handoff questions compaction questions recovery questions files slice compaction questions',
    );
    assert.match(
      allText(mission.requestsOf('development').at(-1)),
      /Still unsolved:\n\$ echo the cause[^]*the cause is unknown/,
    );
    assertExit(await mission.cli('compact'), 2);
  });

  for (const [name, flags] of [
    ['near the limit of a window of 8,000 tokens', ['--context-window', '8000']],
    ['when the provider says that the window is smaller', []],
  ]) {
    it(`works in mid-slice ${name}, and keeps the unsolved error (case 10)`, async () => {
      const pages = Array.from({ length: 9 }, (_, n) => n);
      const mission = await setUp({
        plan: ONE_FILE,
        windowTokens: 8000,
        files: Object.fromEntries(pages.map((n) => [`${n}.txt`, `A line of page ${n}.\n`.repeat(160)])),
        development: inTurn(
          shell('yes "a line of noise" | head -c 20000000; echo "TypeError: price is undefined"; false'),
          shell('grep nothing 0.txt'),
          ...pages.map((n) => call('read', { path: `${n}.txt` })),
          write('out.txt', 'ok\n'),
          handoff(),
        ),
      });
      assertExit(await mission.run('--yes', ...flags), 0);
      assert.equal(mission.model.refusals.length > 0, flags.length === 0);
      assert.equal((await eventsIn(mission.root, 'compaction_started'))[0].cause, 'full');
      for (const request of mission.requestsOf('questions'))
        assert.match(allText(request), /Still unsolved:[^]*TypeError: price is undefined/);
      if (flags.length === 0) assert.equal((await eventsIn(mission.root, 'context_compacted'))[0].summary, '');
    });
  }

  it('leaves room for work in 8,000 tokens, however much there is to tell, and however many calls are made at once', async () => {
    const ids = Array.from({ length: 27 }, (_, n) => `VAL-${n + 1}`);
    const pages = Array.from({ length: 8 }, (_, n) => `${n}.txt`);
    const note = (kind, text) => ({ name: 'note', args: { kind, text } });
    const mission = await setUp({
      windowTokens: 8000,
      files: {
        'AGENTS.md': '请保持简单。'.repeat(400),
        ...Object.fromEntries(pages.map((path) => [path, 'A line of a page.\n'.repeat(170)])),
      },
      plan: {
        contract: ids
          .map(
            (id) =>
              `### ${id}: Claim ${id.slice(4)}\n${'It holds in every case. '.repeat(20)}\nCheck: \`test -f beta.txt\`\n`,
          )
          .join('\n'),
        features: [
          { id: 'alpha', milestone: 'm', description: 'Write alpha.txt.' },
          { id: 'beta', milestone: 'm', description: 'Write beta.txt.', fulfills: ids },
        ],
      },
      development: inTurn(
        async (request) => {
          for (let n = 0; n < 20; n++)
            await asEditor(mission.root, { type: 'say', text: `Rule ${n}. ${'Mind this. '.repeat(400)}` });
          return finish(request);
        },
        { calls: pages.map((path) => ({ name: 'read', args: { path } })) },
        finish,
      ),
      consolidate: inTurn(
        {
          calls: [
            note('fact', FACT),
            ...ids.map((id, n) => note('decision', `Chose way ${n} for ${id}. ${'It is simpler. '.repeat(9)}`)),
          ],
        },
        { text: 'Noted.' },
      ),
    });
    assertExit(
      await mission.cli(
        'run',
        `Do the work.\n\n${'这是很长的目标。'.repeat(900)}`,
        ...mission.planFlags,
        ...EACH_TIME,
        '--context-window',
        '8000',
      ),
      0,
    );
    assert.deepEqual(mission.model.refusals, []);
    assert.match(
      lastText(mission.requestsOf('questions')[0]),
      /Rule 19\.[^]*45 seconds[^]*VAL-27: Claim 27[^]*FACT: the noted fact/,
    );
    const afterReads = mission.requestsOf('development')[2];
    assert.match(
      allText(afterReads),
      /# Assignment: beta[^]*Under way: beta[^]*A line of a page[^]*Make fewer calls at a time/,
    );
  });

  it('redirects once, and then stops, when contexts fill with no progress (case 9)', async () => {
    let page = 0;
    const mission = await setUp({
      plan: ONE_FILE,
      files: { 'long.txt': Array.from({ length: 9000 }, (_, n) => `Line ${n} of the long file.\n`).join('') },
      development: () => call('read', { path: 'long.txt', offset: 100 * ++page }),
      consolidate: (request) =>
        request.messages.at(-1).role === 'tool'
          ? { text: 'Next I plan.' }
          : call('note', { kind: 'todo', text: `Plan ${page}: read, then write.` }),
    });
    const result = await mission.run('--yes', '--context-window', '8000');
    assertExit(result, 1);
    assert.match(
      result.stderr,
      /Blocked: .*filled the model's context window 3 times with no progress\. Tried: a reminder\./,
    );
  });

  it('restarts when a correction comes back, with the correction as a fact, and notices a rut', async () => {
    const [bad, unused] = ['const total = price * 1.0 + fee;\n', "import { legacyClient } from './v1';\n"];
    const mission = await setUp({
      plan: planOf(4),
      development: (request) => {
        const id = assigned(request);
        const content = {
          alpha: bad,
          'revise-1': 'const total = cents(price);\n',
          beta: unused + bad,
          gamma: unused,
          delta: unused,
        }[id];
        const path = `${id === 'revise-1' ? 'alpha' : id}.txt`;
        return { calls: [...(content ? write(path, content).calls : []), ...handoff().calls] };
      },
    });
    assertExit(await mission.run(), 3);
    await mission.cli('approve');
    assertExit(await mission.cli('resume'), 3);
    await mission.cli('reject', 'Use cents.');
    assertExit(await mission.cli('resume', '--yes'), 0);
    const [relapse, rut] = await eventsIn(mission.root, 'habits_noticed');
    assert.match(relapse.relapse, /price \* 1\.0 \+ fee;` was corrected in S2/);
    assert.deepEqual(
      (await eventsIn(mission.root, 'recovery_started')).map(({ rung, stall }) => [rung, stall.kind]),
      [['restart', 'relapse']],
    );
    assert.match(allText(mission.requestsOf('questions')[0]), /Fact: The line `const total/);
    assert.match(`${rut.findings[0].path} ${rut.findings[0].text}`, /^delta\.txt .*legacyClient.*no need of it/);
  });
});
