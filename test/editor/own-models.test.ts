import assert from 'node:assert/strict';
import { join } from 'node:path';
import { build } from 'esbuild';
import { eventsIn, KEY, statusIn } from '../support/cli';
import { call, handoff, inTurn, setUp, write } from '../support/missions';
import { scratchFolder, until } from '../support/scratch';
import { appliesOnly } from '../support/skips';
import { CODE_SERVER_VERSION } from './support/programs';
import { plansOneFile } from './support/scripts';
import { describeInBrowser, openWindow } from './support/window';

const CAN_REGISTER = Number(CODE_SERVER_VERSION.split('.')[1]) >= 104;

describeInBrowser("the editor's own models", () => {
  it('get consent, and do a mission through a reload, a pause and a spent quota', async function () {
    appliesOnly(this, 'from VS Code 1.104 on, where an extension can register a model', CAN_REGISTER);
    const held = [];
    const hold = { raw: (response) => held.push(response) };
    const mission = await setUp({
      master: inTurn({ text: 'I have no tools.' }, call('echo', {})),
      development: inTurn(
        hold,
        hold,
        { status: 402, body: 'You have no requests left.' },
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    });
    const extension = await modelProvider({ baseUrl: mission.model.baseUrl, key: KEY, maxInputTokens: 60_000 });
    const window = await openWindow(mission.root, [mission.root], extension);

    await window.command('Longhaul: Set Up Model');
    await window.prompt(': Provider');
    await window.screenshot('providers');
    await window.choose(': Provider', "The editor's own models");
    await window.choose(': Model', 'Scripted stand-in');
    await window.decide('wants to access the language models', 'Cancel');
    await window.decide('is not allowed to use', 'Try Again');
    await window.page.locator('.monaco-dialog-box', { hasText: 'also while you are away' }).waitFor();
    await window.screenshot('consent');
    await window.decide('wants to access the language models', 'Allow');
    await window.page.locator('.monaco-dialog-box', { hasText: 'did not call a tool' }).waitFor();
    await window.screenshot('no tools');
    await window.decide('did not call a tool', 'Choose Another Model');
    await window.choose(': Model', 'Scripted stand-in');
    await window.notification(/will use stand-in\/scripted .* tool call.* 60,000 tokens/).waitFor();

    await window.command('Longhaul: Choose Models for Each Role');
    await window.choose('Each Role', "Master's effort");
    await window.choose("Master's effort", 'medium');
    await window.choose('Each Role', "Master's model");
    const master = await setUp({ master: plansOneFile() });
    master.model.passProbes();
    await window.choose(': Provider', 'Another endpoint');
    await window.type(': Endpoint', master.model.baseUrl);
    await window.type(': API Key', KEY);
    await window.choose(': Model', 'scripted');
    await window.prompt('Each Role');
    await window.screenshot('roles');
    await window.input.press('Escape');

    await window.startMission('Write out.txt');
    await window.approveUntil(() => held.length === 1, "Development's first request");
    assert.equal(master.model.requests[0].body.reasoning_effort, 'medium');
    const url = window.page.url();
    await window.page.goto('about:blank');
    await until(async () => (await statusIn(mission.root)).waitingFor, 'the mission to wait');
    assert.match((await mission.cli('status')).stdout, /waiting for the editor: .* none is connected/);
    await window.page.goto(url);
    await until(() => held.length === 2, 'the request to be made again', 240);

    await window.command('Longhaul: Pause Mission');
    await window.shows('Paused');
    await until(async () => (await eventsIn(mission.root, 'model_dropped')).length >= 2, 'the request to be dropped');
    await window.command('Longhaul: Resume Mission');
    await window.press('is used up', 'Resume');
    await window.command('Longhaul: Show Progress');
    await window.approveUntilDone();
    await window.row('Progress', "requests to the editor's models").waitFor();
    await window.screenshot('own models done');

    const { usage, context } = await statusIn(mission.root);
    const probes = mission.requestsOf('master').filter(({ tools }) => tools.includes('echo')).length;
    assert.ok(usage.editorRequests >= mission.model.requests.length - probes && usage.editorRequests <= usage.steps);
    assert.equal(context.window, 60_000);
    assert.deepEqual(await eventsIn(mission.root, 'model_retried'), []);
    assert.deepEqual(
      (await eventsIn(mission.root, 'mission_paused')).map(({ cause }) => cause),
      ['owner', 'model'],
    );
  });
});

async function modelProvider(service) {
  const folder = scratchFolder({
    'package.json': {
      name: 'stand-in',
      publisher: 'longhaul',
      version: '0.0.0',
      engines: { vscode: '^1.104.0' },
      extensionKind: ['workspace'],
      main: 'main.js',
      activationEvents: ['onLanguageModelChatProvider:stand-in'],
      // Only with this can a provider have VS Code ask for consent, as Copilot does.
      enabledApiProposals: ['chatProvider'],
      contributes: { languageModelChatProviders: [{ vendor: 'stand-in', displayName: 'Stand-in' }] },
    },
  });
  await build({
    entryPoints: [join(__dirname, 'support/model-provider.ts')],
    outfile: join(folder, 'main.js'),
    bundle: true,
    platform: 'node',
    external: ['vscode'],
    define: { 'process.env.SCRIPTED_SERVICE': JSON.stringify(JSON.stringify(service)) },
  });
  return folder;
}
