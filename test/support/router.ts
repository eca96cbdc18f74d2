import { call, startScriptedModel } from '../../examples/scripted-model/server';
import { answersIn, threeLines, upkeepOf } from '../../examples/scripted-model/upkeep';
import { askRouter } from '../../src/addons/router/client/router-process';
import { RouterView } from '../../src/addons/router/client/router-view';
import { missionsIn, MissionView } from '../../src/hosts/client/mission-view';
import { findRepository } from '../../src/platform/workspace/repository';
import { sendCommand } from '../../src/hosts/client/send-command';
import { environmentFor, KEY, longhaul } from './cli';
import { scratchRepository, until } from './scratch';

/** A request that the scripted roles below can carry out. `parts/NAME.txt` begins by saying "broken". */
export const requestFor = (part) => `Make parts/${part}.txt say ok.`;

const toldIn = ({ system, messages }) => [system, ...messages.map(({ text }) => text)].join('\n');
export const partIn = (request) => /Make parts\/(\w+)\.txt say ok/.exec(toldIn(request))?.[1];

/** The events of a request to the light model. */
export function batchIn({ messages }) {
  return messages[0].text
    .split(/^## /m)
    .slice(1)
    .map((entry) => ({
      id: /^T\d+/.exec(entry)[0],
      thread: / in (\S+?),?(?: addressed|$)/m.exec(entry)[1],
      isAddressed: /^.*addressed to Longhaul/.test(entry),
      text: JSON.parse(/^Text: (.*)/m.exec(entry)[1]),
      entry,
    }));
}

/** The light model, scripted: `decide` gives each event's action. By default it starts what asks for a part. */
export function routes(decide = () => undefined) {
  return (request) => {
    const decisions = batchIn(request).map((event) => ({
      event: event.id,
      reason: 'Scripted.',
      ...(decide(event, request) ?? { action: /Make parts/.test(event.text) ? 'start' : 'ignore' }),
    }));
    return call('route', { decisions });
  };
}

/** They keep no state, since several missions talk to them at once. */
export const ROLES = {
  router: routes(),
  master(request) {
    const path = `parts/${partIn(request)}.txt`;
    const features = [{ id: 'part', milestone: 'm1', description: requestFor(partIn(request)), fulfills: ['VAL-1'] }];
    const calls = [
      { name: 'survey', args: { summary: `${path} is broken.` } },
      { name: 'contract', args: { assertions: [{ id: 'VAL-1', title: 'It says ok', check: `grep -qx ok ${path}` }] } },
      { name: 'features', args: { features } },
      { name: 'propose', args: { summary: `Rewrite ${path}.` } },
    ];
    return { calls };
  },
  development(request) {
    const last = request.messages.findLast(({ role }) => role === 'assistant')?.calls[0]?.name;
    if (last === 'write') return call('handoff', { summary: 'The part says ok.' });
    const heard = [...new Set(toldIn(request).match(/\bwish-\w+/g))];
    return call('write', { path: `parts/${partIn(request)}.txt`, content: ['ok', ...heard, ''].join('\n') });
  },
  acceptance: () => call('verdict', {}),
  consolidate: () => ({ text: 'All is noted.' }),
  questions: (request) => threeLines(answersIn(request)),
  aside: () => ({ text: 'Nothing to add.' }),
};

function roleIn(request) {
  const { tools } = request;
  if (tools.includes('route')) return 'router';
  if (tools.includes('handoff')) return upkeepOf(request) ?? 'development';
  return tools.includes('verdict') ? 'acceptance' : tools.includes('propose') ? 'master' : 'aside';
}

/** A real repository with these triggers, and a scripted model. `close` ends the router and every runner. */
export async function routerRig({
  triggers,
  parts = ['a'],
  files = {},
  root = scratchRepository({
    ...Object.fromEntries(parts.map((part) => [`parts/${part}.txt`, 'broken\n'])),
    '.agent/config.yaml': { keepAwake: false, triggers },
    ...files,
  }),
  env = {},
  delayMs = 0,
  ...roles
}) {
  const scripts = { ...ROLES, ...roles };
  const model = await startScriptedModel((request) => scripts[roleIn(request)](request), { apiKey: KEY, delayMs });
  const repository = await findRepository(root);
  const view = await RouterView.open(repository);
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Test'],
    [`GIT_${who}_EMAIL`, 'test@example.invalid'],
  ]);
  const variables = {
    ...environmentFor(model),
    LONGHAUL_MODEL_ROUTER: 'light',
    ...Object.fromEntries(identity),
    ...env,
  };
  const cli = (...args) => longhaul(root, args, variables);
  let serving;
  let written = 0;

  /** Waits for something to hold of the router's state, and gives it. */
  async function sees(condition, seconds?) {
    const look = async () => (await view.refresh(), condition(view.router));
    return until(look, String(condition), seconds).catch(async (error) => {
      throw new Error(`${error.message}\n${(await cli('router')).output}`);
    });
  }

  return {
    root,
    repository,
    model,
    scripts,
    view,
    cli,
    sees,
    requestsOf: (role) => model.requests.filter((request) => roleIn(request) === role),
    /** Starts `serve`, and gives its process once it serves. */
    async serve(...flags) {
      const { child } = (serving = cli('serve', ...flags));
      const started = new Promise((resolve) => child.stdout.once('data', () => resolve(undefined)));
      const failure = await Promise.race([started, serving]);
      if (failure) throw new Error(`serve ended: ${failure.output}`);
      await view.refresh();
      return { child, ended: serving };
    },
    /** As `longhaul inbox` does, without the cost of a process. Gives the trigger's id. */
    write: (text, to?) => askRouter(repository, { type: 'write', key: String(++written), text, to }),
    /** Waits for a reply, and gives it. */
    hears: (pattern, seconds?) =>
      sees(({ replies }) => [...replies.values()].find(({ text }) => pattern.test(text)), seconds),
    missionOf: async (task) => MissionView.open(repository, await sees(({ tasks }) => tasks.get(task)?.mission)),
    async close() {
      await askRouter(repository, { type: 'stop' });
      await serving;
      for (const id of missionsIn(repository)) {
        const mission = await MissionView.open(repository, id);
        await sendCommand(mission.store, { type: 'stop' }).catch(() => undefined);
        await until(async () => (await mission.refresh(), mission.runnerPid === null));
      }
      await model.close();
    },
  };
}

/** Holds a scripted role's replies back until it is opened. */
export function gateFor(script) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(async (request) => (await opened, script(request)), { open });
}

/** The same numbers from 0 to 1 for the same seed. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
