import assert from 'node:assert/strict';
import { UserError } from '../../lib/user-error';
import { OWNER_COMMANDS, parseCommand } from '../commands';

/** The arguments that a CLI form fills from its operands, options and fixed values. */
function filledBy({ usage, operands = {}, options = {}, fixed = {} }) {
  const names = usage.match(/(?<=[<["])\w+/g)?.filter((name) => name !== 'id') ?? [];
  return [...names.map((name) => operands[name] ?? name), ...Object.keys({ ...options, ...fixed })];
}

function assertFills({ schema }, filled, form) {
  const args = Object.keys(schema.shape).filter((name) => name !== 'type');
  const required = args.filter((name) => !schema.shape[name].safeParse(undefined).success);
  const unknown = filled.filter((name) => !args.includes(name));
  const missing = required.filter((name) => !filled.includes(name));
  assert.deepEqual({ form, unknown, missing }, { form, unknown: [], missing: [] });
}

describe("the owner's commands", () => {
  it('have distinct types', () => {
    const types = OWNER_COMMANDS.map(({ type }) => type);
    assert.deepEqual(types, [...new Set(types)]);
  });

  it('get every required argument, and no unknown one, from each CLI form', () => {
    for (const each of OWNER_COMMANDS)
      for (const form of [each.cli ?? []].flat()) assertFills(each, filledBy(form), form.usage);
  });

  it('get every required argument from each palette form', () => {
    for (const each of OWNER_COMMANDS) {
      for (const { id, ask, fixed } of [each.palette ?? []].flat())
        assertFills(each, Object.keys({ ...ask, ...fixed }), id);
    }
  });

  it('are refused with the name of an argument that does not fit', () => {
    assert.deepEqual(parseCommand({ type: 'exclude', tests: ['a'] }), { type: 'exclude', tests: ['a'] });
    assert.throws(
      () => parseCommand({ type: 'exclude', tests: [] }),
      (error) => error instanceof UserError && error.message.startsWith('tests: '),
    );
  });
});
