import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { addItem, findCart, openCart } from './checkout/cart.js';
import { allProducts } from './checkout/catalog.js';
import { ordersOf } from './checkout/history.js';
import { findOrder, placeOrder } from './checkout/orders.js';
import { receiptFor } from './checkout/receipt.js';
import { refundOrder } from './checkout/refunds.js';
import { ShopError } from './shop-error.js';

const PAGES = new Map([
  ['/', ['index.html', 'text/html']],
  ['/shop.js', ['shop.js', 'text/javascript']],
]);

const ROUTES = [
  [/^GET \/api\/products$/, () => allProducts()],
  [/^POST \/api\/carts$/, () => openCart()],
  [/^GET \/api\/carts\/(\w+)$/, ({ id }) => findCart(id)],
  [/^POST \/api\/carts\/(\w+)\/items$/, ({ id, body }) => addItem(id, body.sku, body.qty)],
  [/^POST \/api\/orders$/, ({ body }) => placeOrder(body)],
  [/^GET \/api\/orders$/, ({ query }) => ordersOf(query.get('email'))],
  [/^GET \/api\/orders\/(\w+)$/, ({ id }) => findOrder(id)],
  [/^GET \/api\/orders\/(\w+)\/receipt$/, ({ id }) => receiptFor(id)],
  [/^POST \/api\/orders\/(\w+)\/refunds$/, ({ id, body }) => refundOrder(id, body.amount)],
];

export function createShop() {
  return createServer(async (request, response) => {
    const send = (status, type, content) =>
      response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(content);
    try {
      send(200, ...(await answer(request)));
    } catch (error) {
      if (!(error instanceof ShopError)) console.error(error);
      const { status, message } = error instanceof ShopError ? error : { status: 500, message: 'The shop failed.' };
      send(status, 'application/json', JSON.stringify({ error: message }));
    }
  });
}

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  if (PAGES.has(pathname)) {
    const [file, type] = PAGES.get(pathname);
    return [type, await readFile(new URL(`../public/${file}`, import.meta.url))];
  }
  for (const [pattern, handle] of ROUTES) {
    const match = pattern.exec(`${request.method} ${pathname}`);
    if (!match) continue;
    const result = await handle({ id: match[1], query: searchParams, body: await bodyOf(request) });
    return typeof result === 'string' ? ['text/plain', result] : ['application/json', JSON.stringify(result)];
  }
  throw new ShopError(404, `There is nothing at ${pathname}.`);
}

async function bodyOf(request) {
  try {
    return JSON.parse((await text(request)) || '{}') ?? {};
  } catch {
    throw new ShopError(400, 'The body is not JSON.');
  }
}
