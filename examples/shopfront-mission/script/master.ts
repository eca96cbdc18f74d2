import type { Answer, ScriptedRequest } from '../../scripted-model/script';
import { NO_BROWSER } from '../machine';
import { CONTRACT, FEATURES, PAGE_ORDER, SURVEY, V1_CALL } from './plan';
import { cueOf, nextMove, note, read, type Scene, use } from './scene';

const APPROACH =
  'Move the files that only read first, then orders and refunds, and last the cart and the catalog, on which the ' +
  'others depend. Refunds get their tests before they move, so that the tests describe what the shop does today.';

const LOOKING_AROUND: Scene = [
  read('README.md', 'docs/field-mapping.md'),
  use('search', { pattern: V1_CALL }),
  use('search', { pattern: String.raw`from '\./`, path: 'src/checkout' }),
  read('src/payments/gateway.js', 'legacy/export-orders.js', 'tests'),
  use('survey', SURVEY),
  note('fact', 'v1 has amounts as decimal strings and v2 as whole cents. The API keeps the decimal strings.'),
];

function planning(hasBrowser: boolean): Scene {
  const canBeTried = (id: string): boolean => hasBrowser || id !== PAGE_ORDER;
  return [
    ...LOOKING_AROUND,
    use('contract', { ...CONTRACT, assertions: CONTRACT.assertions.filter(({ id }) => canBeTried(id)) }),
    use('features', { features: FEATURES.map((each) => ({ ...each, fulfills: each.fulfills.filter(canBeTried) })) }),
    use('propose', { summary: hasBrowser ? APPROACH : `${APPROACH} ${NO_BROWSER}` }),
  ];
}

const REVISION: Scene = [
  use('propose', { summary: `A scripted model cannot act on a comment, so the plan stays as it is. ${APPROACH}` }),
];

export function master(request: ScriptedRequest): Answer {
  const cue = cueOf(request, /^## Your task$/m);
  const told = [request.system, ...request.messages.map(({ text }) => text)].join('\n');
  return nextMove(cue.brief.includes('Revise the plan') ? REVISION : planning(!told.includes(NO_BROWSER)), cue);
}
