import assert from 'node:assert/strict';
import { test } from 'node:test';
import { get, post } from './shop.js';

test('serves the page and its script', async () => {
  assert.match((await get('/')).body, /<h1>Shopfront/);
  assert.equal((await get('/shop.js')).status, 200);
});

test('lists the products', async () => {
  const { body } = await get('/api/products');
  assert.equal(body.length, 3);
  assert.deepEqual(body[0], { sku: 'sencha', title: 'Sencha, 100 g', price: '12.50' });
});

test('adds up a cart', async () => {
  const { cart_id } = (await post('/api/carts')).body;
  for (const qty of [1, 2]) await post(`/api/carts/${cart_id}/items`, { sku: 'assam', qty });
  assert.deepEqual((await get(`/api/carts/${cart_id}`)).body, {
    cart_id,
    items: [{ sku: 'assam', title: 'Assam, 250 g', price: '9.95', qty: 3 }],
    subtotal: '29.85',
  });
});

test('refuses unknown products, unknown carts and odd quantities', async () => {
  const items = `/api/carts/${(await post('/api/carts')).body.cart_id}/items`;
  assert.equal((await post(items, { sku: 'coffee', qty: 1 })).status, 404);
  assert.equal((await post(items, { sku: 'assam', qty: 0.5 })).status, 400);
  assert.equal((await get('/api/carts/C0')).status, 404);
});
