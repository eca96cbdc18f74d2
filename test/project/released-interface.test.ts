import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { RouterEvent } from '../../src/addons/router/schema/events';
import { Message, Prefix } from '../../src/core/conversation';
import { Event } from '../../src/core/events';
import { LedgerEvent } from '../../src/features/pitfalls/model/ledger';
import { breakingChanges, jsonSchemaOf } from '../support/schema-changes';

const ROOT = join(__dirname, '../..');
const pinned = (name) => JSON.parse(readFileSync(join(ROOT, 'test/fixtures/0.1.0', name), 'utf8'));
const byType = (union) => Object.fromEntries(union.options.map((each) => [each.shape.type.value, each]));

describe("today's schemas", () => {
  const schemas = {
    mission: byType(Event),
    ledger: byType(LedgerEvent),
    router: byType(RouterEvent),
    conversation: { prefix: Prefix, message: Message },
  };

  for (const [file, today] of Object.entries(schemas)) {
    it(`accept every ${file} record that 0.1.0 could store, and keep its fields`, () => {
      const changes = Object.entries(pinned(`schemas/${file}.json`)).flatMap(([name, old]) =>
        name in today ? breakingChanges(old, jsonSchemaOf(today[name]), name) : `${name} is gone`,
      );
      assert.deepEqual(changes, []);
    });
  }
});

describe('the comparison of two schemas', () => {
  const variant = (kind, shape = {}) => z.object({ kind: z.literal(kind), ...shape });
  const fields = {
    cause: z.enum(['a', 'b']),
    count: z.int().min(1),
    note: z.string().nullable().optional(),
    files: z.array(z.object({ path: z.string() })),
    prices: z.record(z.string(), z.number()),
    action: z.discriminatedUnion('kind', [variant('go', { to: z.string() }), variant('stop')]),
  };
  const changesWith = (changed) =>
    breakingChanges(jsonSchemaOf(z.object(fields)), jsonSchemaOf(z.object({ ...fields, ...changed })), 'event');

  it('allows optional fields, more values and wider limits', () => {
    const wider = {
      added: z.string().optional(),
      defaulted: z.string().default(''),
      cause: z.enum(['a', 'b', 'c']).optional(),
      count: z.number().min(0),
      action: z.discriminatedUnion('kind', [variant('wait'), ...fields.action.options]),
    };
    assert.deepEqual(changesWith(wider), []);
  });

  it('reports whatever would refuse a stored value or lose a field', () => {
    for (const [changed, expected] of [
      [{ added: z.string() }, 'event.added is now required'],
      [{ note: z.string().nullable() }, 'event.note is now required'],
      [{ note: z.string().optional() }, 'event.note has a new type (was "null")'],
      [{ cause: z.enum(['a', 'c']) }, 'event.cause has a new const (was "b")'],
      [{ count: z.int().min(2) }, 'event.count has a new minimum (was 1)'],
      [{ files: fields.files.max(9) }, 'event.files has a new maxItems (was undefined)'],
      [{ files: z.array(z.object({ name: z.string().optional() })) }, 'event.files.*.path is gone'],
      [{ prices: z.record(z.string(), z.string()) }, 'event.prices.* has a new type (was "number")'],
      [{ action: z.union([variant('go'), variant('stop')]) }, 'event.action.to is gone'],
    ]) {
      assert.deepEqual(changesWith(changed), [expected]);
    }
  });
});

describe('the public names of 0.1.0', () => {
  let today;

  before(() => {
    const args = ['--import', 'tsx', 'test/support/public-names.ts'];
    today = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' }));
  });

  for (const [kind, what] of Object.entries({
    cli: 'CLI command and option',
    palette: 'editor command',
    settings: 'editor setting',
    config: 'key of config.yaml',
  })) {
    it(`are still there for every ${what}`, () => {
      const missing = pinned('names.json')[kind].filter((name) => !today[kind].includes(name));
      assert.deepEqual(missing, []);
    });
  }
});
