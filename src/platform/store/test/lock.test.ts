import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sendCommand } from '../../../hosts/client/send-command';
import { serveCommands } from '../../../hosts/runner/control-socket';
import { missionStore } from '../layout';
import { Beacon } from '../lock';
import { liveHolder } from '../lock-holder';
import { scratchFolder } from '../../../../test/support/scratch';

describe("a mission's lock", () => {
  const beacons = [];
  const open = async (folder) => beacons[beacons.push(await Beacon.open(folder)) - 1];
  afterEach(() => beacons.splice(0).forEach((beacon) => beacon.close()));

  it('goes to one of many claimants, and to another once that one has gone', async () => {
    const folder = scratchFolder();
    const lock = join(folder, 'lock');
    const claimants = await Promise.all([1, 2, 3, 4, 5].map(() => open(folder)));
    const claim = (beacon) => beacon.claim(lock, { kind: 'runner', mission: 'm' });
    const holders = await Promise.all(claimants.map(claim));
    assert.equal(holders.filter((holder) => holder === undefined).length, 1);
    claimants[holders.indexOf(undefined)].close();
    assert.equal(await liveHolder(lock), undefined);
    assert.equal(await claim(await open(folder)), undefined);
  });

  it('takes commands only from those who can read its token', async () => {
    const store = missionStore(scratchFolder(), 'm');
    const beacon = await open(scratchFolder());
    await beacon.claim(store.lock, { kind: 'runner', mission: 'm' });
    serveCommands(beacon, async ({ type }) => ({ text: type }));
    assert.deepEqual(await sendCommand(store, { type: 'pause' }), { text: 'pause' });
    const file = join(store.lock, '1/holder.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace(beacon.token, 'guess'));
    await assert.rejects(sendCommand(store, { type: 'pause' }), /lacks this runner's token/);
  });
});
