import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { scratchFolder, scratchRepository } from '../../../../test/support/scratch';
import { modelNames, readModelSettings, routerModel, servedModel } from '../../../core/models/settings';
import { settingsFor } from '../../../hosts/vscode/models/model-choice';
import { findRepository } from '../../../platform/workspace/repository';
import { withEnvironment } from '../../../platform/workspace/test/open';
import { installedAgents } from '../client';
import { isCallTo } from '../run/updates';
import { isLimitMessage, isUsageLimit, secondsToWait } from '../run/usage-limit';

const MODEL = { OPENAI_BASE_URL: 'http://localhost:1/v1', LONGHAUL_MODEL: 'm' };
const rolesIn = ({ models }) => [models.master, models.development, models.acceptance].join();

describe('choosing agents', () => {
  for (const [variables, options, roles] of [
    [{ LONGHAUL_AGENT: 'Codex' }, {}, 'agent codex,agent codex,agent codex'],
    [{ LONGHAUL_AGENT: 'codex', LONGHAUL_AGENT_MASTER: 'My --acp' }, {}, 'agent My --acp,agent codex,agent codex'],
    [{ ...MODEL, LONGHAUL_AGENT: 'codex', LONGHAUL_MODEL_ACCEPTANCE: 'j' }, {}, 'agent codex,agent codex,j'],
    [{ ...MODEL, LONGHAUL_AGENT_MASTER: 'claude' }, {}, 'agent claude,m,m'],
    [
      { LONGHAUL_AGENT: 'codex', LONGHAUL_MODEL_MASTER: 'j', LONGHAUL_PROVIDER_MASTER: 'ollama' },
      {},
      'j,agent codex,agent codex',
    ],
    [{}, { agent: 'codex', agentAcceptance: 'gemini' }, 'agent codex,agent codex,agent gemini'],
    [MODEL, { agent: 'codex' }, 'm,m,m'],
  ])
    it(`reads ${JSON.stringify([variables, options])}`, () => {
      const settings = readModelSettings(variables, undefined, options);
      assert.equal(rolesIn(settings), roles);
      for (const name of modelNames(settings)) assert.match(servedModel(settings, name).baseUrl, /^http/);
      assert.equal(routerModel(settings), modelNames(settings)[0]);
    });

  it('refuses a role with neither, and a model that is named like an agent', () => {
    assert.throws(() => readModelSettings({ LONGHAUL_AGENT_MASTER: 'codex' }), /No model endpoint.*LONGHAUL_AGENT/);
    assert.throws(() => readModelSettings({ LONGHAUL_MODEL: 'm' }, undefined, { agent: 'codex' }), /No model endpoint/);
    assert.throws(() => readModelSettings({ ...MODEL, LONGHAUL_MODEL: 'agent touch x' }), /cannot be a model's name/);
    assert.throws(() => servedModel(readModelSettings({ LONGHAUL_AGENT: 'codex' }), 'm'), /No model endpoint/);
  });

  it("lets the editor's settings outrank the variables", () => {
    const variables = { ...MODEL, LONGHAUL_MODEL_MASTER: 'j', LONGHAUL_AGENT_ACCEPTANCE: 'qwen' };
    assert.equal(rolesIn(settingsFor({ agent: 'codex' }, variables)), 'agent codex,agent codex,agent codex');
    assert.equal(rolesIn(settingsFor({ model: 'own' }, { ...variables, LONGHAUL_AGENT: 'codex' })), 'own,own,own');
    const models = { master: { model: 'own', provider: 'ollama' }, acceptance: { agent: 'claude' } };
    assert.equal(rolesIn(settingsFor({ agent: 'codex', models }, {})), 'own,agent codex,agent claude');
    assert.throws(() => settingsFor({ agent: 'codex', models: { router: { agent: 'codex' } } }, {}), /Only a role/);
  });

  it('finds the installed ones, but none in a work tree', async () => {
    const root = scratchRepository({ 'bin/opencode': '' });
    await findRepository(root);
    const folders = [scratchFolder({ gemini: '', claude: '' }), scratchFolder({ 'copilot.exe': '' })];
    const PATH = [join(root, 'bin'), ...folders].join(delimiter);
    assert.deepEqual(await withEnvironment({ PATH }, async () => installedAgents()), ['copilot', 'gemini']);
  });
});

describe("an agent's reports", () => {
  const now = Date.parse('2030-01-01T00:00:00Z');
  for (const [code, message, data, earlier, seconds] of [
    [-32003, 'Quota', { resetsAt: '2030-01-01T05:00:00Z' }, 0, 18_000],
    [-32003, 'Quota', { resetsAt: '2029-01-01T00:00:00Z' }, 0, 60],
    [-32003, 'Quota', { resetsAt: 'soon' }, 1, 120],
    [429, 'Rate limit exceeded', undefined, 9, 900],
    [-32603, 'Your rate limit will reset in 2 hours and 5 minutes.', undefined, 0, 7500],
    [-32603, 'Rate limit reached. Try again in 1m30s', undefined, 0, 90],
    [-32603, 'Rate limit reached. Try again in 800ms', undefined, 0, 1],
  ])
    it(`waits ${seconds} s after ${message} ${JSON.stringify(data)}`, () => {
      assert.ok(isUsageLimit(code, message));
      assert.equal(secondsToWait({ message, data }, earlier, now), seconds);
    });

  it('takes no other error for a limit', () => {
    for (const said of ['Internal error', 'Context limit exceeded', 'Authentication required'])
      assert.ok(!isUsageLimit(-32603, said), said);
    assert.deepEqual(['Error: 429 Rate limit reached', 'I added the rate limit.'].map(isLimitMessage), [true, false]);
  });

  it("tells Longhaul's tools from the agent's own", () => {
    const isOurs = (title, kind, rawInput) => isCallTo([{ name: 'shell' }], { toolCallId: '1', title, kind, rawInput });
    for (const title of ['mcp__longhaul__shell', 'longhaul_shell', 'mcp.longhaul.shell', 'shell (longhaul MCP Server)'])
      assert.ok(isOurs(title, 'other'), title);
    for (const title of ['shell', 'longhaul_shell; rm x', 'shell (longhaul MCP Server); rm x', 'longhaul_stop'])
      assert.ok(!isOurs(title, 'execute'), title);
    assert.ok(
      isCallTo([{ name: 'shell' }], { toolCallId: '1', title: 'longhaul: shell', name: 'mcp__longhaul__shell' }),
    );
    const rawInput = { server: 'longhaul', tool: 'shell', arguments: { command: 'ls' } };
    assert.ok(isOurs('Run a tool', 'execute', rawInput));
    assert.ok(!isOurs('rm x', 'execute', { ...rawInput, command: 'rm x' }));
  });
});
