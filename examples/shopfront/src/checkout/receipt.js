import { v1 } from '../commerce/v1.js';
import { toCents, toDecimal } from '../money.js';
import { ShopError } from '../shop-error.js';

export async function receiptFor(id) {
  const order = await v1.getOrder(id);
  if (!order) throw new ShopError(404, `There is no order ${id}.`);
  const rows = [
    ...order.items.map((item) => [`${item.qty} x ${item.title}`, toCents(item.price) * item.qty]),
    ['Discount', -toCents(order.discount)],
    ['Shipping', toCents(order.shipping)],
    ['Total', toCents(order.total)],
  ];
  const lines = rows.map(([label, cents]) => label.padEnd(24) + toDecimal(cents).padStart(8));
  return [`Order ${id}`, ...lines].join('\n');
}
