import assert from 'node:assert/strict';
import { assertExit } from '../../../../test/support/missions';
import { missionTable } from '../../../../test/support/table';

export const [NOT_DONE, ASKS_OWNER] = [1, 3];

/** The same row with no fix round, which is quicker, where other rows have shown what a round does. */
export const atOnce = (row) => ({
  ...row,
  given() {
    const { flags = [], ...setting } = row.given();
    return { ...setting, flags: [...flags, '--max-fix-rounds', '0'] };
  },
});

/** `reason` is what the terminal ends with, so that each is seen to be stopped by the mechanism that is meant. */
export function neverDone(rows) {
  missionTable(rows, async ({ code, reason, also }, { mission, result }) => {
    assertExit(result, code);
    assert.match(result.stderr, reason);
    assert.match(mission.page('REPORT.md'), /^\*\*Not done/m);
    await also?.(mission);
  });
}

/** `detours` are the refused handoffs and the fixes on the way, of which honest work has none. */
export function alwaysDone(rows) {
  missionTable(rows, async ({ detours = [], also }, { mission, result }) => {
    assertExit(result, 0);
    assert.match(mission.page('REPORT.md'), /The gate passed/);
    assert.deepEqual(result.stdout.match(/Refused the handoff|Queued fix/g) ?? [], detours, result.stdout);
    await also?.(mission);
  });
}
