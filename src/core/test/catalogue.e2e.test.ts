import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { eventsIn, KEY, statusIn } from '../../../test/support/cli';
import { assertExit, handoff, inTurn, ONE_FILE, setUp, write } from '../../../test/support/missions';
import { linuxOnly } from '../../../test/support/skips';
import { onTerminal } from '../../../test/support/terminal';
import { fold } from '../../app/fold';
import { compactionLimit } from '../../features/context/model/due';
import { windowOf } from '../mission';
import { costCapOf, spentAllowance } from '../spending/budget';

const OPUS = { LONGHAUL_MODEL: 'anthropic/claude-opus-4.6' };
const missionOn = (env, more = {}) =>
  setUp({ plan: ONE_FILE, env, development: inTurn(write('out.txt', 'ok\n'), handoff()), ...more });
const stateOf = async ({ root }) => fold(await eventsIn(root));

describe('prices and windows with no set-up (scripted model)', () => {
  it('shows an estimate and a cap with the plan, and keeps to the cap that the owner gives instead', async function () {
    linuxOnly(this);
    const mission = await missionOn(OPUS);
    const terminal = onTerminal(
      mission,
      ['run', 'Do the work.', ...mission.planFlags, '--output-tokens', '9000'],
      OPUS,
    );
    await terminal.shows('Approve the plan?');
    await terminal.shows('Estimated cost: $0.089 to $4.40. The mission pauses at $50.');
    assert.match(mission.page('PLAN.md'), /## Cost\s+Estimated cost: .* 40 long requests/);
    const proposed = await stateOf(mission);
    assert.deepEqual([windowOf(proposed), compactionLimit(proposed)], [1_000_000, 80_000]);
    assert.match(
      spentAllowance(proposed, { inputTokens: 1, cachedTokens: 0, outputTokens: 1, cost: 50 }),
      /--max-cost/,
    );
    terminal.type('c\n');
    await terminal.shows('how many US dollars?');
    terminal.type('$0.001\n');
    assertExit(await terminal.ended, 1);
    assert.match((await statusIn(mission.root)).reason, /budget of \$0\.001 is spent/);
    assertExit(await mission.cli('resume', '--max-cost', '5', '--context-window', '64000'), 0);
    assert.equal(windowOf(await stateOf(mission)), 64_000);
    assert.ok(mission.model.requests.every(({ body }) => body.max_tokens === 9000));
  });

  it("takes a window above the default from the model's server, and refuses a cap that cannot be kept", async () => {
    const env = { LONGHAUL_PROVIDER: 'anthropic' };
    const mission = await missionOn(env);
    Object.assign(env, { LONGHAUL_BASE_URL: mission.model.baseUrl, LONGHAUL_API_KEY: KEY });
    assertExit(await mission.run(), 3);
    assert.match((await mission.cli('status')).stdout, /No estimate: .* no known price/);
    assert.match((await mission.cli('approve', '--max-cost', '5')).stderr, /needs a price/);
    assertExit(await mission.cli('resume', '--yes'), 0);
    assert.equal(windowOf(await stateOf(mission)), 200_000);
  });

  it('lowers the default budget of tokens for a model that charges an unknown price, also on resuming', async () => {
    const env = { LONGHAUL_MODEL: 'claude-not-yet-listed' };
    const tokensOf = async (mission) => (await stateOf(mission)).options.maxTokens;
    const hosted = await missionOn(env);
    assertExit(await hosted.run(), 3);
    assert.equal(await tokensOf(hosted), 40e6);
    assertExit(await hosted.cli('resume', '--max-tokens', '200M'), 3);
    assertExit(await hosted.cli('resume'), 3);
    assert.equal(await tokensOf(hosted), 200e6);

    const changing = { LONGHAUL_MODEL: 'qwen3-coder' };
    const local = await missionOn(changing);
    assertExit(await local.run(), 3);
    assert.equal(await tokensOf(local), 200e6);
    Object.assign(changing, env);
    assertExit(await local.cli('resume'), 3);
    assert.equal(await tokensOf(local), 40e6);
  });

  it('leaves a mission that 0.1.0 began with its window, and with no cap', async () => {
    const mission = await missionOn(OPUS);
    assertExit(await mission.run(), 3);
    const journal = mission.store('journal.jsonl');
    writeFileSync(journal, readFileSync(journal, 'utf8').replace('"defaultMaxCost":50', '"contextWindow":128000'));
    assertExit(await mission.cli('resume', '--yes'), 0);
    const done = await stateOf(mission);
    assert.deepEqual([windowOf(done), costCapOf(done)], [128_000, undefined]);
  });
});
