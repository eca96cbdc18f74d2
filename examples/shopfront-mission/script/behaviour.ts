import type { Answer, ScriptedRequest } from '../../scripted-model/script';
import { PAGE_ORDER, REFUND_FLOW } from './plan';
import { cueOf, type Move, nextMove, type Scene, use } from './scene';

/** How one assertion is tried. `seen` is what the shop has answered so far, and the judgement follows from it. */
interface Trial {
  id: string;
  moves(seen: string): Scene;
  expected: RegExp;
  claim: string;
}

const post = (url: string, body: object): Move => use('http', { method: 'POST', url, body: JSON.stringify(body) });

const REFUNDS: Trial = {
  id: REFUND_FLOW,
  moves(seen) {
    const [cart, order] = ['cart_id', 'order_id'].map((name) => new RegExp(`"${name}": ?"(\\w+)"`).exec(seen)?.[1]);
    return [
      post('/api/carts', {}),
      post(`/api/carts/${cart}/items`, { sku: 'sencha', qty: 2 }),
      post('/api/orders', { cart_id: cart, email: 'ada@example.com', country: 'US' }),
      ['10.00', '19.90', '0.01'].flatMap((amount) => post(`/api/orders/${order}/refunds`, { amount })),
    ];
  },
  expected: /"total": ?"29\.90".*"refunded": ?"10\.00".*"refunded": ?"29\.90".*Status: 409/s,
  claim: 'An order of 29.90 is refunded as 10.00 and 19.90, and one cent more is refused with 409.',
};

const ADD_SENCHA = { action: 'click', target: 'button "Add Sencha, 100 g"' };

const ORDER_ON_PAGE: Trial = {
  id: PAGE_ORDER,
  moves: () => [
    use('browser', {
      url: '/',
      steps: [
        ADD_SENCHA,
        ADD_SENCHA,
        { action: 'wait', target: '25.00' },
        { action: 'fill', target: 'textbox "Email"', value: 'ada@example.com' },
        { action: 'fill', target: 'textbox "Coupon"', value: 'TEATIME' },
        { action: 'click', target: 'button "Place order"' },
        { action: 'wait', target: 'Discount' },
      ],
    }),
  ],
  expected: /Discount +-2\.50\s+Shipping +4\.90\s+Total +27\.40/,
  claim: 'The page shows a receipt with a discount of 2.50, shipping of 4.90 and a total of 27.40.',
};

/** Tries the assertions that have no check, on the shop that the runner has started. */
export function behaviour(request: ScriptedRequest): Answer {
  const cue = cueOf(request, /^# .*trial/im);
  const scene: Scene = [];
  const assertions = [];
  for (const trial of [REFUNDS, ORDER_ON_PAGE].filter(({ id }) => cue.brief.includes(id))) {
    const start = scene.length;
    scene.push(...trial.moves(cue.results.slice(start).flat().join('\n')));
    assertions.push(judge(trial, cue.results.slice(start, scene.length).flat().join('\n')));
  }
  return nextMove([...scene, use('verdict', { assertions })], cue);
}

function judge({ id, expected, claim }: Trial, seen: string): object {
  const passed = expected.test(seen);
  const evidence = [...seen.matchAll(/\[evidence (E\d+)\]/g)].map((match) => match[1]);
  return { id, passed, evidence, reason: passed ? claim : `The shop did not do this: ${claim}` };
}
