import assert from 'node:assert/strict';
import { APPROVED, begun, finished, RUNNER, timedJournal, TOOL } from '../../../test/support/timed-journal';
import { describeActivity, describeForecast } from '../figures';
import { spentTime, waitingUntil } from '../spending/budget';
import { forecastOf } from '../spending/forecast';

const HOURS = 7200;
const WOKE = { type: 'runner_woke', sleptSeconds: HOURS };
const LIMIT = { type: 'model_retried', role: 'development', reason: 'Limited.', waitSeconds: HOURS };

describe('working time', () => {
  const stories = {
    'a runner that died, and what the owner did since': [TOOL, HOURS, { type: 'findings_sent', ids: [] }, 9, RUNNER],
    'a pause': [TOOL, { type: 'mission_paused', reason: '', cause: 'owner' }, HOURS, { type: 'mission_resumed' }],
    'a sleep': [HOURS, WOKE],
    'a sleep that another event follows first': [HOURS, TOOL, WOKE],
    'a rate limit, whatever happens during it': [LIMIT, HOURS / 2, TOOL, HOURS / 2],
    'a sleep during a rate limit': [LIMIT, HOURS, WOKE],
  };
  for (const [name, story] of Object.entries(stories)) {
    it(`leaves out ${name}`, () => {
      const { mission, play } = timedJournal();
      play(APPROVED, 30, ...story, 12, TOOL);
      assert.equal(mission.spent.milliseconds, 42_000);
    });
  }

  it('does not run out during a wait, which counts down', () => {
    const { mission, play, now } = timedJournal({ maxMinutes: 1 });
    play(APPROVED, LIMIT);
    const shown = [0, HOURS - 65, HOURS - 0.5].map((later) => describeActivity(mission, 'development', later * 1000));
    assert.deepEqual(
      shown,
      ['2:00:00', '1:05', '0:01'].map((left) => `trying the model again in ${left}: Limited.`),
    );
    assert.equal(waitingUntil(mission), '1970-01-01T02:00:00.000Z');
    play(HOURS);
    assert.equal(spentTime(mission, now() + 59_000), undefined);
    assert.match(spentTime(mission, now() + 60_000), /--max-minutes/);
    play(TOOL);
    assert.equal(waitingUntil(mission), undefined);
  });
});

describe('the forecast', () => {
  const spend = (cost) => ({
    type: 'model_dropped',
    conversation: 'C1',
    role: 'development',
    usage: { inputTokens: 900, cachedTokens: 0, outputTokens: 100, cost },
  });

  it('begins with the calibration slice, narrows, and ends with the last feature', () => {
    const { mission, play } = timedJournal();
    play(APPROVED, begun('a'), 100, spend(), finished('a'));
    assert.equal(forecastOf(mission), undefined);
    play({ type: 'review_requested', slice: 'a' });
    // Two slices of 100 s, and two validations of half a slice and a check of 10 s each.
    assert.deepEqual(forecastOf(mission), { seconds: { low: 107, high: 960 }, tokens: { low: 1000, high: 9000 } });
    assert.equal(describeForecast(forecastOf(mission)), '2 min to 16 min more, and 1,000 to 9,000 tokens');
    play(begun('b'), spend(4), finished('b'));
    assert.match(describeForecast(forecastOf(mission)), /a cost of 1.66 to 9.66$/);
    play(begun('c'), finished('c'));
    assert.equal(forecastOf(mission), undefined);
  });
});
