import { v1 } from '../commerce/v1.js';
import { toCents, toDecimal } from '../money.js';
import { charge } from '../payments/gateway.js';
import { ShopError } from '../shop-error.js';
import { findCart } from './cart.js';
import { discountFor } from './coupons.js';
import { shippingFor } from './shipping.js';
import { takeFromStock } from './stock.js';

export async function placeOrder({ cart_id, email, country, coupon }) {
  if (!/^\S+@\S+$/.test(email)) throw new ShopError(400, 'Give an email address.');
  const { items, subtotal } = await findCart(cart_id);
  if (items.length === 0) throw new ShopError(400, 'The cart is empty.');
  const discount = await discountFor(coupon, subtotal);
  const shipping = await shippingFor(country, subtotal);
  await takeFromStock(items);
  const total = toDecimal(toCents(subtotal) - toCents(discount) + toCents(shipping));
  const charge_id = await charge(total);
  const order = await v1.createOrder({ email, country, items, discount, shipping, total, charge_id });
  await v1.deleteCart(cart_id);
  return order;
}

export async function findOrder(id) {
  const order = await v1.getOrder(id);
  if (!order) throw new ShopError(404, `There is no order ${id}.`);
  return order;
}
