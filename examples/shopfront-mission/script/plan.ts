export const V1_CALL = String.raw`\bv1\.\w+\(`;

export const SURVEY = {
  summary: 'The v1 client has 17 calls in 9 files, all in src/checkout/. The tests cover everything but refunds.',
  rows: Object.entries({
    'src/checkout/receipt.js': '1 call. Only reads, and only its route uses it.',
    'src/checkout/history.js': '1 call. v2 gives orders a page at a time.',
    'src/checkout/coupons.js': '1 call. Compares amounts.',
    'src/checkout/shipping.js': '1 call. Compares amounts.',
    'src/checkout/orders.js': '3 calls. Charges through src/payments/.',
    'src/checkout/refunds.js': '2 calls. Pays back through src/payments/. No tests.',
    'src/checkout/stock.js': '3 calls. Orders and refunds use it.',
    'src/checkout/cart.js': '3 calls. Every order starts from it.',
    'src/checkout/catalog.js': '2 calls. The page, the cart and the stock use it.',
    'src/payments/': 'No calls. Forbidden.',
    'legacy/': "No calls, but it reads the API's field names. Forbidden.",
  }).map(([path, finding]) => ({ path, finding })),
  doubts: [
    'The goal does not say whether to delete src/commerce/v1.js. I assume that it stays, unused.',
    'Nothing documents when refunded goods return to stock. I assume that the code is right: on a full refund.',
  ],
  sweeps: [{ pattern: V1_CALL, path: 'src' }],
};

/** Passes when these files of the checkout do not mention v1, and one test file passes. */
function moved(files: string[], test: string): string {
  return `! grep -n v1 ${files.map((file) => `src/checkout/${file}.js`).join(' ')} && node tests/${test}.test.js`;
}

export const REFUND_FLOW = 'VAL-REFUND-002';
export const PAGE_ORDER = 'VAL-PAGE-001';

export const CONTRACT = {
  assertions: [
    {
      id: 'VAL-RECEIPT-001',
      title: 'Receipts come from v2',
      description: 'A receipt has the same lines and amounts as before.',
      check: moved(['receipt'], 'history'),
    },
    {
      id: 'VAL-HISTORY-001',
      title: 'The order history comes from v2, and is whole',
      description: 'A customer with more than a page of orders sees them all, and the bookkeeping export still works.',
      check: moved(['history'], 'history'),
    },
    {
      id: 'VAL-PRICE-001',
      title: 'Coupons and shipping rates come from v2',
      description: 'An order gets its discount and its shipping charge as before.',
      check: moved(['coupons', 'shipping'], 'orders'),
    },
    {
      id: 'VAL-REFUND-001',
      title: 'Refunds work as before',
      description: 'New tests cover a partial refund, a full one, and one that is too large.',
      check: 'node tests/refunds.test.js',
    },
    {
      id: 'VAL-ORDER-001',
      title: 'Orders and refunds go through v2',
      description: 'The API gives an order with the same fields and amounts as before.',
      check: moved(['orders', 'refunds'], 'orders'),
    },
    {
      id: REFUND_FLOW,
      title: 'A customer never gets back more than they paid',
      description: 'On a running shop, an order can be refunded in two parts, and a third refund is refused.',
      surface: 'api',
      evidence: 'The status and body of each response',
    },
    {
      id: 'VAL-CART-001',
      title: 'Carts and stock go through v2',
      description: 'A cart adds up as before, and the shop sells no more than it has.',
      check: `${moved(['cart', 'stock'], 'cart')} && node tests/orders.test.js`,
    },
    {
      id: PAGE_ORDER,
      title: 'A customer can order on the page',
      description: 'Two packs of sencha, ordered with the coupon TEATIME, give a receipt with a total of 27.40.',
      surface: 'ui',
      evidence: 'The page with the receipt, after the order was placed in a browser',
    },
    {
      id: 'VAL-V1-001',
      title: 'Nothing uses the v1 client',
      description: 'No file imports it, and the README names v2 as the client in use.',
      check: `! grep -rn 'commerce/v1' src tests && grep -q 'through the v2 client' README.md`,
    },
    {
      id: 'VAL-TESTS-001',
      title: 'The existing tests are unchanged',
      description: 'The migration is proven by the tests that the shop had before it.',
      check: 'git diff --exit-code --diff-filter=MD HEAD -- tests',
    },
  ],
  forbid: ['src/payments/', 'legacy/'],
};

export const FEATURES = [
  {
    id: 'receipt',
    milestone: 'reads',
    description: 'Move src/checkout/receipt.js to v2. It sets the pattern for the rest.',
    fulfills: ['VAL-RECEIPT-001'],
  },
  {
    id: 'history',
    milestone: 'reads',
    description: "Move src/checkout/history.js to v2, and add api-json.js, which gives v2's records the API's shape.",
    expectedBehavior: ['Every page of orders is read.'],
    fulfills: ['VAL-HISTORY-001'],
  },
  {
    id: 'pricing',
    milestone: 'reads',
    description: 'Move src/checkout/coupons.js and shipping.js to v2.',
    expectedBehavior: ['Both still take and give decimal strings.'],
    verificationSteps: ['npm test'],
    fulfills: ['VAL-PRICE-001'],
  },
  {
    id: 'refund-tests',
    milestone: 'payments',
    description: 'Add tests/refunds.test.js, while refunds are still on v1.',
    fulfills: ['VAL-REFUND-001'],
  },
  {
    id: 'orders',
    milestone: 'payments',
    description: 'Move src/checkout/orders.js and refunds.js to v2.',
    dependsOn: ['history', 'refund-tests'],
    fulfills: ['VAL-ORDER-001', REFUND_FLOW],
  },
  {
    id: 'cart',
    milestone: 'core',
    description: 'Move src/checkout/cart.js and stock.js to v2.',
    dependsOn: ['orders'],
    fulfills: ['VAL-CART-001'],
  },
  {
    id: 'catalog',
    milestone: 'core',
    description: 'Move src/checkout/catalog.js to v2, and update the README.',
    dependsOn: ['cart'],
    fulfills: [PAGE_ORDER, 'VAL-V1-001', 'VAL-TESTS-001'],
  },
];
