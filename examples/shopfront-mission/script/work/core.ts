import { edit, handoff, read, type Scene, shell } from '../scene';
import { importJson, moveToV2 } from './move-to-v2';

/** The loop that the patrol ends: there is no such test. It comes before the cart's own tests. */
export const LOOP = shell('node tests/stock.test.js');

export const CART: Scene = [
  read('src/checkout/cart.js', 'src/checkout/stock.js'),
  moveToV2(
    'cart.js',
    ['{ toCents, toDecimal }', '{ toDecimal }'],
    importJson('itemJson', 'import { findProduct }'),
    ['v1.createCart()', 'v2.carts.create()'],
    ['v1.getCart(id)', 'v2.carts.get(id)'],
    ['v1.addCartItem(id, sku, qty)', 'v2.carts.addLine(id, { sku, quantity: qty })'],
    [
      'cart.items.reduce((sum, item) => sum + toCents(item.price) * item.qty, 0)',
      'cart.lines.reduce((sum, line) => sum + line.priceCents * line.quantity, 0)',
    ],
    ['...cart,', 'cart_id: cart.id, items: cart.lines.map(itemJson),'],
  ),
  moveToV2(
    'stock.js',
    ['available = await v1.getStock(sku)', '{ available } = await v2.inventory.get(sku)'],
    ['v1.adjustStock(sku, -qty)', 'v2.inventory.adjust({ sku, change: -qty })'],
    ['v1.adjustStock(sku, qty)', 'v2.inventory.adjust({ sku, change: qty })'],
  ),
  shell('node tests/cart.test.js && node tests/orders.test.js'),
  handoff('Move carts and stock to v2'),
];

export const CATALOG: Scene = [
  read('src/checkout/catalog.js', 'README.md'),
  moveToV2(
    'catalog.js',
    importJson('productJson', '\n'),
    ['v1.listProducts()', '(await v2.products.list()).map(productJson)'],
    ['v1.getProduct(sku)', 'v2.products.get(sku)'],
    ['return product;', 'return productJson(product);'],
  ),
  edit('README.md', ['the v1 client, which is being retired.', 'the v2 client, and nothing uses v1 any more.']),
  shell('node tests/cart.test.js'),
  handoff('Move the catalog to v2\n\nThat leaves no call of v1, and the README now says so.'),
];
