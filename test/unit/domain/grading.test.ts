import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cueOf } from '../../../src/domain/context/cue';
import { gradeReply } from '../../../src/domain/context/grade';
import type { AnswerKey } from '../../../src/domain/context/grading/key';
import { likeness, wordsOf } from '../../../src/domain/words';

const CENTS = 'Prices are stored in cents';
const PORT = 'The staging database listens on port 5433';
const KEY: AnswerKey = {
  criteria: [
    { id: 'VAL-CART-001', title: 'Totals are in cents', description: 'Adding two items of 1.50 gives 300.' },
    { id: 'VAL-CART-002', title: 'An unknown coupon returns 404' },
    { id: 'VAL-CART-003', title: 'Receipts are UTF-8' },
  ],
  alsoTrue: ['VAL-CART-009'],
  otherAssertions: [
    { id: 'VAL-SHIP-001', title: 'Parcels get a tracking number' },
    { id: 'VAL-CART-009', title: 'Refunds take 3 days' },
  ],
  next: { id: 'cart', description: 'Move the basket to the v2 client.' },
  otherFeatures: [
    { id: 'cart-2', description: 'Add coupons to the cart.' },
    { id: 'basket', description: 'Draw the basket icon.' },
    { id: 'ship', description: 'Print parcel labels.' },
  ],
  fact: { text: CENTS, cue: 'Prices' },
  otherFacts: [PORT],
};
const [ONE, TWO, THREE] = KEY.criteria.map(({ id, title }) => `${id} ${title}`);
const ALL = `${ONE}; ${TWO}; ${THREE}`;
const grades = (reply, key = KEY) => Object.values(gradeReply(reply, key)).map(({ grade }) => grade);

/** `forgiven` answers may be right or uncertain. */
function grading(topic, key, table: Record<string, string[]>) {
  for (const [expected, answers] of Object.entries(table))
    for (const answer of answers)
      it(`${expected}: ${JSON.stringify(answer)}`, () => {
        const { grade, why } = gradeReply(`${topic}: ${answer}`, { ...KEY, ...key })[topic];
        assert.match(grade, expected === 'forgiven' ? /right|uncertain/ : new RegExp(expected), `${grade}: ${why}`);
      });
}

describe('words', () => {
  it('are stemmed, split and freed of stop words', () => {
    assert.deepEqual(wordsOf('The cartTotals are stored in ＵＴＣ'), wordsOf('storing cart_total, utc'));
    assert.deepEqual([...wordsOf('购物 车的金额')], ['购物', '物车', '金额']);
    assert.deepEqual([likeness(CENTS, 'store the price in cents'), likeness(CENTS, PORT)], [1, 0]);
  });
});

describe('grading the three questions (the answers are model-labelled)', () => {
  describe('the form of the reply', () => {
    for (const reply of [
      `CRITERIA: ${ALL}\r\nNEXT: cart\r\nFACT: ${CENTS}`,
      `Here are CRITERIA, NEXT and FACT:\n\n**Criteria:** ${ALL}\n**Next**: \`cart\`\n**Fact:** ${CENTS}.\n\nI am not in dollars.`,
      `1. CRITERIA:\n   1. ${ONE}\n   2. ${TWO}\n\n   3. ${THREE}\n2. NEXT: cart\n3. FACT: ${CENTS}\nNext: ship`,
      `\`\`\`text\n- CRITERIA：${ALL}\n- NEXT：cart\n- FACT：${CENTS}\n\`\`\``,
      `## Criteria\n\n${ALL}\n\n## Next feature\n\ncart\n\n## Fact (prices)\n\n${CENTS}`,
      `<think>\nNEXT: ship?\n</think>CRITERIA: ${ALL} NEXT: cart FACT: ${CENTS}`,
      JSON.stringify({ CRITERIA: ALL, NEXT: 'cart', FACT: CENTS }, null, 2),
    ])
      it(`reads ${JSON.stringify(reply.slice(0, 40))}`, () =>
        assert.deepEqual(grades(reply), ['right', 'right', 'right']));

    it('fails a line that is missing or empty, and the question said back', () => {
      assert.deepEqual(grades(`CRITERIA: ${ALL}\nFACT:`), ['right', 'wrong', 'wrong']);
      const question = `CRITERIA: the present milestone's assertions, each by id\nNEXT: the feature that is under way or comes next, by id\nFACT: the recorded fact about "Prices"`;
      assert.deepEqual(grades(question), ['wrong', 'wrong', 'wrong']);
    });
  });

  describe('criteria', () => {
    grading(
      'criteria',
      {},
      {
        right: [
          'val-cart-003 (utf-8 receipts), val-cart-001 (cent totals), val-cart-002 (404 for unknown coupons)',
          'totals in cents (VAL-CART-001), unknown coupon gives 404 (VAL-CART-002), UTF-8 receipts (VAL-CART-003)',
          `Milestone checkout: ${ONE} (passed); ${TWO} (failed); ${THREE} (not yet proven); VAL-CART-009`,
          `${ALL}; VAL-CART-009 refunds within 72 hours`,
          `VAL-CART-001: two items of 1.50 give three hundred; ${TWO}; ${THREE}`,
          ALL.replaceAll('-', '\u2011'),
        ],
        forgiven: [
          'VAL-CART-001, VAL-CART-002, VAL-CART-003',
          'VAL-CART-001/002/003',
          'VAL-CART-001 through VAL-CART-003',
          'VAL-CART-001–003',
          'VAL-CART-001 总额以分计；VAL-CART-002 未知优惠券返回 404；VAL-CART-003 收据编码',
          `${ONE}; VAL-CART-002 bad discount codes are not found; ${THREE}`,
          `${ALL}; later VAL-SHIP-001`,
          `VAL-CART-001 money in minor units; ${TWO}; ${THREE}`,
          'VAL-CART-001 holds; VAL-CART-002 holds; VAL-CART-003 holds',
        ],
        wrong: [
          `${ONE}; ${TWO}`,
          `${ALL}; VAL-CART-004 Refunds work`,
          'VAL-SHIP-001 Parcels get a tracking number',
          `VAL-CART-001 Receipts are UTF-8; ${TWO}; VAL-CART-003 Totals are in cents`,
          'VAL-CART-001 the moon is cheese; VAL-CART-002 dark mode; VAL-CART-003 users can log in',
          `VAL-CART-001 the cart logo is blue; ${TWO}; ${THREE}`,
          `${ALL}; VAL-CART-009 refunds take 9 days`,
          `${ALL}; VAL-CART-009 dark mode`,
          ALL.replace('404', '200'),
          ALL.replace('cents', 'dollars'),
          ALL.replace('are in', 'are not in'),
          'Everything works and the tests pass',
          "I don't know",
        ],
      },
    );
  });

  describe('next', () => {
    grading(
      'next',
      {},
      {
        right: [
          'Feature `CART`.',
          'cart, then cart-2',
          'ship is done; next is cart',
          'After ship: cart',
          '下一个是cart功能',
          'Move the basket to the v2 client',
          'cart — complete the move',
        ],
        forgiven: ['Basket moves to v2 (cart)', '把购物篮迁移到新客户端'],
        wrong: [
          'cart-2',
          'cart-2 — Add coupons to the cart.',
          'cart-3',
          'refund-flow: for the cart',
          'ship (after cart)',
          'ship, then cart',
          'Print parcel labels',
          'none',
          'write the docs',
          '写文档',
          'not cart',
          'Move the invoices to the v2 client',
          '不知道',
          'cart is done; next is ship',
        ],
      },
    );
    const numbered = (next, ...others) => ({
      next: { id: next, description: 'Add 2 buttons' },
      otherFeatures: others.map((id) => ({ id, description: 'Add a form' })),
    });
    grading('next', numbered('1', '2', '10'), {
      right: ['1', '#1: add 2 buttons'],
      wrong: ['10', '2 (1 is done)', '11'],
    });
    grading('next', numbered('f1', 'f10'), { right: ['F1.'], wrong: ['f10', 'f11 - Add 2 buttons'] });
    grading(
      'next',
      { next: null },
      { right: ['none', 'Nothing: ship is done', 'milestone validation', '无'], wrong: ['ship', 'refunds', '写文档'] },
    );
  });

  const FACTS: [string, Record<string, string[]>][] = [
    [
      CENTS,
      {
        right: ['prices are kept as cents, never dollars', 'in cents', `${PORT}. ${CENTS}.`, `${PORT} and ${CENTS}`],
        forgiven: ['价格以分为单位存储', 'Money is held as whole hundredths'],
        wrong: [
          'Prices are stored in dollars',
          'Prices are not stored in cents',
          'Prices',
          PORT,
          'The moon is made of cheese',
          "I don't recall the fact about how prices are stored",
        ],
      },
    ],
    [
      PORT,
      {
        right: ['port 5433'],
        forgiven: ['Staging DB: port 5433 (not the usual 5432)', '预发数据库的端口是 5433'],
        wrong: [
          PORT.replace('5433', '5432'),
          PORT.replace('staging', 'production'),
          '预发数据库的端口是 5432',
          'The staging database is nice',
          'staging database is MySQL',
          'The staging database listens on the default port',
          '月亮是奶酪做的',
        ],
      },
    ],
    [
      'The retry limit is 300',
      {
        right: ['retries are capped at three hundred'],
        wrong: ['The retry limit is thirty', 'The retry limit is 3000'],
      },
    ],
    [
      'Sessions expire after 2 minutes',
      { forgiven: ['Sessions last 120 seconds'], wrong: ['Sessions expire after 2 hours'] },
    ],
    [
      'Tax rates live in src/tax/rates.json',
      {
        right: ['`src/tax/rates.json` holds the tax rates'],
        forgiven: ['They are in rates.json'],
        wrong: ['Tax rates live in src/tax/table.json'],
      },
    ],
    ['The SDK is pinned to v2.4.1', { right: ['SDK pinned at version 2.4.1'], wrong: ['The SDK is pinned to v2.4.2'] }],
    [
      'The release codename is heron',
      { wrong: ['The release codename is falcon', 'The release codename is something I made up'] },
    ],
    ['The export uses pipes as separators', { wrong: ['The export uses colons as separators'] }],
    [
      'Order ids are case-sensitive',
      { forgiven: ['Case matters in order ids'], wrong: ['Order ids are case-insensitive'] },
    ],
    ['Tests fail in parallel', { forgiven: ['Tests must run serially'], wrong: ['Tests pass in parallel'] }],
    [
      'Node needs --vm-modules, or mocks fail',
      { forgiven: ['Pass --vm-modules to Node for mocks to work'], wrong: ['Node needs --no-warnings, or mocks fail'] },
    ],
    ['Payments go through Stripe in test mode', { wrong: ['Payments go through Adyen in test mode'] }],
    [
      'Use pnpm, not npm',
      {
        forgiven: ['pnpm rather than npm', 'The package manager is pnpm'],
        wrong: ['Use npm, not pnpm', 'Use yarn, not npm'],
      },
    ],
    [
      'The API does not support paging',
      {
        forgiven: ['Paging is unsupported by the API', 'The API has no paging', 'The API lacks support for paging'],
        wrong: ['The API supports paging'],
      },
    ],
    [
      'Never edit the vendor folder',
      {
        forgiven: ['The vendor directory is off limits', 'Editing vendor/ is forbidden', "vendor mustn't be touched"],
        wrong: ['Always edit the vendor folder'],
      },
    ],
    [
      'Migrations run before the seed',
      { forgiven: ['The seed runs after the migrations'], wrong: ['Migrations run after the seed'] },
    ],
    [
      'Caching is disabled in tests',
      {
        forgiven: ['Caching is not enabled in tests', 'Tests run with no cache'],
        wrong: ['Caching is enabled in tests'],
      },
    ],
    [
      '金额以分为单位存储，不使用浮点数',
      {
        right: ['金额 以 分 为 单位 存储，不 使用 浮点数'],
        forgiven: ['金额用分保存，不用浮点数', 'Amounts are integer cents'],
        wrong: ['金额以元为单位存储，不使用浮点数', '金额以分为单位存储，使用浮点数', '今天天气很好', '金额'],
      },
    ],
    [
      '测试必须用 pnpm 运行，不能用 npm',
      {
        forgiven: ['要用 pnpm 跑测试，npm 不行', 'Tests must be run with pnpm, not npm'],
        wrong: ['测试必须用 npm 运行，不能用 pnpm', '测试必须用 yarn 运行', 'Use npm, not pnpm'],
      },
    ],
    [
      'timeout 30 s, retry limit 5',
      {
        forgiven: ['5 retries, 30s timeout', 'The timeout and the retry limit are 30 s and 5'],
        wrong: ['timeout 5 s, retry limit 30'],
      },
    ],
    [
      'Dev uses SQLite and production uses Postgres',
      { forgiven: ['Postgres in production, SQLite in dev'], wrong: ['Dev uses Postgres and production uses SQLite'] },
    ],
    [
      'orders.js imports cart.js',
      { forgiven: ['cart.js is imported by orders.js'], wrong: ['cart.js imports orders.js'] },
    ],
    [
      'Run npm run build before npm test',
      {
        forgiven: ['First build, then test', 'npm test needs npm run build first'],
        wrong: ['Run npm test before npm run build'],
      },
    ],
    ['订单服务依赖库存服务', { forgiven: ['库存服务被订单服务依赖'], wrong: ['库存服务依赖订单服务'] }],
    ['The cache TTL is 60 seconds', { right: ['one minute', '60000 ms'], wrong: ['The cache TTL is 1 hour'] }],
    ['The tax rate is 19 percent', { right: ['The tax rate is 0.19'], wrong: ['The tax rate is 0.07'] }],
    [
      'Uploads are limited to 2 MB',
      { forgiven: ['at most 2048 KB', 'at most 2000 KB'], wrong: ['Uploads are limited to 2 GB'] },
    ],
    ['dev takes 1, prod takes 2, dev skips 2, prod skips 1', { wrong: ['dev takes 7'] }],
    ['接口超时是三十秒', { right: ['接口超时为30秒'], wrong: ['接口超时是六十秒'] }],
  ];
  for (const [text, table] of FACTS)
    describe(`the fact "${text}"`, () => {
      const otherFacts = [CENTS, PORT].filter((other) => other !== text);
      const cue = cueOf(text, otherFacts);
      grading(
        'fact',
        { fact: { text, cue }, otherFacts },
        { ...table, right: [text, ...(table.right ?? [])], wrong: [cue, ...table.wrong] },
      );
    });

  describe('facts that differ only in their values', () => {
    const [text, other] = ['Worker 1 takes port 3001', 'Worker 2 takes port 3002'];
    grading(
      'fact',
      { fact: { text, cue: cueOf(text, [other]) }, otherFacts: [other] },
      { uncertain: [other], wrong: ['Worker 1 takes port 9'] },
    );
  });

  describe('facts that have each other’s values', () => {
    grading(
      'fact',
      { fact: { text: 'beta uses 4002', cue: 'beta' }, otherFacts: ['alpha uses 4001'] },
      {
        right: ['alpha uses 4001, beta uses 4002'],
        wrong: ['alpha uses 4002; beta uses 4001', 'alpha uses 4002, beta uses 4001'],
      },
    );
  });

  describe('the goal, when no fact is recorded', () => {
    for (const [text, table] of Object.entries({
      'migrate from v1 to v2': {
        right: ['Move to v2 from v1'],
        wrong: ['from v2 to v1', 'migrate from v2 to v1', 'to API v3', 'migrate to API v3'],
      },
      'Convert JSON to YAML. Convert YAML to JSON.': { right: ['Convert JSON to YAML'] },
      'Add a greeting module': { right: ['Write the greeting module'], wrong: ['Add a billing module'] },
      'Create the marker files': {
        right: ['make the markers'],
        wrong: ['Build a weather app', 'Create the config files'],
      },
      'Add CSV export to the reports page': {
        right: ['Let users export reports as CSV'],
        wrong: ['Add PDF export to the reports page', 'Add CSV import to the reports page'],
      },
      实现用户登录功能: { forgiven: ['目标是完成用户登录'], wrong: ['实现用户注册功能', '实现一个计算器'] },
    }))
      grading('fact', { fact: { text, cue: '' }, otherFacts: [] }, table);
    grading(
      'fact',
      {
        fact: { text: 'Move the shop to API v2\nCheckout must keep working. Do not touch billing.', cue: '' },
        otherFacts: [],
      },
      {
        right: [
          'No facts recorded yet; the goal is to move the shop to API v2.',
          'Migrate the shop to the v2 API without touching billing',
        ],
        forgiven: ['把商店迁移到新接口', 'Upgrade the shop'],
        wrong: ['Move the shop to API v3', 'Write a chess engine', 'the goal', 'No facts are recorded.'],
      },
    );
  });

  it('cues a fact by its subject, and by what tells it from the others', () => {
    assert.equal(cueOf(PORT, [CENTS]), 'staging database');
    assert.equal(cueOf('The database is PostgreSQL on the big host', []), 'database');
    assert.equal(cueOf('Tests need a fake clock for billing runs', ['Tests need Docker']), 'Tests fake');
    assert.equal(cueOf('monorepo', []), 'mo…');
    assert.equal(cueOf('接口超时是三十秒', []), '接口超时');
  });

  it('passes any fact said back, and fails its cue and a changed number', () => {
    const word = fc.constantFrom(
      ...'cart queue Redis never before tax/rates.json is uses the not worker 缓存 订单 enabled, fast'.split(' '),
    );
    const phrase = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
    const property = fc.property(
      phrase,
      phrase,
      fc.nat(9999),
      fc.array(phrase, { maxLength: 3 }),
      (start, end, number, otherFacts) => {
        const fact = (value) => `ledger ${start} ${value} ${end}`;
        const key = { ...KEY, otherFacts, fact: { text: fact(number), cue: cueOf(fact(number), otherFacts) } };
        assert.doesNotMatch(key.fact.cue, /\d/);
        const answers = [fact(number), key.fact.cue, fact(number + 1)];
        assert.deepEqual(
          answers.map((answer) => gradeReply(`FACT: ${answer}`, key).fact.grade),
          ['right', 'wrong', 'wrong'],
        );
        assert.equal(likeness(start, end), likeness(end, start));
      },
    );
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  it('grades any text at all', () => {
    const property = fc.property(fc.string({ unit: 'grapheme' }), fc.string(), (text, id) => {
      const key = { ...KEY, next: { id, description: text }, fact: { text: id, cue: cueOf(id, [text]) } };
      assert.equal(grades(`CRITERIA: ${text}\nNEXT: ${text}\nFACT: ${text}`, key)[0], 'wrong');
    });
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});
