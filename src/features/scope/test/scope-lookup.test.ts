import assert from 'node:assert/strict';
import { scratchRepository } from '../../../../test/support/scratch';
import { amendFence, exactGlob, fenceOf } from '../../../core/scope';
import { listingOf } from '../../../hosts/client/folders';
import { lookUpScope } from '../model/fence/scope-lookup';

const ODD = ['[id]', '[...slug]', '[[...all]]', '(shop)', '(.)photo', '{x}', '{a,b}', '@(c)', 'wh?', '[a|b]+'];
const DECOYS = ['i', 's', 'l', 'shop', 'xphoto', 'x', 'a', 'c', 'why', 'ab'];

describe('looking up a scope', () => {
  let listing: ReturnType<typeof listingOf>;
  before(() => {
    const paths = ['src/payments/card.ts', 'test/a.ts', 'db/v1/a.sql', ...ODD.map((name) => `app/${name}/page.ts`)];
    listing = listingOf(scratchRepository(Object.fromEntries(paths.map((path) => [path, '']))));
  });

  it('names the path that a mistyped one was meant to be, and leaves new paths alone', async () => {
    const cases = {
      'src/paymnets': 'src/payments',
      'scr/payment/**/*.ts': 'src/payments/**/*.ts',
      'src/Payments/': 'src/payments',
      'src/payments/crad.ts': 'src/payments/card.ts',
      'app/[idd]': 'app/[id]',
      payments: 'src/payments',
      ...Object.fromEntries(['src/payments', 'dist', 'db/v2', 'test/b.ts', '*.sql', '**'].map((path) => [path, null])),
    };
    const { nearMisses } = await lookUpScope({ allow: [], forbid: Object.keys(cases) }, listing);
    assert.deepEqual(
      nearMisses.map(({ written, meant }) => [written, meant]),
      Object.entries(cases).filter(([, meant]) => meant),
    );
  });

  it('takes a path that exists for itself, also at the start of a glob and in an exception', async () => {
    const paths = [...ODD, ...DECOYS].map((name) => `app/${name}/page.ts`);
    for (const name of ODD) {
      const own = `app/${name}/page.ts`;
      for (const glob of [`app/${name}`, `app/${name}/*.ts`]) {
        const scope = { allow: [glob], forbid: [] };
        const accessOf = fenceOf({ ...scope, literal: (await lookUpScope(scope, listing)).literal });
        assert.deepEqual([glob, ...paths.filter((path) => accessOf(path) === 'allowed')], [glob, own]);
      }
      const excepted = { allow: [], forbid: ['app'], grants: [exactGlob(own)], literal: [`app/${name}`] };
      assert.deepEqual([name, ...paths.filter((path) => fenceOf(excepted)(path) === 'allowed')], [name, own]);
      assert.deepEqual(amendFence(excepted, { allow: [], forbid: [`app/${name}`] }).grants, [], name);
    }
  });

  it('reads brackets as a glob where no such path exists', async () => {
    const scope = { allow: [], forbid: ['test/[ab].ts'] };
    const { literal } = await lookUpScope(scope, listing);
    assert.equal(fenceOf({ ...scope, literal })('test/a.ts'), 'forbidden');
  });
});
