import { toCents, toDecimal } from '../money.js';
import * as platform from './platform.js';

/** @deprecated The platform is retiring this client. See docs/field-mapping.md. */
export const v1 = {
  listProducts: async () => [...platform.products.values()].map(product),
  getProduct: async (sku) => orNull(platform.products.get(sku), product),
  getStock: async (sku) => platform.stock.get(sku) ?? null,
  adjustStock: async (sku, change) => platform.adjustStock(sku, change),
  createCart: async () => cart(platform.createCart()),
  getCart: async (id) => orNull(platform.carts.get(id), cart),
  addCartItem: async (id, sku, qty) => cart(platform.addLine(id, sku, qty)),
  deleteCart: async (id) => void platform.carts.delete(id),
  getCoupon: async (code) => orNull(platform.coupons.get(code), coupon),
  getShippingRate: async (country) => orNull(platform.shippingRates.get(country), rate),
  createOrder: async (fields) => order(platform.createOrder(storedOrder(fields))),
  getOrder: async (id) => orNull(platform.orders.get(id), order),
  listOrders: async (email) => platform.ordersOf(email).map(order),
  createRefund: async (id, amount) => order(platform.refund(id, toCents(amount))),
};

const orNull = (record, convert) => (record ? convert(record) : null);
const product = ({ sku, name, priceCents }) => ({ sku, title: name, price: toDecimal(priceCents) });
const item = (line) => ({ ...product(line), qty: line.quantity });
const cart = ({ id, lines }) => ({ cart_id: id, items: lines.map(item) });

const coupon = ({ code, percentOff, minSubtotalCents }) => ({
  code,
  percent_off: percentOff,
  min_subtotal: toDecimal(minSubtotalCents),
});

const rate = ({ country, priceCents, freeFromCents }) => ({
  country,
  price: toDecimal(priceCents),
  free_from: toDecimal(freeFromCents),
});

const order = (stored) => ({
  order_id: stored.id,
  email: stored.email,
  country: stored.country,
  items: stored.lines.map(item),
  discount: toDecimal(stored.discountCents),
  shipping: toDecimal(stored.shippingCents),
  total: toDecimal(stored.totalCents),
  refunded: toDecimal(stored.refundedCents),
  charge_id: stored.chargeId,
});

const storedOrder = (fields) => ({
  email: fields.email,
  country: fields.country,
  lines: fields.items.map(({ sku, title, price, qty }) => ({
    sku,
    name: title,
    priceCents: toCents(price),
    quantity: qty,
  })),
  discountCents: toCents(fields.discount),
  shippingCents: toCents(fields.shipping),
  totalCents: toCents(fields.total),
  chargeId: fields.charge_id,
});
