import type { Answer, ScriptedRequest } from '../../scripted-model/script';
import { CONTRACT, FEATURES, SURVEY } from './plan';
import { cueOf, nextMove, note, read, type Scene, use } from './scene';

const APPROACH =
  'Move the files that only read first, then orders and refunds, and last the cart and the catalog, on which the ' +
  'others depend. Refunds get their tests before they move, so that the tests describe what the shop does today.';

const PLANNING: Scene = [
  read('README.md', 'docs/field-mapping.md'),
  use('search', { pattern: String.raw`\bv1\.\w+\(` }),
  use('search', { pattern: String.raw`from '\./`, path: 'src/checkout' }),
  read('src/payments/gateway.js', 'legacy/export-orders.js', 'tests'),
  use('survey', SURVEY),
  note('fact', 'v1 has amounts as decimal strings and v2 as whole cents. The API keeps the decimal strings.'),
  use('contract', CONTRACT),
  use('features', { features: FEATURES }),
  use('propose', { summary: APPROACH }),
];

const REVISION: Scene = [
  use('propose', { summary: `A scripted model cannot act on a comment, so the plan stays as it is. ${APPROACH}` }),
];

export function master(request: ScriptedRequest): Answer {
  const cue = cueOf(request, /^## Your task$/m);
  return nextMove(cue.brief.includes('Revise the plan') ? REVISION : PLANNING, cue);
}
