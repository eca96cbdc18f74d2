// What a step costs on another machine, and whether a mission ends right with its link cut at random moments.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, startScriptedModel } from '../../examples/scripted-model/server';
import { environmentFor, eventsIn, longhaul } from '../support/cli';
import { laptopWith, startSshd, withMachines } from '../support/laptop';
import { scratchFolder, scratchRepository } from '../support/scratch';

const TIMES = 30;
const STEPS = {
  read: (n) => call('read', { path: `${n}.txt` }),
  write: (n) => call('write', { path: `new-${n}.txt`, content: `${n}\n` }),
  shell: (n) => call('shell', { command: `echo ${n} > ran-${n}.txt` }),
};
const FILES = Object.fromEntries(Array.from({ length: TIMES }, (_, n) => [`${n}.txt`, `Line ${n}.\n`.repeat(100)]));
const PARTS = 12;

export async function measureMachines(goal) {
  if (process.platform !== 'linux') return;
  console.log(`\nFrom one model reply to the next request: the median of ${TIMES} steps, in milliseconds`);
  for (const [title, roundTripMs] of [['local'], ['sshd on loopback', 0], ['sshd with 30 ms a round trip', 30]]) {
    console.log(`  ${title}: ${await stepCosts(roundTripMs)}`);
  }
  await cutAtRandom(goal);
}

async function stepCosts(roundTripMs) {
  const steps = Object.entries(STEPS).flatMap(([kind, step]) =>
    Array.from({ length: TIMES }, (_, n) => ({ kind, call: step(n) })),
  );
  const times = [];
  const sshd = roundTripMs === undefined ? undefined : await startSshd({ roundTripMs });
  const { code, output } = await mission(sshd, ['true'], () => {
    times.push(performance.now());
    return steps[times.length - 1]?.call ?? call('handoff', { summary: 'Done.' });
  });
  if (code !== 0) throw new Error(`The mission did not reach done:\n${output.slice(-2000)}`);
  const medianOf = (kind) =>
    steps.flatMap((step, at) => (step.kind === kind ? times[at + 1] - times[at] : [])).sort((a, b) => a - b)[TIMES / 2];
  return Object.keys(STEPS)
    .map((kind) => `${kind} ${medianOf(kind).toFixed(0)}`)
    .join(', ');
}

/** About every other request to the model is followed by a cut, a seeded while later. */
async function cutAtRandom(goal) {
  console.log(`\nA mission of ${PARTS} slices whose link is cut at random moments`);
  const sshd = await startSshd();
  let [seed, isDue] = [Number(process.env.SEED ?? 1), false];
  const cutSoon = async () => {
    seed = (seed * 48271) % (2 ** 31 - 1);
    if (seed % 2 === 0) return;
    isDue = true;
    await sleep(seed % 1000);
    sshd.cable.pull();
    sshd.cable.plug();
    isDue = false;
  };
  const checks = Array.from({ length: PARTS }, (_, n) => `sleep 0.1; test -f part-${n}`);
  const { code, output, root } = await mission(sshd, checks, ({ messages }, folder) => {
    if (!isDue) void cutSoon();
    const part = [
      ...messages
        .map(({ text }) => text)
        .join()
        .matchAll(/Make (part-\d+)/g),
    ].at(-1)[1];
    const isMade = readdirSync(folder).includes(part);
    return isMade ? call('handoff', { summary: 'Done.' }) : call('shell', { command: `sleep 0.1; touch ${part}` });
  });
  const events = await eventsIn(root);
  const count = (...types) => events.filter(({ type }) => types.includes(type)).length;
  console.log(`  ${count('machine_reached')} cuts, ${count('command_interrupted')} of them under a command`);
  goal(code === 0, code === 0 ? 'it is done' : `it is not done:\n${output.slice(-2000)}`);
  const alarms = count('handoff_refused', 'fix_planned', 'recovery_started', 'violation_recorded', 'mission_paused');
  goal(alarms === 0, `${alarms} refused handoffs, fixes, recoveries, violations and pauses`);
}

/** One feature for each check. With no `sshd` it is local. */
async function mission(sshd, checks, develop) {
  const plan = scratchFolder({
    'contract.md': checks.map((check, n) => `### VAL-${n}: Part ${n}\nCheck: \`${check}\`\n`).join('\n'),
    'features.json': checks.map((_, n) => ({
      id: `f${n}`,
      milestone: 'm',
      description: `Make part-${n}.`,
      fulfills: [`VAL-${n}`],
    })),
  });
  const laptop = laptopWith(FILES);
  const root = sshd ? scratchRepository() : laptop.root;
  const model = await startScriptedModel((request) =>
    request.tools.includes('handoff') ? develop(request, laptop.root) : call('verdict', {}),
  );
  const files = ['--contract', join(plan, 'contract.md'), '--features', join(plan, 'features.json')];
  const args = ['run', 'Do the work.', ...files, '--yes', ...(sshd ? ['--machine', 'laptop'] : [])];
  const env = { ...environmentFor(model), ...(sshd && withMachines({ laptop: sshd.through(laptop.command) })) };
  const result = await longhaul(root, args, env);
  sshd?.close();
  await model.close();
  return { ...result, root };
}
