import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { buy, get, url } from './shop.js';

test("lists all of a customer's orders, and nobody else's", async () => {
  await buy({ assam: 1 });
  const orders = [];
  while (orders.length < 7) orders.push((await buy({ sencha: 1 }, { email: 'regular@example.com' })).body);
  assert.deepEqual((await get('/api/orders?email=regular@example.com')).body, orders);
});

test('feeds the bookkeeping export', async () => {
  const { order_id } = (await buy({ sencha: 1 }, { email: 'books@example.com' })).body;
  const { stdout } = await promisify(execFile)(process.execPath, ['legacy/export-orders.js', url, 'books@example.com']);
  assert.equal(stdout, `ORDER;COUNTRY;TOTAL;REFUNDED\n${order_id};US;17,40;0,00\n`);
});

test('prints a receipt', async () => {
  const { order_id } = (await buy({ sencha: 2 }, { coupon: 'TEATIME' })).body;
  assert.deepEqual((await get(`/api/orders/${order_id}/receipt`)).body.split('\n'), [
    `Order ${order_id}`,
    '2 x Sencha, 100 g          25.00',
    'Discount                   -2.50',
    'Shipping                    4.90',
    'Total                      27.40',
  ]);
  assert.equal((await get('/api/orders/A1/receipt')).status, 404);
});
