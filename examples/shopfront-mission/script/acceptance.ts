import type { Answer, ScriptedRequest } from '../../scripted-model/script';
import { V1_CALL } from './plan';
import { cueOf, nextMove, read, use } from './scene';

/** No test has that many orders, so only a reader of the diff can notice. */
export const CUT_HISTORY = {
  kind: 'defect',
  path: 'src/checkout/history.js',
  line: 14,
  text: 'The loop stops at 100 orders. v1 gave them all, so the bookkeeping export would silently lose the rest.',
};

/** Reviews a slice or a milestone. */
export function acceptance(request: ScriptedRequest): Answer {
  const cue = cueOf(request, /^# .*review/im);
  if (!/^# Review of slice .*\n+## What the developer was asked to do\n+history:/.test(cue.brief))
    return nextMove([use('search', { pattern: V1_CALL }), use('verdict', {})], cue);
  const isCut = cue.results[0]?.[0]?.includes('orders.length < 100');
  const verdict = use('verdict', { findings: isCut ? [CUT_HISTORY] : [] });
  return nextMove([read(CUT_HISTORY.path, 'src/commerce/v1.js'), verdict], cue);
}
