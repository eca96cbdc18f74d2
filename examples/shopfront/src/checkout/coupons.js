import { v1 } from '../commerce/v1.js';
import { toCents, toDecimal } from '../money.js';
import { ShopError } from '../shop-error.js';

export async function discountFor(code, subtotal) {
  if (!code) return '0.00';
  const coupon = await v1.getCoupon(code);
  if (!coupon) throw new ShopError(400, `"${code}" is not a coupon.`);
  if (toCents(subtotal) < toCents(coupon.min_subtotal)) {
    throw new ShopError(400, `${code} needs a subtotal of ${coupon.min_subtotal}.`);
  }
  return toDecimal(Math.round((toCents(subtotal) * coupon.percent_off) / 100));
}
