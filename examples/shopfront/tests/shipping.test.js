import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buy } from './shop.js';

test('charges shipping by country', async () => {
  assert.equal((await buy({ teapot: 1 })).body.shipping, '4.90');
  assert.equal((await buy({ sencha: 4 }, { country: 'CA' })).body.shipping, '9.90');
});

test('ships free from 50.00', async () => {
  assert.equal((await buy({ sencha: 4 })).body.shipping, '0.00');
});
