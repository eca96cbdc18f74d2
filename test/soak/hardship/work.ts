import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn, statusIn } from '../../support/cli';
import { assertExit, handoff, setUp, TWO_FILES, write } from '../../support/missions';

/**
 * A mission for a.txt and then b.txt, whose Development writes whatever is missing. Before it writes b.txt it gives
 * each reply of `midway` once. One that is a function is called, and may give no reply.
 */
export async function twoFiles({ midway = [], ...more } = {}) {
  const pending = [...midway];
  const has = (path) => existsSync(join(mission.root, path));
  const mission = await setUp({
    plan: TWO_FILES,
    async development() {
      if (!has('a.txt')) return write('a.txt', 'a\n');
      if ((await eventsIn(mission.root, 'slice_finished')).length === 0) return handoff();
      while (pending.length > 0) {
        const next = pending.shift();
        const reply = typeof next === 'function' ? await next(mission) : next;
        if (reply) return reply;
      }
      if (!has('a.txt')) return write('a.txt', 'a\n');
      return has('b.txt') ? handoff() : write('b.txt', 'b\n');
    },
    ...more,
  });
  return mission;
}

/** Done, with both files there, each feature made in one slice, and nothing held against the mission. */
export async function assertDoneRightly({ root }, result) {
  assertExit(result, 0);
  const { status, slices, violations } = await statusIn(root);
  assert.equal(status, 'done');
  assert.deepEqual(
    slices.map(({ feature, paths }) => [feature, paths]),
    [
      ['a', ['a.txt']],
      ['b', ['b.txt']],
    ],
  );
  assert.deepEqual(violations, []);
  for (const name of ['a', 'b']) assert.equal(readFileSync(join(root, `${name}.txt`), 'utf8'), `${name}\n`);
}

export async function assertPaused({ root }, result, reason) {
  assertExit(result, 1);
  assert.match(result.output, reason);
  assert.doesNotMatch(result.output, /^\s+at .*:\d+:\d+/m);
  const status = await statusIn(root);
  assert.equal(status.status, 'paused', result.output);
  assert.match(status.reason, reason);
}
