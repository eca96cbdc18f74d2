import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { environmentFor, longhaul } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { scratchFolder } from '../../../../test/support/scratch';
import { linuxOnly, needsSandbox } from '../../../../test/support/skips';
import { onTerminal } from '../../../../test/support/terminal';

const SECRET = 'made-up-0123456789abcdef';
const finish = [write('out.txt', 'ok\n'), handoff()];

describe("the owner's credentials in a mission (scripted model)", () => {
  it('are named in the plan and to the agent that lacks one, and can be passed on', async function () {
    await needsSandbox(this);
    const env = { HOME: scratchFolder({ '.ssh/id_ed25519': SECRET }), SHOP_TOKEN: SECRET, PAY_SECRET: SECRET };
    const development = inTurn(
      shell('cat ~/.ssh/id_ed25519; test -n "$SHOP_TOKEN"'),
      shell('echo $PAY_SECRET'),
      ...finish,
    );
    const contract = ONE_FILE.contract.replace(
      'Check: `',
      'Check: `test -n "$PAY_SECRET" && test -z "$SHOP_TOKEN" && ',
    );
    const mission = await setUp({ plan: { ...ONE_FILE, contract }, development, env });
    assertExit(await mission.run(), 3);
    assert.match(
      mission.page('PLAN.md'),
      /Credentials withheld from commands: .*ssh, .*PAY.?_SECRET, SHOP.?_TOKEN.*--allow-secret/,
    );

    const mistaken = await mission.cli('resume', '--allow-secret', `PAY_SECRET=${SECRET}`);
    assertExit(mistaken, 2);
    assertExit(await mission.cli('resume', '--yes', '--allow-secret', 'PAY_SECRET'), 0);
    const requests = mission.requestsOf('development');
    assert.match(lastText(requests[1]), /withheld from commands: SHOP_TOKEN, ssh\./);
    assert.match(lastText(requests[2]), /\[hidden key\]/);
    const journal = readFileSync(mission.store('journal.jsonl'), 'utf8');
    assert.ok(![mistaken.output, journal, ...mission.model.requests.map(allText)].join().includes(SECRET));
  });
});

describe('a machine whose sandbox cannot start (scripted model)', () => {
  const broken = () => {
    const programs = scratchFolder({
      bwrap: '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1',
    });
    chmodSync(join(programs, 'bwrap'), 0o755);
    return { PATH: programs + delimiter + process.env.PATH, XDG_DATA_HOME: scratchFolder() };
  };

  it('runs nothing unattended until the owner has said so', async function () {
    linuxOnly(this);
    const env = broken();
    const files = { '.agent/config.yaml': 'triggers: { inbox: true }' };
    const mission = await setUp({ files, plan: ONE_FILE, development: inTurn(...finish), env });
    for (const refused of [await mission.run('--yes'), await mission.cli('serve')]) {
      assertExit(refused, 2);
      assert.match(refused.stderr, /uid map: Permission denied\)\. \w.*\n.*doctor --allow-no-sandbox.*--sandbox off/);
    }
    assert.ok(!existsSync(join(mission.root, '.git/longhaul/missions')));
    assertExit(await mission.run(), 3);
    assert.match(mission.page('PLAN.md'), /There is no sandbox[^]*uid map: Permission denied/);
    assertExit(await mission.cli('resume', '--yes'), 2);
    assert.equal(mission.model.requests.length, 0);

    assertExit(await mission.cli('doctor', '--allow-no-sandbox'), 0);
    assertExit(await mission.cli('resume', '--yes'), 0);
  });

  it('asks on the terminal before a mission loses the sandbox that its plan named, and keeps the answer', async function () {
    linuxOnly(this);
    await needsSandbox(this);
    const env = broken();
    const mission = await setUp({ plan: ONE_FILE, development: inTurn(...finish) });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await longhaul(mission.root, ['resume'], { ...environmentFor(mission.model), ...env }), 2);
    for (const [answer, code] of [
      ['n', 2],
      ['y', 0],
    ] as const) {
      const terminal = onTerminal(mission, ['resume'], env);
      await terminal.shows('in this and later missions?');
      terminal.type(`${answer}\n`);
      assertExit(await terminal.ended, code);
      assert.equal(existsSync(join(env.XDG_DATA_HOME, 'longhaul/allow-no-sandbox')), answer === 'y');
    }
  });
});
