import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { CLI, readIn, statusIn } from '../../../../test/support/cli';
import { ONE_FILE, setUp } from '../../../../test/support/missions';
import { scratchFolder, until } from '../../../../test/support/scratch';
import { spentTime } from '../../../core/spending/budget';
import { startRunner } from '../../../hosts/client/cli-process';
import { MissionView } from '../../../hosts/client/mission-view';
import { findRepository } from '../../workspace/repository';
import { ModelBridge } from '../../../hosts/client/model-bridge';

describe("a mission on the editor's own models (with a stand-in for the editor)", () => {
  it('spends no time while no window is open, and keeps the bridge from commands', async () => {
    const [folder, apiKey] = [scratchFolder(), 'the-key-of-the-bridge'];
    const mission = await setUp({ plan: ONE_FILE });
    const [, contract, , features] = mission.planFlags;
    const launch = {
      type: 'start',
      goal: { text: 'Work.' },
      contract,
      features,
      options: { yes: true },
      scope: { allow: [], forbid: [] },
    };
    const models = { master: 'a/b', development: 'a/b', acceptance: 'a/b' };
    const settings = { baseUrl: pathToFileURL(folder).href, provider: 'vscode', apiKey, models };
    mission.model.detached = true;
    await startRunner({ script: CLI, folder: mission.root }, { launch, settings });

    await until(async () => (await statusIn(mission.root)).waitingFor);
    const waiting = (await MissionView.open(await findRepository(mission.root))).mission;
    assert.equal(spentTime(waiting, Date.now() + 365 * 86_400_000), undefined);
    assert.equal(waiting.spent.steps, 0);

    const results = [];
    const chat = async ({ tools, messages }, onPart) => {
      const call = (name, args) => onPart({ type: 'call', id: '', name, arguments: JSON.stringify(args) });
      const { socket } = JSON.parse(readIn(folder, readdirSync(folder)[0]));
      const look = `test -S ${socket} && echo socket=seen || echo socket=hidden; env | grep -c key-of-the-bridge`;
      if (!tools.some(({ name }) => name === 'handoff')) call('verdict', {});
      else if (messages.length === 1) call('shell', { command: `echo ok > out.txt; ${look}` });
      else {
        results.push(messages.find(({ role }) => role === 'tool').text);
        call('handoff', { summary: 'Done.' });
      }
      return {};
    };
    const bridge = await ModelBridge.open(folder, {
      key: async () => apiKey,
      find: async () => ({ maxInputTokens: 50_000, chat }),
    });
    try {
      await bridge.announce();
      await until(async () => (await statusIn(mission.root)).status === 'done', 'the mission to be done', 160);
    } finally {
      bridge.close();
    }
    assert.match(results[0], waiting.runner.sandbox ? /socket=hidden\n0$/m : /^0$/m);
    const { usage, waitingFor } = await statusIn(mission.root);
    assert.deepEqual([usage.editorRequests, waitingFor], [usage.steps, null]);
  });
});
