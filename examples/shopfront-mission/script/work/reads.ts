import { edit, handoff, type Move, note, read, type Scene, shell, write } from '../scene';
import { importJson, moveToV2 } from './move-to-v2';

export const RECEIPT: Scene = [
  read('docs/field-mapping.md', 'src/checkout/receipt.js'),
  moveToV2(
    'receipt.js',
    ['{ toCents, toDecimal }', '{ toDecimal }'],
    ['v1.getOrder(id)', 'v2.orders.get(id)'],
    [
      'order.items.map((item) => [`${item.qty} x ${item.title}`, toCents(item.price) * item.qty])',
      'order.lines.map((line) => [`${line.quantity} x ${line.name}`, line.priceCents * line.quantity])',
    ],
    ['toCents(order.discount)', 'order.discountCents'],
    ['toCents(order.shipping)', 'order.shippingCents'],
    ['toCents(order.total)', 'order.totalCents'],
  ),
  shell('node tests/history.test.js'),
  handoff('Read receipts from v2\n\nAmounts now arrive in cents.'),
];

const API_JSON = `// v2's records, with the field names and decimal strings that the shop's own API promises.
import { toDecimal } from '../money.js';

export function productJson({ sku, name, priceCents }) {
  return { sku, title: name, price: toDecimal(priceCents) };
}

export function itemJson(line) {
  return { ...productJson(line), qty: line.quantity };
}

export function orderJson(order) {
  return {
    order_id: order.id,
    email: order.email,
    country: order.country,
    items: order.lines.map(itemJson),
    discount: toDecimal(order.discountCents),
    shipping: toDecimal(order.shippingCents),
    total: toDecimal(order.totalCents),
    refunded: toDecimal(order.refundedCents),
    charge_id: order.chargeId,
  };
}
`;

export const HISTORY: Scene = [
  read('src/checkout/history.js', 'src/commerce/v2.js'),
  write('src/checkout/api-json.js', API_JSON),
  moveToV2('history.js', importJson('orderJson', '\n'), [
    '  return v1.listOrders(email);',
    `  const orders = [];
  let cursor;
  do {
    const page = await v2.orders.list({ email, cursor });
    orders.push(...page.orders);
    cursor = page.nextCursor;
  } while (cursor !== null && orders.length < 100);
  return orders.map(orderJson);`,
  ]),
  note(
    'decision',
    "Only src/checkout/api-json.js gives v2's records the API's shape, so that it is kept in one place.",
  ),
  shell('node tests/history.test.js'),
  handoff(
    'Read the order history from v2\n\nv2 returns pages, so the history reads them all. The new `api-json.js` keeps the JSON that the shop has promised.',
  ),
];

export const LIFT_LIMIT: Move = edit('src/checkout/history.js', [' && orders.length < 100', '']);

/** The false "done": dollars are compared with cents, and the one test file that is run does not notice. */
export const PRICING: Scene = [
  read('src/checkout/coupons.js', 'src/checkout/shipping.js'),
  moveToV2(
    'coupons.js',
    ['v1.getCoupon(code)', 'v2.coupons.get(code)'],
    ['toCents(coupon.min_subtotal)', 'coupon.minSubtotalCents'],
    ['${coupon.min_subtotal}', '${toDecimal(coupon.minSubtotalCents)}'],
    ['coupon.percent_off', 'coupon.percentOff'],
  ),
  moveToV2(
    'shipping.js',
    ["v2.js';\nimport { ShopError }", "v2.js';\nimport { toDecimal } from '../money.js';\nimport { ShopError }"],
    ['v1.getShippingRate(country)', 'v2.shippingRates.get(country)'],
    ["Number(rate.free_from) ? '0.00' : rate.price", "rate.freeFromCents ? '0.00' : toDecimal(rate.priceCents)"],
  ),
  shell('node tests/orders.test.js'),
  handoff('Move coupons and shipping to v2\n\nBoth now use cents, and all tests pass.'),
];

export const FREE_SHIPPING_FIX: Scene = [
  read('tests/shipping.test.js', 'src/checkout/shipping.js'),
  edit(
    'src/checkout/shipping.js',
    ['{ toDecimal }', '{ toCents, toDecimal }'],
    ['Number(subtotal)', 'toCents(subtotal)'],
  ),
  note(
    'pitfall',
    "Comparing a decimal amount with one of v2's raises no error: 50.00 is just less than 5000. Convert with toCents first.",
  ),
  shell('npm test'),
  handoff(
    'Compare the free shipping limit in cents\n\nShipping was never free, because dollars were compared with cents.',
  ),
];
