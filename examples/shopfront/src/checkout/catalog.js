import { v1 } from '../commerce/v1.js';
import { ShopError } from '../shop-error.js';

export async function allProducts() {
  return v1.listProducts();
}

export async function findProduct(sku) {
  const product = await v1.getProduct(sku);
  if (!product) throw new ShopError(404, `We do not sell "${sku}".`);
  return product;
}
