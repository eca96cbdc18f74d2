import { setTimeout as sleep } from 'node:timers/promises';
import { call } from '../../examples/scripted-model/server';
import { missionsIn, MissionView } from '../../src/hosts/client/mission-view';
import { batchIn, gateFor, partIn, requestFor, ROLES, routerRig, routes, seeded } from './router';
import { standInSlack } from './stand-ins/slack';

/**
 * A seeded stretch of chat. U1 asks for parts, U1 and U2 talk in those threads, and the rest is other talk. `inThreads`
 * is the share of all messages that follow a request in its thread.
 */
export function chatOf({ messages, requests, inThreads, seed }) {
  const random = seeded(seed);
  const every = Math.floor(messages / requests);
  const asked = [];
  return Array.from({ length: messages }, (_, index) => {
    const [ts, user] = [`100.${index + 1}`, random() < 0.5 ? 'U1' : 'U2'];
    if (index % every === 0 && asked.length < requests) {
      asked.push(ts);
      return { ts, user: 'U1', text: `<@UBOT> ${requestFor(`p${asked.length}`)}`, is: 'request' };
    }
    if (random() >= (inThreads * messages) / (messages - requests)) {
      return { ts, user, text: `Is anyone free for lunch at ${index}?`, is: 'talk' };
    }
    const thread_ts = asked.at(-1 - Math.floor(random() * Math.min(3, asked.length)));
    return { ts, thread_ts, user, text: `One more detail, number ${index}: mind the line ending.`, is: 'detail' };
  });
}

/** It passes a detail to the task of its thread, as an attentive model would. */
const attentive = routes(({ text, thread }, { messages: [{ text: brief }] }) => {
  if (!text.includes('One more detail')) return undefined;
  const [, task] =
    new RegExp(`^- (task-\\d+) .* in ${thread}\\.`, 'm').exec(brief) ??
    new RegExp(`^## (T\\d+):.* in ${thread}, addressed`, 'm').exec(brief);
  return { action: 'deliver', tasks: [task] };
});

/** A mission is shown a few events at each step, so this one does not hand off while they keep coming. */
function listening(request) {
  const since = request.messages.slice(request.messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const events = since.flatMap(({ text }) => text.match(/Outside event T/g) ?? []);
  return events.length >= 5 ? call('read', { path: `parts/${partIn(request)}.txt` }) : ROLES.development(request);
}

/**
 * Sends the chat through a stand-in Slack, which sends again what was not acknowledged. The missions are real, and
 * Master's replies are held back until all of it is routed. The router is killed a moment after each message in `kills`.
 */
export async function playChat({ chat, triggers = {}, gapMs = 0, routingMs = 0, kills = [], seed = 1 }) {
  const slack = await standInSlack();
  // A real plan takes minutes, and a scripted one would be carried out before a killed router is back.
  const master = gateFor(async (request) => {
    const isWaiting = ({ state, task }) => state === 'due' && task.goal === requestFor(partIn(request));
    await rig.sees(({ deliveries }) => ![...deliveries.values()].some(isWaiting), 600);
    return ROLES.master(request);
  });
  const requests = chat.filter(({ is }) => is === 'request').length;
  const rig = await routerRig({
    triggers: { slack: true, listen: 0, allow: ['slack:U1'], ...triggers },
    parts: Array.from({ length: requests }, (_, index) => `p${index + 1}`),
    env: slack.env,
    router: async (request) => (await sleep(routingMs), attentive(request)),
    master,
    development: listening,
  });
  const random = seeded(seed);
  try {
    let router = await rig.serve('--yes');
    const kill = async (afterMs) => {
      await sleep(random() * afterMs);
      router.child.kill('SIGKILL');
      await router.ended;
      router = await rig.serve('--yes');
    };
    let killing = Promise.resolve();
    for (const [index, message] of chat.entries()) {
      if (kills.includes(index)) killing = killing.then(() => kill(4 * gapMs + routingMs));
      const event = slack.event(message);
      while ((await slack.deliver(rig.view.router.address, event).catch(() => undefined))?.status !== 200)
        await sleep(50);
      // Slack also repeats an event whose acknowledgement it missed.
      if (random() < 0.1) await slack.deliver(rig.view.router.address, event, { retry: 1 }).catch(() => undefined);
      await sleep(gapMs);
    }
    await killing;
    await rig.sees(({ open }) => open.size === 0, 600);
    master.open();
    const reports = ({ tasks }) => [...tasks.values()].filter(({ report }) => report?.mark.startsWith('done')).length;
    for (const late of kills.filter((index) => index >= chat.length)) {
      await rig.sees((state) => reports(state) >= Math.min(requests, late - chat.length), 1200);
      await kill(300);
    }
    await rig.sees((state) => reports(state) === requests && state.outbox.size + state.open.size === 0, 1200);
    const missions = await Promise.all(missionsIn(rig.repository).map((id) => MissionView.open(rig.repository, id)));
    const judged = new Set(rig.requestsOf('router').flatMap((request) => batchIn(request).map(({ id }) => id)));
    return { router: rig.view.router, judged, missions, posted: slack.messages };
  } finally {
    master.open();
    await rig.close();
    await slack.close();
  }
}

/** Lists what is missing or doubled, from the missions' own journals and from what the stand-in Slack received. */
export function audit(chat, { router, missions, posted }) {
  const tally = { lost: [], twice: [] };
  const expectOne = (what, { length }) => void (length === 1 || tally[length === 0 ? 'lost' : 'twice'].push(what));
  const arrivals = missions.flatMap(({ mission }) =>
    mission.threads.arrivals
      .filter(({ state }) => state === 'read')
      .map(({ key }) => ({ key, home: mission.threads.origin.thread })),
  );
  for (const { ts, thread_ts = ts, is } of chat) {
    const [key, thread] = [`slack:C1/${ts}`, `slack:C1/${thread_ts}`];
    expectOne(
      `the decision on ${key}`,
      [...router.triggers.values()].filter((each) => each.key === key && each.decisions.length > 0),
    );
    if (is === 'talk') continue;
    expectOne(
      `the delivery of ${key}`,
      arrivals.filter((each) => each.key.split('#')[0] === key && each.home === thread),
    );
    if (is !== 'request') continue;
    expectOne(
      `the mission for ${key}`,
      missions.filter(({ mission }) => mission.threads.origin.thread === thread && mission.proof),
    );
    for (const said of ['Taken on', 'is done']) {
      expectOne(
        `"${said}" in ${thread}`,
        posted.filter((each) => each.thread_ts === ts && each.text.includes(said)),
      );
    }
  }
  return tally;
}
