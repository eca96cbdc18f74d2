import type { Answer, ScriptedRequest } from '../../scripted-model/script';
import { CUT_HISTORY } from './acceptance';
import { cueOf, handoff, nextMove, note, type Scene, takeOut } from './scene';
import { CART, CATALOG, LOOP } from './work/core';
import { ORDERS, REFUND_TESTS } from './work/payments';
import { FREE_SHIPPING_FIX, HISTORY, LIFT_LIMIT, PRICING, RECEIPT } from './work/reads';

const ASSIGNMENT = /^# Assignment: (\S+)/m;

const SCENES = new Map<string, Scene>([
  ['receipt', RECEIPT],
  ['history', HISTORY],
  ['pricing', PRICING],
  ['refund-tests', REFUND_TESTS],
  ['orders', ORDERS],
  ['cart', CART],
  ['catalog', CATALOG],
]);

const UNSCRIPTED: Scene = [handoff('The scripted model has no part for this assignment, and changed nothing.')];

/** The review runs beside Development, so its finding comes in a fixup or, if it is late, between two moves of a fix. */
export function development(request: ScriptedRequest): Answer {
  const { messages, wasMade } = takeOut(LIFT_LIMIT, request.messages);
  const isTold = messages.some(({ role, text }) => role === 'user' && text.includes(CUT_HISTORY.text));
  if (isTold && !wasMade) return { calls: LIFT_LIMIT };
  const cue = cueOf({ ...request, messages: takeOut(LOOP, messages).messages }, ASSIGNMENT);
  const scene = sceneFor(cue.brief);
  const isReminded = messages.some(({ role, text }) => role === 'user' && text.includes('The runner sees no progress'));
  if (scene === CART && cue.results.length === CART.length - 2 && !isReminded) return { calls: LOOP };
  return nextMove(scene, cue);
}

export function consolidate(): Answer {
  return {
    text: 'The slices so far follow the approved pattern. Next is the following feature.',
    calls: note(
      'decision',
      'Each module maps v2 fields itself, because a shared adapter would keep the v1 shapes alive.',
    ),
  };
}

/** A fix is known by its evidence, since the runner chooses its id. */
function sceneFor(brief: string): Scene {
  const id = ASSIGNMENT.exec(brief)?.[1] ?? '';
  if (id.startsWith('fix-') && brief.includes('ships free from')) return FREE_SHIPPING_FIX;
  if (id.startsWith('fixup-')) return [handoff('Return the whole order history\n\nThe loop stopped at 100 orders.')];
  return SCENES.get(id) ?? UNSCRIPTED;
}
