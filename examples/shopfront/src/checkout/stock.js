import { v1 } from '../commerce/v1.js';
import { ShopError } from '../shop-error.js';
import { findProduct } from './catalog.js';

/** Takes all of the items from stock, or none. */
export async function takeFromStock(items) {
  for (const { sku, qty } of items) {
    const available = await v1.getStock(sku);
    if (available < qty) throw new ShopError(409, `${(await findProduct(sku)).title}: only ${available} left.`);
  }
  for (const { sku, qty } of items) await v1.adjustStock(sku, -qty);
}

export async function returnToStock(items) {
  for (const { sku, qty } of items) await v1.adjustStock(sku, qty);
}
