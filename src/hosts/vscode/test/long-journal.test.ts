import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { longJournal } from '../../../../test/support/long-journal';
import { scratchFolder } from '../../../../test/support/scratch';
import { JOURNAL_HEADER } from '../../../platform/store/journal-reader';
import { missionStore } from '../../../platform/store/layout';
import { MissionView } from '../../client/mission-view';

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

function stored(length, end = '') {
  const journal = longJournal(40);
  const all = journal.opening();
  while (all.length <= length) all.push(...journal.slice());
  const root = scratchFolder();
  const repository = { root, gitDir: join(root, '.git'), commonDir: join(root, '.git') };
  const store = missionStore(repository.commonDir, all[0].id);
  mkdirSync(store.folder, { recursive: true });
  writeFileSync(store.journal, lines([JOURNAL_HEADER, ...all.slice(0, length)]) + end);
  return { repository, store, next: all[length] };
}

describe('a view of a long journal', () => {
  it('leaves the host turns while it is read', async () => {
    const { repository } = stored(2200);
    let [turns, isOpen] = [0, false];
    const turn = () => isOpen || (turns++, setImmediate(turn));
    setImmediate(turn);
    await MissionView.open(repository).finally(() => (isOpen = true));
    assert.ok(turns >= 4, `There were ${turns}.`);
  });

  // A portion ends with event 501.
  for (const length of [500, 501, 502]) {
    it(`leaves a half-written line after ${length} events, and adds it to its history once it is whole`, async () => {
      const { repository, store, next } = stored(length, '{"');
      const view = await MissionView.open(repository);
      assert.equal(view.history.length, length);
      appendFileSync(store.journal, lines([next]).slice(2));
      assert.equal((await view.refresh()).length, 1);
      assert.deepEqual([view.history.length, view.history.at(-1).seq], [length + 1, next.seq]);
    });

    it(`names the line of damage after ${length} events`, async () => {
      const { repository } = stored(length, 'not JSON\n{}\n');
      await assert.rejects(
        MissionView.open(repository),
        new RegExp(`journal.jsonl:${length + 2}: this record is damaged`),
      );
    });
  }
});
