import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buy, get } from './shop.js';

test('places an order', async () => {
  const { body } = await buy({ sencha: 2 });
  assert.deepEqual(body, {
    order_id: 'A1001',
    email: 'customer@example.com',
    country: 'US',
    items: [{ sku: 'sencha', title: 'Sencha, 100 g', price: '12.50', qty: 2 }],
    discount: '0.00',
    shipping: '4.90',
    total: '29.90',
    refunded: '0.00',
    charge_id: 'ch_1',
  });
  assert.deepEqual((await get('/api/orders/A1001')).body, body);
});

test('takes a coupon off, from its minimum on', async () => {
  assert.equal((await buy({ assam: 3 }, { coupon: 'TEATIME' })).body.discount, '2.99');
  assert.equal((await buy({ assam: 2 }, { coupon: 'TEATIME' })).body.error, 'TEATIME needs a subtotal of 20.00.');
});

test('refuses an empty cart, an unknown coupon and an unknown country', async () => {
  assert.equal((await buy({})).status, 400);
  assert.equal((await buy({ assam: 1 }, { coupon: 'FREE' })).status, 400);
  assert.equal((await buy({ assam: 1 }, { country: 'AQ' })).status, 400);
});

test('sells no more than is in stock', async () => {
  assert.equal((await buy({ teapot: 2 })).status, 200);
  assert.deepEqual(await buy({ teapot: 2 }), { status: 409, body: { error: 'Cast-iron teapot: only 1 left.' } });
});
