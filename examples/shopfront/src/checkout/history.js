import { v1 } from '../commerce/v1.js';
import { ShopError } from '../shop-error.js';

/** All of a customer's orders, oldest first. */
export async function ordersOf(email) {
  if (!email) throw new ShopError(400, 'Give an email address.');
  return v1.listOrders(email);
}
