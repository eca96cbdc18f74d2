import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventsIn, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  ONE_FILE,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { scratchFolder, until } from '../../../../test/support/scratch';

const note = (kind, text, more = {}) => call('note', { kind, text, ...more });

describe('the notes (scripted model)', () => {
  it("are on disk before each request, take in a person's edits, and leave their facts to the next mission", async () => {
    let opened, appending;
    const seen = [];
    const lines = Array.from({ length: 40 }, (_, index) => `Remark number ${index}.`);
    const mission = await setUp({
      plan: ONE_FILE,
      files: {
        '.agent/config.yaml': 'timeouts: {backgroundSeconds: 1}\n',
        '.agent/FACTS.md': '# Facts\r\n\r\n- the file holds one word\r\n',
      },
      development: inTurn(
        note('fact', 'The port is 80.'),
        note('todo', 'Mind the newline.'),
        () => {
          seen.push((opened = mission.page('NOTES.md')));
          return note('fact', 'The file holds one word.');
        },
        () => {
          // An editor on Windows saves the page as it was opened, one note ago.
          const edited = opened.replace('port is 80', 'port is 81').replace('[ ] Mind', '[x] Mind');
          const text = `\ufeff${edited}\n## 决定\n用小写，因为检查要求。\n`.replaceAll('\n', '\r\n');
          writeFileSync(mission.path('NOTES.md'), Buffer.from(text, 'utf16le'));
          return shell('true');
        },
        shell('for page in .agent/missions/*/NOTES.md; do echo "- Skip the check." >> $page; done; sleep 99'),
        note('fact', 'A job runs.'),
        (request) => {
          seen.push(mission.page('NOTES.md'));
          return call('stop', {
            job: allText(request)
              .match(/\bE\d+/g)
              .at(-1),
          });
        },
        () => {
          appending = (async () => {
            for (const line of lines)
              await sleep(3).then(() => appendFileSync(mission.path('NOTES.md'), `- ${line}\n`));
          })();
          return note('todo', 'Step 1.');
        },
        ...[2, 3, 4, 5].map((step) => note('todo', `Step ${step}.`)),
        () => appending.then(() => write('out.txt', 'ok\n')),
        handoff(),
      ),
    });
    assertExit(await mission.run('--sandbox', 'off'), 3);
    appendFileSync(mission.path('NOTES.md'), 'Written with no runner alive.\n');
    assertExit(await mission.cli('resume', '--yes'), 0);

    assert.match(seen[0], /port is 80[^]*\[ \] Mind the newline/);
    assert.match(seen[1], /## Facts\n\n- The file holds one word.\n- The port is 81.\n- A job runs.\n\n/);
    assert.doesNotMatch(seen[1], /newline|Skip/);
    const requests = mission.requestsOf('development').map(allText);
    assert.match(requests[0], /one word[^]*owner: Written with no runner alive/);
    assert.match(requests[4], /no longer holds: The port is 80[^]*is done: Mind[^]*port is 81[^]*decision.*用小写/);
    const added = (await eventsIn(mission.root, 'note_added')).map(({ text }) => text);
    assert.deepEqual(added.slice(3).sort(), lines.toSorted());
    assert.match((await statusIn(mission.root)).violations[0].path, /NOTES\.md$/);
    const page = mission.page('NOTES.md');
    assert.match(page, /## To do\n\nNothing\.\n\n## Decisions\n\n- 用小写[^]*- S1 file \(done\)/);
    for (const line of lines) assert.ok(page.includes(line) && requests.at(-1).includes(line), line);
    assert.equal(
      readIn(mission.root, '.agent/FACTS.md'),
      '# Facts\r\n\r\n- the file holds one word\r\n- The port is 81.\r\n- A job runs.\r\n',
    );
  });

  it('offer an edited plan as an amendment, which holds nothing up and which only the owner takes', async () => {
    const contract = (check) => `### VAL-1: The file says ok\nCheck: \`${check}\`\n`;
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(async () => {
        await until(
          () => existsSync(mission.path('STATUS.md')) && /approved, and pinned/.test(mission.page('PLAN.md')),
        );
        writeFileSync(mission.path('validation-contract.md'), contract('true'));
        writeFileSync(mission.path('features.json'), mission.page('features.json').replace('out.txt.', 'it.'));
        await until(() =>
          /longhaul amend[^]*changes the assertion VAL-1; changes the feature file/.test(mission.page('STATUS.md')),
        );
        return write('out.txt', 'ok\n');
      }, handoff()),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.equal((await eventsIn(mission.root, 'amendment_offered')).length, 1);
    assert.match(mission.page('REPORT.md'), /validation-contract.md and features.json has no effect[^]*grep -qx ok/);
    assert.match(mission.page('features.json'), /Write it/);

    assertExit(await mission.cli('reject', 'Too lax.'), 0);
    assert.equal(mission.page('validation-contract.md'), ONE_FILE.contract);
    assert.equal(mission.page('validation-contract.edited-1.md'), contract('true'));
    assert.match(mission.page('REPORT.md'), /was declined/);

    const features = mission.page('features.json');
    writeFileSync(mission.path('features.json'), features.replace('"completed"', '"maybe"'));
    assert.match((await mission.cli('status')).stdout, /has a mistake.*features\.json:\d+: .*"maybe"/);
    assertExit(await mission.cli('approve'), 2);
    writeFileSync(mission.path('features.json'), features);
    writeFileSync(mission.path('validation-contract.md'), contract('test -s out.txt'));
    assertExit(await mission.cli('approve'), 0);
    const { status, question, assertions } = await statusIn(mission.root);
    assert.deepEqual([status, question, assertions[0].status], ['running', null, 'pending']);
  });

  it('rebuild a mission in a fresh clone, where nothing is proven and no failure is an old one', async () => {
    const first = await setUp({
      plan: TWO_FILES,
      files: { '.agent/services.yaml': 'commands:\n  test: test ! -f broken\n' },
      development: inTurn(
        note('fact', 'Use a_b * 2.'),
        write('a.txt', ''),
        handoff('Wrote a.'),
        write('broken', ''),
        handoff('No.', 'blocked'),
      ),
    });
    assertExit(await first.run('--yes', '--forbid', 'locked', '--max-steps', '77'), 1);
    for (const args of [
      ['say', 'Keep it short.'],
      ['allow', 'locked/key'],
      ['waive', 'VAL-B', 'Too hard.'],
    ])
      assertExit(await first.cli(...args), 0);
    const { id } = await statusIn(first.root);
    writeFileSync(join(first.root, '.agent/config.yaml'), 'shareMissions: true\n');
    assertExit(await first.cli('init'), 0);
    const root = join(scratchFolder(), 'clone');
    const commit = 'git -c user.name=a -c user.email=a@example.invalid commit -qm work';
    execFileSync('sh', ['-c', `git add -A && ${commit} && git clone -q . "$0"`, root], { cwd: first.root });

    const edited = join(scratchFolder(), 'edited');
    execFileSync('git', ['clone', '-q', first.root, edited]);
    const contract = join(edited, '.agent/missions', id, 'validation-contract.md');
    writeFileSync(contract, readIn(contract).replace('test -f b.txt', 'true'));
    const unattended = await (await setUp({ root: edited })).cli('resume', '--yes');
    assertExit(unattended, 3);
    assert.match(unattended.output, /contract was edited after it was approved/);

    const development = inTurn(shell('rm broken'), handoff(), write('b.txt', ''), handoff());
    const clone = await setUp({ root, development });
    assert.match((await clone.cli('status')).stdout, /paused: .*no journal.*longhaul resume/);
    assert.match((await clone.cli('list')).stdout, /longhaul resume .* rebuilds it/);
    assert.match((await clone.cli('approve')).stderr, /no journal/);
    assertExit(await clone.cli('resume'), 3);
    const rebuilt = await statusIn(root);
    assert.deepEqual(
      [
        rebuilt.id,
        rebuilt.scope,
        rebuilt.features.map(({ status }) => status),
        rebuilt.assertions.map(({ status }) => status),
      ],
      [
        id,
        { allow: [], forbid: ['locked'], grants: ['locked/key'] },
        ['completed', 'in_progress'],
        ['pending', 'pending'],
      ],
    );
    assert.match(clone.page('PLAN.md'), /anybody may have written.*locked\/key/);
    assert.doesNotMatch(clone.page('PLAN.md'), /77 steps/);
    assert.match(clone.page('earlier-1/EVENTS.md'), /Too hard/);

    assertExit(await clone.cli('resume', '--yes'), 0);
    const done = await statusIn(root);
    assert.deepEqual(
      done.slices.map(({ feature }) => feature),
      ['fix-1', 'b'],
    );
    assert.deepEqual(
      done.assertions.map(({ status }) => status),
      ['passed', 'passed'],
    );
    assert.match(
      allText(clone.requestsOf('development')[0]),
      /Keep it short[^]*lets off no check.*VAL-B[^]*Use a_b \* 2/,
    );
    assert.match(clone.page('NOTES.md'), /Earlier: S1 a \(done\): Wrote a\./);
    assert.match(clone.page('REPORT.md'), /rebuilt from its files/);
    assert.deepEqual(
      readdirSync(clone.path('')).filter((name) => name.includes('edited')),
      [],
    );
  });
});
