// The commerce platform, in memory, so that the shop runs with no account. Both clients reach this data.

const byKey = (key, records) => new Map(records.map((record) => [record[key], record]));

export const products = byKey('sku', [
  { sku: 'sencha', name: 'Sencha, 100 g', priceCents: 1250 },
  { sku: 'assam', name: 'Assam, 250 g', priceCents: 995 },
  { sku: 'teapot', name: 'Cast-iron teapot', priceCents: 4800 },
]);
export const stock = new Map(Object.entries({ sencha: 200, assam: 120, teapot: 3 }));
export const coupons = byKey('code', [{ code: 'TEATIME', percentOff: 10, minSubtotalCents: 2000 }]);
export const shippingRates = byKey('country', [
  { country: 'US', priceCents: 490, freeFromCents: 5000 },
  { country: 'CA', priceCents: 990, freeFromCents: 9000 },
]);
export const carts = new Map();
export const orders = new Map();

let lastCart = 0;

export function createCart() {
  const cart = { id: `C${++lastCart}`, lines: [] };
  carts.set(cart.id, cart);
  return cart;
}

export function addLine(cartId, sku, quantity) {
  const cart = carts.get(cartId);
  const line = cart.lines.find((each) => each.sku === sku);
  if (line) line.quantity += quantity;
  else cart.lines.push({ ...products.get(sku), quantity });
  return cart;
}

export function adjustStock(sku, change) {
  stock.set(sku, stock.get(sku) + change);
  return stock.get(sku);
}

export function createOrder(fields) {
  const order = { id: `A${1001 + orders.size}`, ...fields, refundedCents: 0 };
  orders.set(order.id, order);
  return order;
}

export function ordersOf(email) {
  return [...orders.values()].filter((order) => order.email === email);
}

export function refund(orderId, cents) {
  const order = orders.get(orderId);
  order.refundedCents += cents;
  return order;
}
