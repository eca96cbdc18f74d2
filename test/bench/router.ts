import { setTimeout as sleep } from 'node:timers/promises';
import { audit, chatOf, playChat } from '../support/chat-day';
import { requestFor, ROLES, routerRig, seeded } from '../support/router';

const CHAT = chatOf({ messages: 300, requests: 20, inThreads: 0.4, seed: 7 });
const PACE = { gapMs: 100, routingMs: 400 };
const KILLS = 25;
const SLOW_MS = 4000;

const figure = (number) => Math.round(number).toLocaleString('en-US');

export async function benchRouter(goal, only?) {
  console.log('\nThe router. The models are scripted, Slack is a stand-in, and the missions are real.');
  for (const [name, part] of Object.entries({ passThrough, killed, sideBySide })) {
    if (!only || only === name) await part(goal);
  }
}

async function passThrough(goal) {
  const details = CHAT.filter(({ is }) => is === 'detail').length;
  console.log(`\n300 messages: 20 requests, ${details} in their threads, ${280 - details} of other talk`);
  const decisions = [];
  for (const isOn of [true, false]) {
    const played = await playChat({ chat: CHAT, triggers: { passThrough: isOn }, ...PACE });
    const { routing, triggers } = played.router;
    const all = [...triggers.values()];
    const judged = all.filter(({ id }) => played.judged.has(id)).length;
    const waits = all.map(({ at, decisions }) => Date.parse(decisions[0].at) - Date.parse(at)).sort((a, b) => a - b);
    const mean = waits.reduce((sum, wait) => sum + wait) / waits.length;
    console.log(
      `  pass-through ${isOn ? 'on ' : 'off'}: ${judged} shown to the model, in ${routing.calls} calls of ` +
        `${figure(routing.tokens)} tokens; a message waits ${figure(mean)} ms, and 95% at most ${figure(waits[284])} ms`,
    );
    expectWhole(goal, played);
    decisions.push(judged);
  }
  const saved = 1 - decisions[0] / decisions[1];
  goal(saved >= 0.25, `pass-through saves ${(saved * 100).toFixed(0)}% of the routing decisions (goal: 25%)`);
}

async function killed(goal) {
  console.log(`\nThe same chat, with the router killed ${KILLS} times`);
  const random = seeded(11);
  const during = new Set();
  while (during.size < KILLS - 10) during.add(Math.floor(random() * CHAT.length));
  // The last ten come while missions end and replies go out.
  const after = Array.from({ length: 10 }, (_, index) => CHAT.length + 2 * index + 1);
  expectWhole(goal, await playChat({ chat: CHAT, kills: [...during, ...after], seed: 11, ...PACE }));
}

function expectWhole(goal, played) {
  const { lost, twice } = audit(CHAT, played);
  const faults = [...lost, ...twice];
  goal(
    faults.length === 0,
    [`${lost.length} decisions, deliveries, missions or replies lost, and ${twice.length} doubled`, ...faults].join(
      '; ',
    ),
  );
}

async function sideBySide(goal) {
  console.log(`\nFour missions, on a model that takes ${SLOW_MS / 1000} s for each reply`);
  const [serial, parallel] = [await fourMissions(1), await fourMissions(4)];
  console.log(`  one at a time: ${figure(serial)} s; side by side: ${figure(parallel)} s`);
  goal(parallel / serial <= 0.35, `side by side takes ${(parallel / serial).toFixed(2)} of the time (goal: 0.35)`);
}

async function fourMissions(missions) {
  const parts = ['a', 'b', 'c', 'd'];
  const slow = ['master', 'development', 'acceptance'].map((role) => [
    role,
    async (request) => (await sleep(SLOW_MS), ROLES[role](request)),
  ]);
  const rig = await routerRig({ triggers: { missions }, parts, ...Object.fromEntries(slow) });
  try {
    await rig.serve('--yes');
    const start = Date.now();
    for (const part of parts) await rig.write(requestFor(part));
    await rig.sees(
      ({ replies }) => [...replies.values()].filter(({ text }) => /is done/.test(text)).length === 4,
      1200,
    );
    return (Date.now() - start) / 1000;
  } finally {
    await rig.close();
  }
}
