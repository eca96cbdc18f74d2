import type { Answer, ScriptedRequest } from '../../scripted-model/script';
import { REFUND_FLOW } from './plan';
import { cueOf, nextMove, shell, use } from './scene';

const TRY_REFUNDS = `node --input-type=module <<'END'
import { buy, post } from './tests/shop.js';
const order = (await buy({ sencha: 2 })).body;
console.log('paid', order.total);
for (const amount of ['10.00', '19.90', '0.01']) {
  const { status, body } = await post('/api/orders/' + order.order_id + '/refunds', { amount });
  console.log('refund', amount, '->', status, body.refunded ?? body.error);
}
END`;

const RIGHT_REFUNDS = /paid 29\.90\n.*-> 200 10\.00\n.*-> 200 29\.90\n.*-> 409 /;

export function acceptance(request: ScriptedRequest): Answer {
  const cue = cueOf(request, /^# .*review/im);
  const toJudge = cue.brief.split('## Assertions for you to judge')[1] ?? '';
  const search = use('search', { pattern: String.raw`\bv1\.\w+\(` });
  if (!toJudge.includes(REFUND_FLOW)) return nextMove([search, use('verdict', {})], cue);
  const verdict = use('verdict', { assertions: [judgeRefunds(cue.results[1]?.[0] ?? '')] });
  return nextMove([search, shell(TRY_REFUNDS), verdict], cue);
}

/** The judgement follows from what the shop really answered. */
function judgeRefunds(result: string): object {
  const passed = RIGHT_REFUNDS.test(result);
  return {
    id: REFUND_FLOW,
    passed,
    evidence: /\[evidence (E\d+)\]/.exec(result)?.slice(1) ?? [],
    reason: passed
      ? 'An order of 29.90 was refunded as 10.00 and 19.90, and one cent more was refused with 409.'
      : 'An order of 29.90 should allow refunds of 10.00 and 19.90 and refuse one cent more. The shop did otherwise.',
  };
}
