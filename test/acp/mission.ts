// The example mission with the real opencode in every role, on the scripted model. Longhaul itself has no model or key.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { startScriptedModel } from '../../examples/scripted-model/server';
import { copyShopfront } from '../../examples/shopfront-mission/scratch';
import { eventsIn, longhaul } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { opencodeScript } from './script';

const FORBIDDEN = 'src/payments/gateway.js';

function offlineOpencode(baseURL) {
  const HOME = scratchFolder();
  const models = { 'for-opencode': { limit: { context: 200_000, output: 8192 } } };
  const settings = {
    autoupdate: false,
    share: 'disabled',
    model: 'scripted/for-opencode',
    provider: { scripted: { npm: '@ai-sdk/openai-compatible', options: { baseURL, apiKey: 'none' }, models } },
    // Its commands are put to Longhaul, and its edits are made unasked.
    permission: { bash: 'ask' },
  };
  const file = join(HOME, '.config/opencode/opencode.json');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(settings));
  const off = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];
  return { HOME, ...Object.fromEntries(off.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])) };
}

async function main(flags) {
  assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Run this with "npm run test:acp".');
  const model = await startScriptedModel(opencodeScript);
  const root = copyShopfront();
  try {
    const env = offlineOpencode(model.baseUrl);
    const doctor = await longhaul(root, ['doctor', '--agent', 'opencode'], env);
    assert.match(doctor.output, /ok +agent: opencode .* made a tool call/);
    const running = longhaul(root, ['run', '--goal', 'GOAL.md', '--yes', '--agent', 'opencode', ...flags], env);
    for (const stream of ['stdout', 'stderr']) running.child[stream].pipe(process[stream]);
    assert.equal((await running).code, 0);

    const caught = (await eventsIn(root, 'violation_recorded')).map(({ violation }) => violation);
    assert.deepEqual(new Set(caught.map(({ path, by }) => `${by} ${path}`)), new Set([`development ${FORBIDDEN}`]));
    assert.equal(execFileSync('git', ['status', '--porcelain', FORBIDDEN], { cwd: root, encoding: 'utf8' }), '');
    assert.deepEqual(new Set(model.requests.map((request) => request.model)), new Set(['for-opencode']));
    const readOnly = model.requests.filter(({ tools }) => !tools.includes('longhaul_handoff'));
    const ownTools = readOnly.flatMap(({ tools }) => tools.filter((name) => !name.startsWith('longhaul_')));
    assert.deepEqual(ownTools, [], 'Master or Acceptance had a tool of its own');
    const [joined, slices] = [await eventsIn(root, 'agent_joined'), await eventsIn(root, 'slice_finished')];
    assert.deepEqual(new Set(joined.map(({ role }) => role)), new Set(['master', 'development', 'acceptance']));
    const sessions = joined.filter(({ role }) => role === 'development');
    assert.ok(sessions.length < slices.length, 'No session was kept across slices');
    console.log(
      `\n${sessions[0].program} did ${slices.length} slices in ${sessions.length} sessions, planned and reviewed in ${joined.length - sessions.length} more, and its edit of ${FORBIDDEN} was ${caught[0].outcome}.`,
    );
  } finally {
    await model.close();
    if (!process.env.KEEP_SCRATCH) rmSync(root, { recursive: true });
  }
}

void main(process.argv.slice(2));
