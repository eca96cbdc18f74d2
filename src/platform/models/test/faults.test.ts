import assert from 'node:assert/strict';
import { FAULT_NAMES, startFaultyProvider } from '../../../../test/soak/faulty-provider';
import { randomFor } from '../../../../test/soak/setting';
import { cleanUp, client, rig } from './rig';

/** These need a clock that moves, and have tests of their own. */
const SILENCES = ['a stall', 'no answer'];
const FAULTS = FAULT_NAMES.filter((name) => !SILENCES.includes(name));
const REPLY = { text: 'Reading it.', calls: [{ name: 'read', args: { path: 'src/checkout/receipt.js' } }] };

describe('a scripted provider that spoils one reply in three', () => {
  let provider;
  afterEach(() => provider.close());
  afterEach(cleanUp);

  for (const wire of ['chat', 'responses', 'messages']) {
    it(`costs one retry each time and changes no reply, on the ${wire} protocol`, async () => {
      const { service, settings } = await rig([REPLY]);
      provider = await startFaultyProvider(service, randomFor(wire), FAULTS);
      const { ask, retries } = client({ ...settings, baseUrl: provider.baseUrl, wire });
      while (provider.faults.length < 3 * FAULTS.length) {
        const { text, calls } = (await ask()).message;
        const made = calls.map((call) => ({ name: call.name, args: JSON.parse(call.arguments) }));
        assert.deepEqual({ text, calls: made }, REPLY, `After ${provider.faults.at(-1)}`);
      }
      assert.deepEqual([retries.length, service.refusals], [provider.faults.length, []]);
    });
  }
});
