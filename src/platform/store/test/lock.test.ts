import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch';
import { sendCommand } from '../../../hosts/client/send-command';
import { serveCommands } from '../../../hosts/runner/control-socket';
import { missionStore } from '../layout';
import { LockSocket } from '../lock';
import { liveHolder } from '../lock-holder';

describe("a mission's lock", () => {
  const lockSockets = [];
  const open = async (folder) => lockSockets[lockSockets.push(await LockSocket.open(folder)) - 1];
  afterEach(() => lockSockets.splice(0).forEach((lockSocket) => lockSocket.close()));

  it('goes to one of many claimants, and to another once that one has gone', async () => {
    const folder = scratchFolder();
    const lock = join(folder, 'lock');
    const claimants = await Promise.all([1, 2, 3, 4, 5].map(() => open(folder)));
    const claim = (lockSocket) => lockSocket.claim(lock, { kind: 'runner', mission: 'm' });
    const holders = await Promise.all(claimants.map(claim));
    assert.equal(holders.filter((holder) => holder === undefined).length, 1);
    claimants[holders.indexOf(undefined)].close();
    assert.equal(await liveHolder(lock), undefined);
    assert.equal(await claim(await open(folder)), undefined);
  });

  it('takes commands only from those who can read its token', async () => {
    const store = missionStore(scratchFolder(), 'm');
    const lockSocket = await open(scratchFolder());
    await lockSocket.claim(store.lock, { kind: 'runner', mission: 'm' });
    serveCommands(lockSocket, async ({ type }) => ({ text: type }));
    assert.deepEqual(await sendCommand(store, { type: 'pause' }), { text: 'pause' });
    const file = join(store.lock, '1/holder.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace(lockSocket.token, 'guess'));
    await assert.rejects(sendCommand(store, { type: 'pause' }), /lacks this runner's token/);
  });
});
