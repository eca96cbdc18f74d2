import assert from 'node:assert/strict';
import { advance, journal } from '../../../../test/support/played-journal';
import { canWorkAround } from '../model/patrol/parking';

describe("a milestone's only feature that is blocked", () => {
  function blocked(dependsOn) {
    const played = journal({ provisional: true });
    while (played.mission.slices.length === 0) advance(played);
    played.mission.features[1].dependsOn = dependsOn;
    const canGoOn = canWorkAround(played.mission, 'a');
    const nothing = { snapshot: 'tree', changes: [], ignored: [], failures: [] };
    played.record({ type: 'slice_finished', slice: 'S1', outcome: 'blocked', summary: 'No key.', ...nothing });
    return { played, canGoOn };
  }

  it('lets a later milestone go on, and stops the mission only after it', () => {
    const { played, canGoOn } = blocked([]);
    assert.deepEqual([canGoOn, played.due()], [true, { kind: 'slice', feature: 'b' }]);
    while (played.due()) advance(played);
    assert.deepEqual([...played.mission.handedOver], ['b']);
    assert.match(played.mission.halt.reason, /cannot finish a: No key\./);
  });

  it('holds up a later feature that depends on it', () => {
    const { played, canGoOn } = blocked(['a']);
    assert.deepEqual([canGoOn, played.due().event.type], [false, 'mission_blocked']);
  });
});
