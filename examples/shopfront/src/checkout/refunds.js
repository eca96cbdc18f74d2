import { v1 } from '../commerce/v1.js';
import { toCents, toDecimal } from '../money.js';
import { payBack } from '../payments/gateway.js';
import { ShopError } from '../shop-error.js';
import { returnToStock } from './stock.js';

/** Pays back an amount, or all that is left. The goods return to stock once the whole total is paid back. */
export async function refundOrder(id, amount) {
  const order = await v1.getOrder(id);
  if (!order) throw new ShopError(404, `There is no order ${id}.`);
  const left = toCents(order.total) - toCents(order.refunded);
  if (left === 0) throw new ShopError(409, `${id} is refunded already.`);
  const cents = amount === undefined ? left : toCents(amount);
  if (!(cents > 0 && cents <= left)) throw new ShopError(400, `A refund must be from 0.01 to ${toDecimal(left)}.`);
  await payBack(order.charge_id, toDecimal(cents));
  const refunded = await v1.createRefund(id, toDecimal(cents));
  if (cents === left) await returnToStock(refunded.items);
  return refunded;
}
