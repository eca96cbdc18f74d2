import { once } from 'node:events';
import { request } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { createShop } from '../src/app.js';

// Unreferenced, so that the test file's process ends with its last test.
const server = createShop().listen(0, '127.0.0.1').unref();
await once(server, 'listening');

export const url = `http://127.0.0.1:${server.address().port}`;

export const get = (path) => send('GET', path);
export const post = (path, body = {}) => send('POST', path, JSON.stringify(body));

/** Orders quantities by sku, such as `{ sencha: 2 }`. */
export async function buy(quantities, details = {}) {
  const { cart_id } = (await post('/api/carts')).body;
  for (const [sku, qty] of Object.entries(quantities)) await post(`/api/carts/${cart_id}/items`, { sku, qty });
  return post('/api/orders', { cart_id, email: 'customer@example.com', country: 'US', ...details });
}

async function send(method, path, body) {
  const [response] = await once(request(url + path, { method, agent: false }).end(body), 'response');
  const isJson = response.headers['content-type'].startsWith('application/json');
  return { status: response.statusCode, body: await (isJson ? json(response) : text(response)) };
}
