import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch';
import { RouterReader, routerStore } from '../client/router-reader';
import { describeFound, lookUp } from '../model/look-up';
import { RouterJournal } from '../run/router-journal';
import { ROUTER_VERSION } from '../schema/events';
import { fateOf } from './fixture';

const STORED = join(__dirname, '../../../../test/fixtures/router');
const sample = (version) => readFileSync(join(STORED, version, 'journal.jsonl'), 'utf8');
const storeWith = (text) => routerStore(scratchFolder({ 'longhaul/router/journal.jsonl': text }));

describe("the router's journal", () => {
  it('has a stored sample of every version, which still reads as it did', () => {
    const versions = readdirSync(STORED);
    assert.equal(versions.length, ROUTER_VERSION);
    for (const version of versions) {
      const { router } = new RouterReader(storeWith(sample(version)));
      assert.deepEqual([...router.triggers.values()].map(fateOf), [
        'model start task-1',
        'model ignore',
        'model start task-2',
        'rules steer task-1',
        'open',
      ]);
      assert.deepEqual(router.tasks.get('task-1').threads, ['slack:C1/1.1', 'github:acme/shop#2']);
      assert.deepEqual(
        [...router.outbox].map(({ text, tries }) => [text, tries]),
        [['task-1 is done.', 1]],
      );
      assert.deepEqual([...router.spent], [['2026-01-05', { tokens: 6000, cost: 0 }]]);
      assert.match(describeFound(lookUp(router, 't2')), /退款[^]*task-1 handed it back: It is about refunds/);
    }
  });

  it('moves a torn last record to another file, and goes on', () => {
    const store = storeWith(`${sample('1')}{"seq":99,"at":"20`);
    const notices = [];
    const journal = new RouterJournal(store, (text) => notices.push(text));
    journal.append({ type: 'cursor_kept', name: 'n', value: 'v' }, 0);
    journal.close();
    assert.match(notices.join(), /cut short/);
    assert.equal(new RouterReader(store).router.cursors.get('n'), 'v');
  });

  it('refuses damage and a newer version, and names the line', () => {
    const read = (from, to) => () => new RouterReader(storeWith(sample('1').replace(from, to)));
    assert.throws(read('"version":1', '"version":99'), /from a newer Longhaul/);
    assert.throws(
      read('"task_launched","task":"task-1"', '"task_launched","task":"task-7"'),
      /jsonl:9: .*has no task-7/,
    );
  });
});
