import assert from 'node:assert/strict';
import { writeFiles } from '../support/scratch';
import { assertSameCourse, runThrough, undisturbed } from './course';
import { FAULT_NAMES, startFaultyProvider } from './faulty-provider';
import { IS_QUICK, randomFor, someOf } from './setting';
import { openShop, RUN } from './shop';

const WIRES = ['chat', 'responses', 'messages'];
const IDLE_SECONDS = 1;

describe('a provider that fails one call in three', function () {
  this.timeout(30 * 60_000);
  let reference, shop, provider;

  before(async () => (reference = await undisturbed()));
  afterEach(async () => {
    provider?.close();
    await shop?.close();
  });

  for (const wire of IS_QUICK ? someOf(WIRES, 1, randomFor('wire')) : WIRES) {
    it(`on the ${wire} wire`, async function () {
      shop = await openShop();
      provider = await startFaultyProvider(shop.model, randomFor(wire));
      writeFiles(shop.root, {
        '.agent/config.yaml': `timeouts: { firstByteSeconds: 3, streamIdleSeconds: ${IDLE_SECONDS} }\ngate: { hunkShare: 0 }\n`,
      });
      const env = { OPENAI_BASE_URL: provider.baseUrl, LONGHAUL_WIRE: wire };
      const ending = await runThrough(shop.start([...RUN, '--yes'], { env }));
      this.test.title += `: ${provider.faults.length} of ${provider.calls()} calls`;
      await shop.assertClean();
      assertSameCourse(shop, reference, ending);
      assert.deepEqual(new Set(provider.faults), new Set(FAULT_NAMES));
    });
  }
});
