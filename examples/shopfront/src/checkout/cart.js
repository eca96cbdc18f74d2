import { v1 } from '../commerce/v1.js';
import { toCents, toDecimal } from '../money.js';
import { ShopError } from '../shop-error.js';
import { findProduct } from './catalog.js';

export async function openCart() {
  return withSubtotal(await v1.createCart());
}

export async function findCart(id) {
  const cart = await v1.getCart(id);
  if (!cart) throw new ShopError(404, `There is no cart ${id}.`);
  return withSubtotal(cart);
}

export async function addItem(id, sku, qty) {
  if (!Number.isSafeInteger(qty) || qty < 1) throw new ShopError(400, 'The quantity must be a whole number from 1.');
  await Promise.all([findCart(id), findProduct(sku)]);
  return withSubtotal(await v1.addCartItem(id, sku, qty));
}

function withSubtotal(cart) {
  const cents = cart.items.reduce((sum, item) => sum + toCents(item.price) * item.qty, 0);
  return { ...cart, subtotal: toDecimal(cents) };
}
