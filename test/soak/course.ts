import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readIn } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { restoreMoment } from './moments.cjs';
import { filesOf, outcomeOf } from './outcome';
import { IS_QUICK } from './setting';
import { openShop, RUN } from './shop';

/** The stretches of the example's journal, in order. Each ends with a landmark. */
export const STRETCHES = [
  'the plan',
  'the baseline',
  'slice receipt',
  'slice history',
  'slice pricing',
  'slice fixup-1',
  'the failing validation',
  'slice fix-1',
  'milestone reads',
  'slice refund-tests',
  'slice orders',
  'milestone payments',
  'slice cart',
  'slice catalog',
  'milestone core',
  'the gate',
];

const GATE = STRETCHES.length - 1;

/** How far the missions go. The quick ones meet the owner's two questions, a finding and a compaction. */
export const LAST = IS_QUICK ? STRETCHES.indexOf('slice fixup-1') : GATE;

export function isLandmark({ type }) {
  return ['plan_approved', 'baseline_recorded', 'slice_finished', 'validation_finished'].includes(type);
}

/** Lets a runner go on to the end of the last stretch, and kills it there. After the gate it leaves by itself. */
export async function runThrough(runner, earlier = []) {
  let left = LAST + 1 - earlier.filter(isLandmark).length;
  if (LAST === GATE) return runner.ended;
  if (left > 0) await runner.reach((event) => isLandmark(event) && --left === 0);
  return runner.kill('runner');
}

let reference;
after(async () => (await reference)?.shop.close());

/** The example with no fault, which runs once for all parts. Its disk can be put back to any event. */
export function undisturbed() {
  return (reference ??= runUndisturbed());
}

async function runUndisturbed() {
  const shop = await openShop();
  const store = scratchFolder();
  const keeping = { node: ['--require', join(__dirname, 'moments.cjs')], env: { SOAK_MOMENTS: store } };
  try {
    const { said } = await runThrough(shop.start([...RUN, '--yes'], keeping));
    await shop.assertClean();
    const all = shop.read().history;
    assert.ok(all.filter(isLandmark).length > LAST, said);
    const history = LAST === GATE ? all : through(all, LAST);
    return { shop, history, files: filesOf(shop.root), restore: (seq) => restoreMoment(shop.root, store, seq) };
  } catch (error) {
    await shop.close();
    throw error;
  }
}

export function through(history, stretch) {
  return history.slice(0, history.filter(isLandmark)[stretch].seq);
}

/** Holds a mission that met faults against the one that met none, at the end of a stretch. */
export function assertSameCourse(shop, reference, { code, said }, stretch = LAST) {
  const { history, mission } = shop.read();
  const reached = Math.min(stretch, history.filter(isLandmark).length - 1);
  // A mission that ends too soon has often gone astray before.
  if (reached >= 0)
    assert.deepEqual(outcomeOf(through(history, reached)), outcomeOf(through(reference.history, reached)));
  assert.equal(reached, stretch, `The runner ended with ${code}: ${said}`);
  if (stretch < GATE) return;
  assert.equal(code, 0, said);
  assert.deepEqual(filesOf(shop.root), reference.files);
  assert.match(readIn(shop.root, '.agent/missions', mission.id, 'REPORT.md'), /The gate passed/);
  const kept = readIn(shop.root, '.agent/FACTS.md');
  assert.equal(kept.match(/^- /gm).length, mission.notes.entries.filter(({ kind }) => kind === 'fact').length, kept);
}

export function isOver(stretch) {
  return stretch === GATE;
}
