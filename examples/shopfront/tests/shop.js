import { once } from 'node:events';
import { createShop } from '../src/app.js';

// Unreferenced, so that the test file's process ends with its last test.
const server = createShop().listen(0, '127.0.0.1');
server.unref().on('connection', (socket) => socket.unref());
await once(server, 'listening');

export const url = `http://127.0.0.1:${server.address().port}`;

export const get = (path) => request(path);
export const post = (path, body = {}) => request(path, { method: 'POST', body: JSON.stringify(body) });

/** Orders quantities by sku, such as `{ sencha: 2 }`. */
export async function buy(quantities, details = {}) {
  const { cart_id } = (await post('/api/carts')).body;
  for (const [sku, qty] of Object.entries(quantities)) await post(`/api/carts/${cart_id}/items`, { sku, qty });
  return post('/api/orders', { cart_id, email: 'customer@example.com', country: 'US', ...details });
}

async function request(path, options) {
  const response = await fetch(url + path, options);
  const isJson = response.headers.get('content-type').startsWith('application/json');
  return { status: response.status, body: await (isJson ? response.json() : response.text()) };
}
