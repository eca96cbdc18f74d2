import { v1 } from '../commerce/v1.js';
import { ShopError } from '../shop-error.js';

export async function shippingFor(country, subtotal) {
  const rate = await v1.getShippingRate(country);
  if (!rate) throw new ShopError(400, `We do not ship to "${country}".`);
  return Number(subtotal) >= Number(rate.free_from) ? '0.00' : rate.price;
}
