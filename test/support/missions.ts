import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { call, startScriptedModel } from '../../examples/scripted-model/server';
import { answersIn, threeLines, upkeepOf } from '../../examples/scripted-model/upkeep';
import { environmentFor, KEY, longhaul, readIn } from './cli';
import { closeMissions, openMissions } from './open-missions';
import { scratchFolder, scratchRepository } from './scratch';

export { call };

export const handoff = (summary = 'Done.', status) => call('handoff', { summary, status });
export const write = (path, content) => call('write', { path, content });
export const shell = (command, more = {}) => call('shell', { command, ...more });

/** Helpers' conversations, known by how their prompts begin. */
const ASIDES = {
  delegate: /^You are a delegate/,
  amender: /^You are Master, amending/,
  advisor: /^You are an advisor/,
  chair: /^You chair/,
  lesson: /^You are Master, recording/,
  patrol: /^You are Master, on patrol/,
  replan: /^You are Master, replanning/,
};

/** Acceptance has three parts: `inspection` reads a slice, `acceptance` is Scrutiny, and `behaviour` tries assertions. */
export function roleOf(request) {
  const { tools, system } = request;
  const aside = Object.keys(ASIDES).find((name) => ASIDES[name].test(system));
  if (aside) return aside;
  if (tools.includes('handoff')) return upkeepOf(request) ?? 'development';
  if (!tools.includes('verdict')) return 'master';
  if (tools.includes('http')) return 'behaviour';
  return tools.includes('shell') ? 'acceptance' : 'inspection';
}

export const lastText = (request) => request.messages.at(-1).text;
export const allText = (request) => request.messages.map(({ text }) => text).join('\n');
export const lastEvidence = (request) => [...allText(request).matchAll(/\[evidence (E\d+)\]/g)].at(-1)[1];

/** Gives each reply in turn, and then the last one for ever. A function is asked for its reply. */
export function inTurn(...replies) {
  let next = 0;
  return (request) => {
    const reply = replies[Math.min(next++, replies.length - 1)];
    return typeof reply === 'function' ? reply(request) : reply;
  };
}

/** One feature that is to make `out.txt` say "ok". */
export const ONE_FILE = {
  contract: '### VAL-1: The file says ok\nCheck: `grep -qx ok out.txt`\n',
  features: [{ id: 'file', milestone: 'm1', description: 'Write out.txt.', fulfills: ['VAL-1'] }],
};

/** Like `ONE_FILE`, but a feature that needs no change follows, so the first slice waits for the owner's review. */
export const ONE_FILE_TO_REVIEW = {
  ...ONE_FILE,
  features: [...ONE_FILE.features, { id: 'rest', milestone: 'm1', description: 'Change nothing.', fulfills: [] }],
};

/** Two features, each in a milestone of its own. */
/** The content of a file that is large enough for its slice to be reviewed at once. */
export const LARGE_TEXT = 'A line of a large file.\n'.repeat(700);

export const TWO_FILES = {
  contract: '### VAL-A: a is there\nCheck: `test -f a.txt`\n\n### VAL-B: b is there\nCheck: `test -f b.txt`\n',
  features: [
    { id: 'a', milestone: 'first', description: 'Write a.txt.', fulfills: ['VAL-A'] },
    { id: 'b', milestone: 'second', description: 'Write b.txt.', fulfills: ['VAL-B'], dependsOn: ['a'] },
  ],
};

/** A hook on milestones keeps Development waiting while one is validated, for a script that depends on that order. */
export const NO_OVERLAP = { '.agent/config.yaml': 'hooks:\n  - { name: sealed, on: milestone, run: "true" }\n' };

afterEach(closeMissions);

/**
 * A real repository and a scripted model with a script for each role. Unless told otherwise, Development hands
 * off at once and Acceptance finds nothing.
 */
export async function setUp({
  files = {},
  plan = {},
  root = scratchRepository(files),
  windowTokens,
  env = {},
  ...roles
} = {}) {
  const nothing = () => call('verdict', {});
  const scripts = {
    ...Object.fromEntries(Object.keys(ASIDES).map((name) => [name, () => ({ text: 'Nothing to add.' })])),
    consolidate: () => ({ text: 'All is noted.' }),
    questions: (request) => threeLines(answersIn(request)),
    development: () => handoff(),
    acceptance: nothing,
    behaviour: nothing,
    inspection: nothing,
    ...roles,
  };
  const model = await startScriptedModel((request) => scripts[roleOf(request)](request), { apiKey: KEY, windowTokens });
  openMissions.push({ root, model, mayBeRefused: windowTokens !== undefined });
  const planFolder = scratchFolder({
    'contract.md': plan.contract ?? '',
    'features.json': { features: plan.features },
  });
  const planFlags = [
    ...(plan.contract ? ['--contract', join(planFolder, 'contract.md')] : []),
    ...(plan.features ? ['--features', join(planFolder, 'features.json')] : []),
  ];
  const cli = (...args) => {
    model.detached ||= args.includes('--detach');
    return longhaul(root, args, { ...environmentFor(model), ...env });
  };
  const id = () => readdirSync(join(root, '.git/longhaul/missions')).sort().at(-1);
  return {
    root,
    model,
    scripts,
    cli,
    planFlags,
    run: (...flags) => cli('run', 'Do the work.', ...planFlags, ...flags),
    requestsOf: (role) => model.requests.filter((request) => roleOf(request) === role),
    path: (name) => join(root, '.agent/missions', id(), name),
    page: (name) => readIn(root, '.agent/missions', id(), name),
    store: (name) => join(root, '.git/longhaul/missions', id(), name),
  };
}

export function assertExit(result, code) {
  assert.equal(result.code, code, result.output);
}
