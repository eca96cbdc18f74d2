import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { assertSameCourse, isLandmark, LAST, runThrough, through } from './course';
import { someOf } from './setting';
import { RUN } from './shop';

const WAITING = 3;
/** The share of kills that hit a runner while it starts. */
const WHILE_STARTING = 0.15;
const MAX_DELAY_MS = 40;

/**
 * Runs the example, and kills its runner `count` times on the way. Unless the mission is
 * `unattended`, its questions wait for `longhaul approve`. Gives the number of kills that met a live runner.
 */
export async function killOften(shop, reference, { count, random, unattended, flags = [], env }) {
  const eventsSoFar = () => (shop.journalText() ? shop.read().history : []);
  const start = () =>
    shop.start(shop.journalText() ? ['resume'] : [...RUN, ...flags, ...(unattended ? ['--yes'] : [])], { env });
  const answered = [];
  let [kills, startMs] = [0, 500];

  /** Gives each runner to `follow`, and answers what it asks, until one ends in another way. */
  async function untilEnded(follow) {
    for (;;) {
      const [earlier, text] = [eventsSoFar(), shop.journalText()];
      const ending = await follow(start(), earlier);
      await shop.assertClean();
      assert.ok(shop.journalText().startsWith(text.slice(0, text.lastIndexOf('\n'))), 'The journal lost a record.');
      if (ending.code !== WAITING) return ending;
      answered.push(shop.read().mission.question.kind);
      const { code, said } = await shop.start(['approve']).ended;
      assert.equal(code, 0, said);
    }
  }

  for (const { seq, delayMs } of momentsIn(through(reference.history, LAST).slice(0, -5), count, random)) {
    const place = placeAfter(reference.history.slice(0, seq));
    const [isEarly, share, whom] = [random() < WHILE_STARTING, random(), random() < 0.5 ? 'runner' : 'group'];
    const { code, said } = await untilEnded(async (runner, earlier) => {
      const [events, startedAt] = [[...earlier], Date.now()];
      if (!isEarly) {
        await runner.reach((event) => {
          if (events.push(event) === earlier.length + 1) startMs = Date.now() - startedAt;
          return placeAfter(events) >= place;
        });
      }
      await sleep(isEarly ? share * startMs : delayMs);
      return runner.kill(whom);
    });
    if (code === 'SIGKILL') kills++;
    else assert.equal(code, 0, said);
  }
  assertSameCourse(shop, reference, await untilEnded(runThrough));
  assert.deepEqual(answered, unattended ? [] : ['plan', 'review']);
  return kills;
}

/**
 * Each is an event of the undisturbed journal and a delay after it, so they are spread over the whole mission on any
 * machine. Half are drawn from the events, which are mostly the runner's own work, and half from the time, which goes
 * mostly to commands.
 */
function momentsIn(events, count, random) {
  const times = events.map(({ at }) => Date.parse(at));
  const byEvent = someOf(events, count / 2, random).map(({ seq }) => ({ seq, delayMs: random() * MAX_DELAY_MS }));
  const byTime = Array.from({ length: count - byEvent.length }, () => {
    const time = times[0] + random() * (times.at(-1) - times[0]);
    const index = times.findLastIndex((each) => each <= time);
    return { seq: events[index].seq, delayMs: time - times[index] };
  });
  return [...byEvent, ...byTime].sort((a, b) => a.seq - b.seq);
}

/** Grows with each event, and is the same in every run at a landmark. */
function placeAfter(events) {
  return events.filter(isLandmark).length * 1e6 + events.length - events.findLastIndex(isLandmark);
}
