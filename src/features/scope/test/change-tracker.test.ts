import assert from 'node:assert/strict';
import { readIn } from '../../../../test/support/cli';
import { scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { findRepository } from '../../../platform/workspace/repository';
import { launch } from '../../../hosts/runner/launch';
import { startHeartbeat } from '../../../platform/store/heartbeat';
import { changeTrackerOf } from '../run/tracking/change-tracker';
import { cleanUpOrphans } from '../run/tracking/orphans';

describe('the change tracker', () => {
  let root, session, tracker;
  const begin = () => tracker.begin({ by: 'development', command: 'make', besideServices: false }, true);

  beforeEach(async () => {
    root = scratchRepository({ '.agent/missions/m/GOAL.md': 'Do the work.', 'locked/a': '1' });
    session = await launch(
      await findRepository(root),
      { type: 'resume', id: 'm', options: {}, scope: { allow: ['src'], forbid: ['locked'] } },
      { models: {} },
      { secrets: [], now: Date.now, notice() {} },
    );
    tracker = changeTrackerOf(session);
  });
  afterEach(() => session.close());

  it("starts from the present tree after a command that could not begin, and leaves the owner's edit alone", async () => {
    session.authorship.restartFrom('0'.repeat(40));
    await assert.rejects(begin());
    session.authorship.restartFrom(undefined);
    writeFiles(root, { 'locked/a': '2' });
    const tracked = await begin();
    await tracker.end(tracked, () => undefined);
    assert.equal(readIn(root, 'locked/a'), '2');
    assert.equal(tracked.tree, await session.workspace.snapshot());
  });

  it('does not take what a build wrote for an out-of-scope change when its runner has died', async () => {
    session.record({ type: 'files_churned', paths: ['target/'] });
    await begin();
    writeFiles(root, { 'target/a.o': '', 'other/b': '' });
    startHeartbeat(session.store)();
    await cleanUpOrphans(session);
    assert.deepEqual([...session.mission.fence.outOfScope.keys()], ['other/b']);
    assert.deepEqual([...session.mission.development.touched], ['other/b']);
  });
});
