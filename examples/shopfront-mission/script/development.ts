import type { Answer, ScriptedRequest } from '../../scripted-model/script';
import { cueOf, handoff, nextMove, type Scene } from './scene';
import { CART, CATALOG } from './work/core';
import { ORDERS, REFUND_TESTS } from './work/payments';
import { FREE_SHIPPING_FIX, HISTORY, PRICING, RECEIPT } from './work/reads';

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

export function development(request: ScriptedRequest): Answer {
  const cue = cueOf(request, ASSIGNMENT);
  return nextMove(sceneFor(cue.brief), cue);
}

/** A fix is known by its evidence, since the runner chooses its id. */
function sceneFor(brief: string): Scene {
  const id = ASSIGNMENT.exec(brief)?.[1] ?? '';
  if (id.startsWith('fix-') && brief.includes('ships free from')) return FREE_SHIPPING_FIX;
  return SCENES.get(id) ?? UNSCRIPTED;
}
