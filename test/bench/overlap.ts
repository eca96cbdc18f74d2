import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { call, startScriptedModel } from '../../examples/scripted-model/server';
import { answersIn, threeLines, upkeepOf } from '../../examples/scripted-model/upkeep';
import { environmentFor, eventsIn, longhaul } from '../support/cli';
import { scratchFolder, scratchRepository } from '../support/scratch';

const REPLY_SECONDS = 6;
const SUITE_SECONDS = 8;
/** What each feature reads. The longer mission therefore needs a compaction at the default settings. */
const READ_TOKENS = 5000;

/**
 * Measures how much longer a mission takes than its Development, with a slow model and a slow suite. The plan is given,
 * so Master does not plan. Everything else counts, from the start of the process to its exit. `size` picks one mission.
 */
export async function besideDevelopment(goal, size) {
  console.log(
    `\nValidation beside Development. Each reply takes ${REPLY_SECONDS} s, and the suite ${SUITE_SECONDS} s.`,
  );
  if (size !== 'long') {
    const { total, own } = await timedMission({ features: 6, perMilestone: 2 });
    const ratio = total / (own + SUITE_SECONDS);
    goal(ratio <= 1.2, `the mission takes ${ratio.toFixed(2)} of Development's own time plus one suite (goal: 1.2)`);
  }
  if (size !== 'short') {
    const { total, own } = await timedMission({ features: 15, perMilestone: 3 });
    const idle = 1 - own / total;
    goal(idle <= 0.15, `Development is idle for ${(idle * 100).toFixed(1)}% of the mission (goal: 15%)`);
  }
}

async function timedMission({ features, perMilestone }) {
  const ids = Array.from({ length: features }, (_, index) => index + 1);
  const plan = scratchFolder({
    'contract.md': ids
      .map((id) => `### VAL-${id}: Part ${id} scales\nKind: new\nCheck: \`node --test test/part-${id}.test.js\`\n`)
      .join('\n'),
    'features.json': ids.map((id) => ({
      id: `part-${id}`,
      milestone: `m${Math.ceil(id / perMilestone)}`,
      description: `Write src/part-${id}.js, which multiplies by ${id} and refuses negative numbers.`,
      fulfills: [`VAL-${id}`],
    })),
  });
  const root = scratchRepository({
    '.agent/services.yaml': 'commands: { test: node --test }\n',
    'test/slow.test.js': `require('node:test')('is slow', (_, done) => void setTimeout(done, ${SUITE_SECONDS * 1000}));\n`,
    'docs/design.md': 'A line of the design, forty bytes long.\n'.repeat(READ_TOKENS / 10),
  });
  const model = await startScriptedModel(async (request) => {
    await sleep(REPLY_SECONDS * 1000);
    return request.tools.includes('handoff') ? develop(request) : review(request);
  });
  const files = ['--contract', join(plan, 'contract.md'), '--features', join(plan, 'features.json')];
  const startedAt = Date.now();
  const { code, output } = await longhaul(root, ['run', 'Write every part.', ...files, '--yes'], environmentFor(model));
  const endedAt = Date.now();
  await model.close();
  if (code !== 0) throw new Error(`The mission did not reach done:\n${output.slice(-2000)}`);

  const seconds = timeline(await eventsIn(root), startedAt, endedAt);
  const total = (endedAt - startedAt) / 1000;
  console.log(`  ${features} features in ${features / perMilestone} milestones: ${total.toFixed(1)} s`);
  for (const [what, spent] of seconds) console.log(`    ${spent.toFixed(1).padStart(6)} s  ${what}`);
  return { total, own: seconds.get(OWN) };
}

/** A feature takes five replies, about what a capable model needed on a relay. Development runs only its own test. */
function develop(request) {
  const { messages } = request;
  const upkeep = upkeepOf(request);
  if (upkeep) return upkeep === 'questions' ? threeLines(answersIn(request)) : { text: 'All is noted.' };
  const start = messages.findLastIndex(({ text }) => /^# Assignment/m.test(text));
  const id = /^# Assignment: part-(\d+)/m.exec(messages[start].text)[1];
  const source = `exports.scale = function (number) {
  if (number < 0) {
    throw new RangeError('negative');
  }
  return number * ${id};
};
`;
  const test = `const assert = require('node:assert');
const test = require('node:test');
const { scale } = require('../src/part-${id}');

test('part ${id} scales', () => assert.equal(scale(2), ${2 * id}));
test('part ${id} refuses a negative number', () => assert.throws(() => scale(-1), RangeError));
`;
  return [
    call('read', { path: 'docs/design.md' }),
    call('write', { path: `src/part-${id}.js`, content: source }),
    call('write', { path: `test/part-${id}.test.js`, content: test }),
    call('shell', { command: `node --test test/part-${id}.test.js` }),
    call('handoff', { summary: 'Written and tested.' }),
  ][repliesIn(messages.slice(start))];
}

/** A slice's review takes two replies. A milestone's takes three, since it also runs a command. */
function review({ messages, tools }) {
  return [
    call('read', { path: 'src/part-1.js' }),
    ...(tools.includes('shell') ? [call('shell', { command: 'node -p "require(\'./src/part-1\').scale(7)"' })] : []),
    call('verdict', {}),
  ][repliesIn(messages)];
}

const repliesIn = (messages) => messages.filter(({ role }) => role === 'assistant').length;

const OWN = "Development's own replies and commands";
const BETWEEN_STEPS = "between Development's steps";

/** Divides the mission's time by what Development was doing or waiting for, and returns the seconds of each. */
function timeline(events, startedAt, endedAt) {
  const seconds = new Map();
  let [doing, since] = ['the start and the rehearsal', startedAt];
  const turnTo = (next, at) => {
    seconds.set(doing, (seconds.get(doing) ?? 0) + (at - since) / 1000);
    [doing, since] = [next, at];
  };
  const last = events.findLast(({ type }) => type === 'slice_finished');
  for (const event of events) {
    const next = event.seq < last.seq ? duringWork(event, doing) : afterWork(event);
    if (next) turnTo(next, Date.parse(event.at));
  }
  turnTo(undefined, endedAt);
  return seconds;
}

function duringWork({ type, role, by, tool, evidence }, doing) {
  if (type === 'slice_started') return BETWEEN_STEPS;
  if (type === 'slice_finished') return 'between slices';
  if (type === 'compaction_started') return 'compaction and its questions';
  if (![OWN, BETWEEN_STEPS].includes(doing) || (role ?? by ?? evidence?.by) !== 'development') return undefined;
  if (type === 'tool_called' && tool === 'handoff') return "the handoffs' checks";
  if (type === 'model_called' || type === 'command_started') return OWN;
  return type === 'model_replied' || type === 'evidence_recorded' ? BETWEEN_STEPS : undefined;
}

function afterWork({ type, milestone }) {
  if (type === 'slice_finished') return "taking the last slice's changes back";
  if (type !== 'validation_started') return undefined;
  return milestone === null ? 'the gate' : "the last milestone's commands and review";
}
