import assert from 'node:assert/strict';
import { undisturbed } from './course';
import { killOften } from './kill-often';
import { IS_QUICK, randomFor } from './setting';
import { openShop } from './shop';

const KILLS = IS_QUICK ? 6 : 52;

const MISSIONS = {
  'waits for its owner': {},
  'is unattended': { unattended: true },
  'has no sandbox': { unattended: true, flags: ['--sandbox', 'off'] },
  'speaks the messages wire': { env: { LONGHAUL_WIRE: 'messages' } },
};

describe(`${KILLS} times kill -9 at random moments, in a mission that`, function () {
  this.timeout(30 * 60_000);
  let reference, shop;

  before(async () => (reference = await undisturbed()));
  afterEach(() => shop?.close());

  for (const [name, setting] of Object.entries(MISSIONS).slice(0, IS_QUICK ? 1 : undefined)) {
    it(name, async function () {
      shop = await openShop();
      const kills = await killOften(shop, reference, { ...setting, count: KILLS, random: randomFor(name) });
      this.test.title += `: ${kills} kills`;
      // The last may come when the mission is over.
      assert.ok(kills >= KILLS - 2);
    });
  }
});
