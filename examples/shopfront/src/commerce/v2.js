import * as platform from './platform.js';

const PAGE_SIZE = 5;

const copy = (record) => structuredClone(record ?? null);

export const v2 = {
  products: {
    list: async () => copy([...platform.products.values()]),
    get: async (sku) => copy(platform.products.get(sku)),
  },
  inventory: {
    get: async (sku) => (platform.stock.has(sku) ? { available: platform.stock.get(sku) } : null),
    adjust: async ({ sku, change }) => ({ available: platform.adjustStock(sku, change) }),
  },
  carts: {
    create: async () => copy(platform.createCart()),
    get: async (id) => copy(platform.carts.get(id)),
    addLine: async (id, { sku, quantity }) => copy(platform.addLine(id, sku, quantity)),
    delete: async (id) => void platform.carts.delete(id),
  },
  coupons: { get: async (code) => copy(platform.coupons.get(code)) },
  shippingRates: { get: async (country) => copy(platform.shippingRates.get(country)) },
  orders: {
    create: async (fields) => copy(platform.createOrder(copy(fields))),
    get: async (id) => copy(platform.orders.get(id)),
    refund: async (id, { amountCents }) => copy(platform.refund(id, amountCents)),
    async list({ email, cursor = 0 }) {
      const all = platform.ordersOf(email);
      const end = cursor + PAGE_SIZE;
      return { orders: copy(all.slice(cursor, end)), nextCursor: end < all.length ? end : null };
    },
  },
};
