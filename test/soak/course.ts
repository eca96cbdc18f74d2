import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fold } from '../../src/domain/fold';
import { statusReport } from '../../src/domain/status';
import { readIn } from '../support/cli';
import { git, scratchFolder } from '../support/scratch';
import { restoreMoment } from './moments.cjs';
import { openShop, RUN } from './shop';

/** The stretches of the example's journal, in order. Each ends with a landmark. */
export const STRETCHES = [
  'the plan',
  'the baseline',
  'slice receipt',
  'slice history',
  'slice pricing',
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

export const GATE = STRETCHES.length - 1;

export function isLandmark({ type }) {
  return ['plan_approved', 'baseline_recorded', 'slice_finished', 'validation_finished'].includes(type);
}

/** Lets a runner go on to the end of a stretch, and kills it there. After the gate it leaves by itself. */
export async function runThrough(runner, stretch, earlier = []) {
  let left = stretch + 1 - earlier.filter(isLandmark).length;
  if (stretch === GATE) return runner.ended;
  if (left > 0) await runner.reach((event) => isLandmark(event) && --left === 0);
  return runner.kill('runner');
}

/** Runs the example with no fault, through the stretch `last`. With `keepsMoments`, the disk can be put back to any event. */
export async function undisturbed(last = GATE, { keepsMoments = false } = {}) {
  const shop = await openShop();
  const store = scratchFolder();
  const keeping = { node: ['--require', join(__dirname, 'moments.cjs')], env: { SOAK_MOMENTS: store } };
  try {
    const { said } = await runThrough(shop.start([...RUN, '--yes'], keepsMoments ? keeping : {}), last);
    await shop.assertClean();
    const { history } = shop.read();
    assert.ok(history.filter(isLandmark).length > last, said);
    return { shop, history, files: filesOf(shop.root), restore: (seq) => restoreMoment(shop.root, store, seq) };
  } catch (error) {
    await shop.close();
    throw error;
  }
}

/** Holds a mission that met faults against one that met none, at the end of a stretch. */
export function assertSameCourse(shop, reference, stretch, { code, said }) {
  const { history } = shop.read();
  assert.ok(history.filter(isLandmark).length > stretch, `The runner ended with ${code}: ${said}`);
  assert.deepEqual(outcomeOf(history, stretch), outcomeOf(reference.history, stretch));
  if (stretch < GATE) return;
  assert.equal(code, 0, said);
  assert.deepEqual(filesOf(shop.root), reference.files);
  const { id, notes } = shop.read().mission;
  assert.match(readIn(shop.root, '.agent/missions', id, 'REPORT.md'), /The gate passed/);
  const kept = readIn(shop.root, '.agent/FACTS.md');
  assert.equal(kept.match(/^- /gm).length, notes.filter(({ kind }) => kind === 'fact').length, kept);
}

/** What no fault may change. The number of requests, commands and compactions may. */
function outcomeOf(history, stretch) {
  const events = history.slice(0, history.filter(isLandmark)[stretch].seq);
  const mission = fold(structuredClone(events));
  const { status, features, assertions, strays } = statusReport(mission, null);
  const of = (wanted) => events.filter(({ type }) => type === wanted);
  const distinct = (values) => [...new Set(values)];
  return {
    status,
    features,
    strays,
    assertions: assertions.map(({ id, status }) => `${id} ${status}`),
    slices: mission.slices.map(({ id, feature, before, handoff: { outcome, after, changes } }) => ({
      ...{ id, feature, outcome, before, after },
      paths: changes.map(({ path }) => path),
    })),
    validations: of('validation_finished').map(({ milestone, failures }) => [
      milestone,
      failures.map(({ subject }) => subject),
    ]),
    proven: mission.proof?.snapshot,
    // Each compaction notes a decision.
    notes: distinct(mission.notes.filter(({ kind }) => kind !== 'decision').map(({ text }) => text)),
    findings: mission.findings.map(({ text, state }) => `${state}: ${text}`),
    violations: distinct(mission.violations.map(({ path, outcome }) => `${path} ${outcome}`)),
    questions: events.flatMap(({ type }) =>
      ['plan_proposed', 'plan_approved', 'review_requested', 'slice_reviewed'].includes(type) ? type : [],
    ),
  };
}

/** Every file outside `.git` and `.agent`, and what the owner's git has. */
function filesOf(root) {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name).slice(root.length + 1));
  return {
    ...Object.fromEntries(
      paths
        .filter((path) => !/^\.(git|agent)\b/.test(path))
        .map((path) => [path, readFileSync(join(root, path), 'utf8')]),
    ),
    '.git': git(root, 'log', '--all', '--format=%s') + git(root, 'diff', '--cached', '--name-only'),
  };
}
