import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { call, startScriptedModel } from '../../../../examples/scripted-model/server';
import { eventsIn, KEY, statusIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  handoff,
  inTurn,
  ONE_FILE,
  roleOf,
  setUp,
  shell,
  TWO_FILES,
  write,
} from '../../../../test/support/missions';
import { openMissions } from '../../../../test/support/open-missions';

const OTHER_KEY = 'other-key-0123456789abcdef';

describe('missions on other protocols and providers (scripted model)', () => {
  for (const [wire, seal] of Object.entries({ responses: /"encrypted_content"/, messages: /"signature"/ })) {
    it(`does a mission with a compaction over ${wire}`, async () => {
      const mission = await setUp({
        plan: TWO_FILES,
        env: { LONGHAUL_WIRE: wire, LONGHAUL_EFFORT_DEVELOPMENT: 'high' },
        development: inTurn(write('a.txt', 'a'), handoff(), write('b.txt', 'b'), handoff()),
      });
      assertExit(await mission.run('--yes', '--compact-tokens', '0'), 0);
      assert.deepEqual([mission.requestsOf('consolidate').length, mission.requestsOf('questions').length], [1, 1]);
      assert.match(JSON.stringify(mission.requestsOf('development').at(-1).body), seal);
      const effortsOf = (role) =>
        mission.requestsOf(role).map(({ body }) => (body.reasoning ?? body.output_config)?.effort);
      assert.deepEqual(
        [...new Set(effortsOf('development')), ...new Set(effortsOf('acceptance'))],
        ['high', undefined],
      );
      assert.ok((await statusIn(mission.root)).usage.cachedTokens > 0);
    });
  }

  it('goes on with a fallback on another service and protocol when the quota is spent, and hides both keys', async () => {
    const development = inTurn(shell('env; cat keys.txt'), write('out.txt', 'ok\n'), handoff());
    const tooLong = { status: 400, body: { error: { message: 'prompt is too long: 90001 tokens > 90000 maximum' } } };
    const other = await startScriptedModel(
      (request) => (request.tools.includes('echo') ? call('echo', {}) : development(request)),
      { apiKey: OTHER_KEY },
    );
    const mission = await setUp({
      plan: ONE_FILE,
      files: { 'keys.txt': `${KEY} ${OTHER_KEY}\n` },
      env: {
        LONGHAUL_WIRE: 'responses',
        LONGHAUL_MODEL_FALLBACK: 'scripted',
        LONGHAUL_PROVIDER_FALLBACK: 'anthropic',
        LONGHAUL_BASE_URL_FALLBACK: other.baseUrl,
        LONGHAUL_API_KEY_FALLBACK: OTHER_KEY,
      },
      master: () => call('echo', {}),
      development: inTurn(write('draft.txt', 'a'), { status: 429, body: { error: { type: 'insufficient_quota' } } }),
      acceptance: inTurn(tooLong, call('verdict', {})),
    });
    openMissions.push({ root: mission.root, model: other });
    const result = await mission.run('--yes');
    assertExit(result, 0);
    const fallbacks = await eventsIn(mission.root, 'model_fell_back');
    assert.deepEqual(
      fallbacks.map(({ role, from, to }) => [role, from, to]),
      [['development', 'scripted', 'scripted@fallback']],
    );
    assert.deepEqual(other.requests.map(roleOf), ['development', 'development', 'development']);
    assert.equal(other.requests[0].messages[1].calls[0].args.path, 'draft.txt');
    assert.match(allText(other.requests[1]), /\[hidden key\] \[hidden key\]/);
    assert.doesNotMatch(allText(other.requests[1]), /LONGHAUL_API_KEY\w*=/);
    assert.ok(!JSON.stringify(other.requests).includes(KEY));
    const search = ['-rl', '-e', KEY, '-e', OTHER_KEY, '.agent', '.git/longhaul'];
    assert.equal(spawnSync('grep', search, { cwd: mission.root, encoding: 'utf8' }).stdout, '');
    assert.equal((await eventsIn(mission.root, 'window_learnt'))[0].tokens, 90_000);

    const doctor = await mission.cli('doctor');
    assertExit(doctor, 0);
    assert.match(doctor.stdout, /scripted at .*\n.*scripted@fallback at .*Its window is 200,000 tokens/);
  });
});
