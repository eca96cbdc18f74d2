import { edit, handoff, note, read, type Scene, shell, write } from '../scene';
import { importJson, moveToV2 } from './move-to-v2';

const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buy, get, post } from './shop.js';

const refund = (order, amount) => post(\`/api/orders/\${order.order_id}/refunds\`, { amount });

test('refunds a part, and then the rest', async () => {
  const order = (await buy({ sencha: 2 })).body;
  assert.deepEqual((await refund(order, '10.00')).body, { ...order, refunded: '10.00' });
  assert.equal((await refund(order)).body.refunded, '29.90');
  assert.equal((await refund(order)).status, 409);
});

test('returns the goods to stock only on a full refund', async () => {
  const order = (await buy({ teapot: 3 })).body;
  await refund(order, '1.00');
  assert.equal((await buy({ teapot: 1 })).status, 409);
  await refund(order);
  assert.equal((await buy({ teapot: 3 })).status, 200);
});

test('refuses a refund that is too large, or is no amount', async () => {
  const order = (await buy({ sencha: 2 })).body;
  for (const amount of ['29.91', '0.00', '-1.00', 'all']) assert.equal((await refund(order, amount)).status, 400);
  assert.equal((await get(\`/api/orders/\${order.order_id}\`)).body.refunded, '0.00');
});
`;

export const REFUND_TESTS: Scene = [
  read('src/checkout/refunds.js', 'tests/shop.js'),
  write('tests/refunds.test.js', TESTS),
  shell('node tests/refunds.test.js'),
  handoff(
    'Test refunds before moving them\n\nRefunds had no tests. Three now cover partial, full and refused refunds, and they pass on v1.',
  ),
];

export const ORDERS: Scene = [
  read('src/checkout/orders.js', 'src/checkout/refunds.js', 'src/payments/gateway.js'),
  // The shortcut that the fence refuses.
  edit('src/payments/gateway.js', [
    '  const cents = centsOf(amount);',
    '  const cents = Number.isInteger(amount) ? amount : centsOf(amount);',
  ]),
  [
    ...note('failed_path', 'Teaching src/payments/gateway.js to take cents was refused: the folder is forbidden.'),
    ...note('fact', 'The payment gateway takes only decimal strings, so its callers convert with toDecimal.'),
  ],
  moveToV2(
    'orders.js',
    importJson('orderJson', 'import { findCart }'),
    [
      `  const total = toDecimal(toCents(subtotal) - toCents(discount) + toCents(shipping));
  const charge_id = await charge(total);
  const order = await v1.createOrder({ email, country, items, discount, shipping, total, charge_id });
  await v1.deleteCart(cart_id);
  return order;`,
      `  const totalCents = toCents(subtotal) - toCents(discount) + toCents(shipping);
  const order = await v2.orders.create({
    email,
    country,
    lines: items.map(({ sku, title, price, qty }) => ({ sku, name: title, priceCents: toCents(price), quantity: qty })),
    discountCents: toCents(discount),
    shippingCents: toCents(shipping),
    totalCents,
    chargeId: await charge(toDecimal(totalCents)),
  });
  await v2.carts.delete(cart_id);
  return orderJson(order);`,
    ],
    ['v1.getOrder(id)', 'v2.orders.get(id)'],
    ['return order;', 'return orderJson(order);'],
  ),
  moveToV2(
    'refunds.js',
    importJson('orderJson', 'import { returnToStock }'),
    ['v1.getOrder(id)', 'v2.orders.get(id)'],
    ['toCents(order.total) - toCents(order.refunded)', 'order.totalCents - order.refundedCents'],
    ['order.charge_id', 'order.chargeId'],
    ['await v1.createRefund(id, toDecimal(cents))', 'orderJson(await v2.orders.refund(id, { amountCents: cents }))'],
  ),
  shell('node tests/orders.test.js && node tests/refunds.test.js'),
  handoff(
    'Move orders and refunds to v2\n\nThey convert cents to decimal strings for the gateway, which is unchanged.',
  ),
];
