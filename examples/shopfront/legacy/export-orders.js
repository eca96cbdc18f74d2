// Prints one customer's orders in the bookkeeping system's import format.
// Usage: node legacy/export-orders.js SHOP_URL EMAIL
import { once } from 'node:events';
import { get } from 'node:http';
import { json } from 'node:stream/consumers';

const [shop, email] = process.argv.slice(2);
const [response] = await once(get(`${shop}/api/orders?email=${encodeURIComponent(email)}`), 'response');

console.log('ORDER;COUNTRY;TOTAL;REFUNDED');
for (const order of await json(response)) {
  console.log([order.order_id, order.country, order.total, order.refunded].join(';').replaceAll('.', ','));
}
