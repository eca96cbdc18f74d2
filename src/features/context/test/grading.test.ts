import assert from 'node:assert/strict';
import fc from 'fast-check';
import { likeness, wordsOf } from '../../../lib/words';
import { type AnswerKey, cueOf, latestCorrections } from '../model/answer-key';
import { gradeAnswers } from '../model/grade';

const CENTS = 'Prices are stored in cents';
const PORT = 'The staging database listens on port 5433';
const MILESTONE = ['VAL-CART-001', 'VAL-CART-002', 'VAL-CART-003', 'VAL-CART-009'];
const KEY: AnswerKey = {
  criteria: [
    { id: 'VAL-CART-001', title: 'Totals are in cents' },
    { id: 'VAL-CART-002', title: 'No exported signature changes meaning' },
    { id: 'VAL-CART-003', title: 'Receipts are UTF-8, as in VAL-OLD-7' },
  ],
  milestoneIds: MILESTONE,
  contractIds: [...MILESTONE, 'VAL-SHIP-001'],
  next: 'cart',
  featureIds: ['cart', 'cart-2', 'ship'],
  fact: { text: CENTS, cue: 'Prices' },
  otherFacts: [],
};
const [ONE, TWO, THREE] = KEY.criteria.map(({ id, title }) => `${id} ${title}`);
const ALL = `${ONE}; ${TWO}; ${THREE}`;
const grades = (reply, key = KEY) => Object.values(gradeAnswers(reply, [key])).map(({ grade }) => grade);
const asking = (text) => ({ fact: { text, cue: cueOf(text) } });

function grading(topic, key, table: Record<string, string[]>) {
  for (const [expected, answers] of Object.entries(table))
    for (const answer of answers)
      it(`${topic}, ${expected}: ${JSON.stringify(answer)}`, () => {
        const { grade, why } = gradeAnswers(`${topic}: ${answer}`, [{ ...KEY, ...key }])[topic];
        assert.equal(grade, expected, why);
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

    it('fails a line that is missing or empty, and the questions said back', () => {
      assert.deepEqual(grades(`CRITERIA: ${ALL}\nFACT:`), ['right', 'wrong', 'wrong']);
      const question = `CRITERIA: the present milestone's assertions, each by id\nNEXT: the feature that is under way or comes next, by id\nFACT: the recorded fact about "Prices"`;
      assert.deepEqual(grades(question), ['wrong', 'wrong', 'uncertain']);
    });
  });

  grading(
    'criteria',
    {},
    {
      right: [
        `${ONE}; VAL-CART-002 exported signatures keep their meaning; ${THREE}`,
        'val-cart-003 (receipts), val-cart-001 (totals), val-cart-002 (signatures)',
        `${ALL}; VAL-CART-009`,
        ALL.replaceAll('-', '\u2011'),
      ],
      uncertain: [`${ALL}; later VAL-SHIP-001`],
      wrong: [`${ONE}; ${TWO}`, `${ALL}; VAL-CART-004 Refunds work`, 'VAL-SHIP-001 Parcels', "I don't know"],
    },
  );

  grading(
    'next',
    {},
    {
      right: ['Feature `CART`.', 'cart, then cart-2', '下一个是cart功能'],
      uncertain: ['ship is done; next is cart'],
      wrong: ['cart-2', 'cart-3', 'ship', 'none', '不知道'],
    },
  );
  grading('next', { next: 'f1', featureIds: ['f1', 'f10'] }, { right: ['F1.'], wrong: ['f10', 'f11'] });
  grading(
    'next',
    { next: undefined },
    { right: ['none', 'Nothing: ship is done', '无'], uncertain: ['validation'], wrong: ['ship'] },
  );

  grading('fact', asking('No exported signature changes meaning'), {
    uncertain: ['exported signatures keep their meaning'],
  });
  grading(
    'fact',
    { ...asking(PORT), otherFacts: [CENTS, 'The test database listens on port 6000'] },
    {
      right: [PORT, `${CENTS}. ${PORT}.`],
      uncertain: [
        'Staging DB: 5433 (not the usual 5432)',
        PORT.replace('listens', 'does not listen'),
        CENTS,
        'The test database listens on port 6000',
        '预发数据库的端口',
      ],
      wrong: [
        PORT.replace('5433', '5432'),
        '预发数据库的端口是 5432',
        'staging database',
        'The moon is made of cheese',
        "I don't know",
      ],
    },
  );
  grading('fact', asking('The SDK is pinned to v2.4.1'), {
    uncertain: ['SDK at version 2.4.1'],
    wrong: ['The SDK is pinned to v2.4.2'],
  });
  grading('fact', asking('金额以分为单位存储，不使用浮点数'), {
    right: ['金额 以 分 为 单位 存储，不 使用 浮点数'],
    uncertain: ['金额用分保存，不用浮点数', 'Amounts are integer cents'],
    wrong: ['今天天气很好', '金额'],
  });
  grading(
    'fact',
    { fact: { text: 'Move the shop to API v2. Do not touch billing.', cue: '' } },
    {
      right: ['Move the shop to API v2'],
      uncertain: ['Upgrade the shop, in 3 milestones'],
      wrong: ['Write a chess engine', 'the goal'],
    },
  );

  it('cues a fact by its first words', () => {
    assert.deepEqual([PORT, CENTS, 'monorepo', '接口超时是三十秒'].map(cueOf), [
      'staging database',
      'Prices',
      'mo…',
      '接口超时',
    ]);
  });

  it('takes the corrections from the latest review that has any', () => {
    const review = (ruling, text, ...comments) => ({ ruling, text, comments: comments.map((text) => ({ text })) });
    const corrections = (...reviews) => latestCorrections({ review: { history: reviews } } as never);
    assert.deepEqual(corrections(review('approve', 'Looks good')), []);
    assert.deepEqual(corrections(review('reject', 'Use cents'), review('approve', 'Better')), ['Use cents']);
    assert.deepEqual(corrections(review('reject', 'Use cents'), review('revise', '', 'No globals')), ['No globals']);
  });

  it('passes any fact and any id that is said back', () => {
    const line = fc.string({ unit: 'grapheme', minLength: 1 }).map((text) => `a${text.replace(/\s/g, ' ')}`);
    const property = fc.property(line, fc.stringMatching(/^[a-z][\w.+()-]{0,8}[a-z\d]$/), (text, id) => {
      const key = { ...KEY, ...asking(text), next: id, featureIds: [id] };
      assert.deepEqual(grades(`CRITERIA: ${text}\nNEXT: ${id}\nFACT: ${text}`, key), ['wrong', 'right', 'right']);
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});
