// What a step costs beside a bare client, and how costs grow with a mission's length and a repository's size.
import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { call, startScriptedModel } from '../../examples/scripted-model/server';
import { cleanEnvironment, environmentFor, longhaul } from '../support/cli';
import { git, scratchFolder, scratchRepository } from '../support/scratch';
import { longMission } from './long-mission';

const KINDS = {
  read: (n) => call('read', { path: `src/0/${n}.txt` }),
  write: (n) => call('write', { path: `new-${n}.txt`, content: `${n}\n` }),
  shell: (n) => call('shell', { command: `cat new-${n}.txt` }),
};

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const times = (ratio) => `${ratio.toFixed(2)} times`;

function timed(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

const filesOf = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`src/${Math.floor(n / 100)}/${n}.txt`, text(n)]));

export async function besideBareClient() {
  console.log('\nFrom one request to the next: the median of 70 steps of each kind, in milliseconds');
  const files = filesOf(100, (n) => `Line ${n}.\n`.repeat(100));
  for (const [title, client] of [
    ['A bare client', bareClient],
    ['Longhaul', mission],
  ]) {
    const costs = Object.entries(await stepCosts(client, scratchRepository(files), 70));
    console.log(`  ${title}: ${costs.map(([kind, cost]) => `${kind} ${cost.toFixed(1)}`).join(', ')}`);
  }
}

export async function manyFiles(goal) {
  console.log('\nA repository of 100,000 files');
  const few = await stepCosts(mission, scratchRepository(filesOf(100, String)), 20);
  const root = scratchRepository(filesOf(100_000, String));
  const many = await stepCosts(mission, root, 20);
  const status = median(Array.from({ length: 21 }, () => timed(() => git(root, 'status', '--porcelain'))));
  const fence = many.shell - few.shell;
  console.log(`  git status takes ${status.toFixed(0)} ms. Steps: ${JSON.stringify(many, rounded)} ms`);
  goal(fence <= 1.5 * status, `the size adds ${times(fence / status)} a git status to a shell step (goal: 1.5)`);
}

const rounded = (_, value) => (typeof value === 'number' ? Math.round(value) : value);

async function stepCosts(client, root, rounds) {
  const steps = Array.from({ length: rounds }, (_, n) =>
    Object.entries(KINDS).map(([kind, step]) => [kind, step(n)]),
  ).flat();
  const asked = [];
  const model = await startScriptedModel(({ tools }) => {
    if (!tools.includes('handoff')) return call('verdict', {});
    model.requests.length = 0;
    return steps[asked.push(performance.now()) - 1]?.[1] ?? call('handoff', { summary: 'Done.' });
  });
  await client(root, environmentFor(model)).finally(() => model.close());
  const costOf = (kind) => median(steps.flatMap(([each], at) => (each === kind ? asked[at + 1] - asked[at] : [])));
  return Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, costOf(kind)]));
}

function bareClient(cwd, env) {
  return promisify(execFile)(process.execPath, [join(__dirname, 'bare-client.mjs')], {
    cwd,
    env: cleanEnvironment(env),
  });
}

async function mission(root, env) {
  const plan = scratchFolder({
    'contract.md': '### VAL-1: It is written\nCheck: `test -f new-0.txt`\n',
    'features.json': [{ id: 'work', milestone: 'all', description: 'Do the work.', fulfills: ['VAL-1'] }],
  });
  const files = ['--contract', join(plan, 'contract.md'), '--features', join(plan, 'features.json')];
  const { code, output } = await longhaul(root, ['run', 'Work.', ...files, '--yes', '--context-window', '400000'], env);
  if (code !== 0) throw new Error(`The mission did not reach done:\n${output.slice(-2000)}`);
}

export async function manySteps(goal) {
  console.log('\nA mission of over 2,000 steps, in a window of 32,000 tokens');
  const steps = [];
  const { code, output } = await longMission({
    ...{ slices: 130, window: 32_000, reads: 14, readTokens: 100 },
    onStep(step, pid) {
      const memory = steps.length % 20 === 0 ? Number(execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`])) : undefined;
      steps.push({ ...step, memory, ready: performance.now() });
    },
  });
  if (code !== 0) throw new Error(`The mission did not reach done:\n${output.slice(-2000)}`);
  const stretch = (end) =>
    steps.slice(end - 300, end).map((step, at) => ({ ...step, cost: steps[end - 299 + at].at - step.ready }));
  // The first hundred steps would flatter it, since their code is not yet optimised.
  const [early, late] = [stretch(400), stretch(2050)];
  const isLike = (a, b) => a.tool === b.tool && Math.abs(a.bytes - b.bytes) < 4000;
  const ratios = late.flatMap((step) => {
    const like = early.filter((each) => isLike(each, step));
    return like.length > 0 ? step.cost / median(like.map(({ cost }) => cost)) : [];
  });
  goal(median(ratios) <= 1.2, `a step near 2,000 costs ${times(median(ratios))} an early one of its size (goal: 1.2)`);
  const memoryIn = (some) => median(some.flatMap(({ memory }) => memory ?? [])) / 1024;
  const [first, middle, last] = [early, stretch(1200), late].map(memoryIn);
  const series = [first, middle, last].map((size) => size.toFixed(0)).join(', ');
  goal(last <= 1.2 * first, `memory near steps 250, 1,050 and 1,900: ${series} MiB (goal: within 1.2 times)`);
}
