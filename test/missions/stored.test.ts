import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { JOURNAL_VERSION } from '../../src/core/events';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { allText, assertExit, handoff, inTurn, setUp, write } from '../support/missions';
import { assertSameAsReleased } from '../support/released';
import { writeFiles } from '../support/scratch';

const STORED = join(__dirname, '../fixtures/missions');
const versions = readdirSync(STORED);

describe('a stored mission (scripted model)', () => {
  it('is kept for every format version', () => {
    assert.deepEqual(
      versions.map(Number).sort((a, b) => a - b),
      Array.from({ length: JOURNAL_VERSION }, (_, index) => index + 1),
    );
  });

  for (const version of versions) {
    it(`of version ${version} opens whole, shows its slices, and carries on to done`, async () => {
      const expected = JSON.parse(readIn(STORED, version, 'status.json'));
      const mission = await setUp({
        files: { 'locked/x.txt': 'x\n', 'a.txt': 'A\n' },
        development: inTurn(write('b.txt', ''), handoff()),
      });
      const store = join(mission.root, '.git/longhaul/missions', expected.id);
      cpSync(join(STORED, version), store, { recursive: true });
      const snapshots = Object.entries(JSON.parse(readIn(store, 'snapshots.json')));
      writeFiles(
        join(store, 'snapshots.git'),
        Object.fromEntries(snapshots.map(([path, bytes]) => [path, Buffer.from(bytes, 'base64')])),
      );

      const [status, log] = await Promise.all(
        ['status', 'log'].map(async (name) => (await mission.cli(name, '--json')).stdout),
      );
      assertSameAsReleased(JSON.parse(status), expected);
      assert.deepEqual(JSON.parse(status), await statusIn(mission.root));
      assert.deepEqual(
        log
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
        await eventsIn(mission.root),
      );
      assert.match((await mission.cli('diff', 'S2')).stdout, /^-a\n\+A$/m);
      assert.match((await mission.cli('evidence', 'P1')).stdout, /^\+no$/m);
      assertExit(await mission.cli('resume', '--max-steps', '100'), 0);
      assert.match(allText(mission.requestsOf('development')[0]), /文件 are one line each[^]*# Assignment: b/);
      assert.match(mission.page('REPORT.md'), /Upper case was not asked for/);
    });
  }
});
