import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { environmentFor, eventsIn, longhaul, readIn, statusIn } from '../../../test/support/cli';
import { assertExit, call, handoff, inTurn, LARGE_TEXT, setUp, TWO_FILES, write } from '../../../test/support/missions';
import { scratchFolder, until } from '../../../test/support/scratch';
import { posixOnly } from '../../../test/support/skips';
import { inhibitorFor } from '../../engine/keep-awake';

const never = () => new Promise(() => {});
const words = (count) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: 'a word '.repeat(count) } }] })}\n\n`;
const tokensIn = ({ inputTokens, outputTokens }) => inputTokens + outputTokens;

/** Acceptance reviews the first while Development works on the second. */
const SIDE_BY_SIDE = { ...TWO_FILES, features: TWO_FILES.features.map((each) => ({ ...each, milestone: 'm1' })) };

describe('budgets (scripted model)', () => {
  it('charge a broken reply, a dead runner and a reply with no counts, and cut two endless replies at the cap', async () => {
    const endless = {
      raw(response) {
        const timer = setInterval(() => response.write(words(500)), 5);
        response.on('close', () => clearInterval(timer));
      },
    };
    const mission = await setUp({
      plan: SIDE_BY_SIDE,
      files: { '.agent/config.yaml': 'prices: {scripted: {input: 1, output: 10}}\n' },
      development: inTurn(
        { raw: (response) => response.end(words(50)) },
        never,
        { ...write('a.txt', LARGE_TEXT), usage: false },
        handoff(),
        endless,
        write('b.txt', 'b'),
        handoff(),
      ),
      inspection: inTurn(endless, call('verdict', {})),
    });
    const first = mission.run('--yes', '--max-tokens', '200000');
    await until(() => mission.model.requests.length === 2);
    first.child.kill('SIGKILL');
    await first;
    const { usage: broken } = await statusIn(mission.root);
    assert.deepEqual([broken.outputTokens, broken.estimated, broken.steps], [100, true, 1]);
    assertExit(await mission.cli('resume', '--max-steps', '1'), 1);
    assert.equal((await statusIn(mission.root)).usage.inputTokens, 2 * broken.inputTokens);

    assertExit(await mission.cli('resume', '--max-steps', '99'), 1);
    const { reason, usage, forecast } = await statusIn(mission.root);
    assert.ok(forecast.cost.low < forecast.cost.high);
    assert.match(reason, /200,000 tokens is spent.*--max-tokens/);
    assert.ok(tokensIn(usage) >= 200_000 && tokensIn(usage) < 210_000, `${tokensIn(usage)}`);
    assert.equal(tokensIn(usage), tokensIn(usage.byRole.development) + tokensIn(usage.byRole.acceptance));
    assert.ok(usage.byRole.acceptance.outputTokens > 0 && usage.cost > 1);
    assert.match(mission.page('STATUS.md'), /Of that, Acceptance: about[^]*Forecast: .* more, and a cost of/);

    assertExit(await mission.cli('resume', '--max-tokens', '1000000'), 0);
    assert.equal(mission.page('EVENTS.md').match(/Forecast: /g).length, 1);
  });

  it('wait out a rate limit with no call by any role, and ask the owner about an empty balance', async () => {
    const failure = (status, message, headers) => ({ status, body: { error: { message } }, headers });
    const mission = await setUp({
      plan: SIDE_BY_SIDE,
      development: inTurn(
        write('a.txt', LARGE_TEXT),
        handoff(),
        async () => {
          await until(() => mission.requestsOf('inspection').length > 0);
          return failure(429, 'Slow down.', { 'retry-after': '2' });
        },
        write('b.txt', 'b'),
        handoff(),
      ),
      inspection: inTurn(
        async () => {
          await until(async () => (await eventsIn(mission.root, 'model_retried')).length > 0);
          return call('read', { path: 'a.txt' });
        },
        call('verdict', {}),
      ),
      acceptance: () => failure(402, 'Insufficient Balance'),
    });
    assertExit(await mission.run('--yes'), 1);
    assert.match((await statusIn(mission.root)).reason, /credit or quota .* add more/);
    const [limit] = await eventsIn(mission.root, 'model_retried');
    const later = (await eventsIn(mission.root, 'model_called')).filter(({ seq }) => seq > limit.seq);
    assert.ok(later.every(({ at }) => Date.parse(at) >= Date.parse(limit.at) + 2000));
    assert.equal(later.filter(({ again }) => again).length, 1);
    assert.equal(mission.requestsOf('inspection').length, 2);
  });
});

describe('keeping the machine awake (scripted model, and a stub for the system)', () => {
  const inhibitors = {
    linux: /^systemd-inhibit --what=idle:sleep .* cat$/,
    darwin: /^caffeinate -i cat$/,
    win32: /^powershell.exe -NoProfile -EncodedCommand [\w+/=]+$/,
    freebsd: /^$/,
  };
  for (const [platform, command] of Object.entries(inhibitors)) {
    it(`knows what there is on ${platform}`, () => assert.match(inhibitorFor(platform)?.join(' ') ?? '', command));
  }

  it('holds while the mission works, and lets go while it waits and when the runner is killed', async function () {
    posixOnly(this);
    const [name] = inhibitorFor(process.platform);
    const bin = scratchFolder({
      [name]: '#!/bin/sh\necho "held$OPENAI_API_KEY" >> "$0.log"; cat; echo free >> "$0.log"\n',
    });
    chmodSync(join(bin, name), 0o755);
    const log = () =>
      existsSync(join(bin, `${name}.log`)) ? readIn(bin, `${name}.log`).trim().split('\n').join() : '';
    const mission = await setUp({
      plan: TWO_FILES,
      development: inTurn(
        write('a.txt', LARGE_TEXT),
        () => until(() => log().endsWith('held')).then(() => handoff()),
        never,
      ),
    });
    const env = { ...environmentFor(mission.model), PATH: `${bin}${delimiter}${process.env.PATH}` };
    const cli = (...args) => longhaul(mission.root, args, env);
    assertExit(await cli('run', 'Work.', ...mission.planFlags, '--no-keep-awake'), 3);
    assertExit(await cli('approve'), 0);
    assert.equal(log(), '');
    mission.model.detached = true;
    assertExit(await cli('resume', '--keep-awake', '--detach'), 0);
    await until(() => log() === 'held,free');
    assertExit(await cli('approve'), 0);
    await until(() => log() === 'held,free,held');
    process.kill((await statusIn(mission.root)).runnerPid, 'SIGKILL');
    await until(() => log() === 'held,free,held,free');
  });
});
