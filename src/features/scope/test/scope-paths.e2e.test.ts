import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { readIn } from '../../../../test/support/cli';
import {
  assertExit,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';

const FILES = ['app/[id]/a.ts', 'app/i/a.ts', 'lib/(shop)/a.ts', 'lib/shop/a.ts', 'src/payments/a.ts', 'new/i/a.ts'];

describe('paths in a scope', () => {
  it('are reported by check and run when a line of the goal only seems to forbid them', async () => {
    const mission = await setUp({ plan: ONE_FILE });
    const warning = /"Files off limits: legacy\/" sets no scope\. To enforce it, add the line "Forbidden: legacy\/"/;
    assert.match(
      (await mission.cli('run', 'Write out.txt.\nFiles off limits: legacy/', ...mission.planFlags)).stderr,
      warning,
    );
    assert.match((await mission.cli('check')).stderr, warning);
    assert.match(JSON.parse((await mission.cli('check', '--json')).stdout).warnings[0], warning);
  });

  it('mean themselves if they exist, and are questioned wherever they seem mistyped', async () => {
    const mission = await setUp({
      files: Object.fromEntries(FILES.map((path) => [path, 'old\n'])),
      plan: ONE_FILE,
      development: inTurn(
        write('app/i/a.ts', 'new\n'),
        write('app/[id]/a.ts', 'new\n'),
        shell('echo new > "lib/(shop)/a.ts"; echo new > lib/shop/a.ts'),
        write('new/i/a.ts', 'new\n'),
        write('new/[id]/a.ts', 'made\n'),
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    });
    const meant = (written: string) => new RegExp(`"${written}" does not exist. Did you mean "src/payments"\\?`);
    const allowed = ['app/[id]', 'new/[id]', 'lib', 'out.txt'].flatMap((path) => ['--allow', path]);
    const started = await mission.run(...allowed, '--forbid', 'src/paymnets');
    assertExit(started, 3);
    assert.match(started.stderr, meant('src/paymnets'));
    assert.match((await mission.cli('forbid', 'lib/(shop)/*.ts', 'src/payment')).stderr, meant('src/payment'));
    assert.match((await mission.cli('allow', 'scr/payments')).stderr, meant('scr/payments'));

    writeFileSync(mission.path('GOAL.md'), `${mission.page('GOAL.md')}\nForbidden: src/Payments\n`);
    const checked = await mission.cli('check', '--json');
    assertExit(checked, 0);
    assert.match(JSON.parse(checked.stdout).warnings.join('\n'), meant('src/Payments'));
    assert.match((await mission.cli('approve')).stderr, meant('src/Payments'));

    assertExit(await mission.cli('resume', '--yes'), 0);
    assert.match(lastText(mission.requestsOf('development')[3]), /lib\/\(shop\)\/a\.ts: Read-only file system/);
    assert.deepEqual(
      FILES.filter((path) => readIn(mission.root, path) === 'new\n'),
      ['app/[id]/a.ts', 'lib/shop/a.ts'],
    );
    assert.equal(readIn(mission.root, 'new/[id]/a.ts'), 'made\n');
  });
});
