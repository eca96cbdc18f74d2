// Prints one customer's orders in the bookkeeping system's import format.
// Usage: node legacy/export-orders.js SHOP_URL EMAIL

const [shop, email] = process.argv.slice(2);
const response = await fetch(`${shop}/api/orders?email=${encodeURIComponent(email)}`);

console.log('ORDER;COUNTRY;TOTAL;REFUNDED');
for (const order of await response.json()) {
  console.log([order.order_id, order.country, order.total, order.refunded].join(';').replaceAll('.', ','));
}
