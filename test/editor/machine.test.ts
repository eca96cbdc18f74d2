import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, write } from '../support/missions';
import { scratchFolder, scratchRepository } from '../support/scratch';
import { linuxOnly, needsSandbox } from '../support/skips';
import { replaceEditor } from './support/code-server';
import { DashboardPage } from './support/dashboard';
import { PROJECT } from './support/programs';
import { PLANNING, plansOneFile } from './support/scripts';
import { describeInBrowser, openWindow } from './support/window';

describeInBrowser("the machine's agents, credentials, sandbox and proxy", () => {
  const programs = scratchFolder();
  const install = (name, line) => writeFileSync(join(programs, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  const home = {
    HOME: scratchFolder({
      '.ssh/id_ed25519': 'made-up-0123456789abcdef',
      '.config/longhaul/sandbox.yaml': 'allowHosts: [mirror.test]\n',
    }),
    XDG_CONFIG_HOME: undefined,
  };

  // The proxy takes every request to the scripted model, which nothing else knows as model.test.
  let modelPort;
  const proxy = createServer();
  proxy.on('connect', (_request, socket) => {
    const model = connect(modelPort, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const end of [socket, model]) end.on('error', () => end.destroy());
    socket.pipe(model).pipe(socket);
  });
  proxy.on('request', (asked, response) => {
    const { method, headers, url } = asked;
    const forwarded = request({ host: '127.0.0.1', port: modelPort, path: new URL(url).pathname, method, headers });
    forwarded.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
    asked.pipe(forwarded.on('error', () => response.destroy()));
  });

  before(async function () {
    linuxOnly(this);
    await needsSandbox(this);
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const unset = Object.keys(process.env).filter(
      (name) => !/^(LANG|TMPDIR|XDG_DATA_HOME|EXTENSIONS_GALLERY)$/.test(name),
    );
    await replaceEditor({
      env: {
        ...Object.fromEntries(unset.map((name) => [name, undefined])),
        ...home,
        // Without this, VS Code takes the PATH from a login shell.
        VSCODE_CLI: '1',
        PATH: programs + delimiter + process.env.PATH,
        SHOP_TOKEN: 'made-up-0123456789abcdef',
      },
      settings: { 'http.proxy': `http://127.0.0.1:${proxy.address().port}` },
    });
  });
  after(async () => {
    await replaceEditor();
    proxy.close();
  });

  it('offers an installed agent, and runs a mission on it with no key', async () => {
    const script = {
      master: [PLANNING.map(({ calls: [{ name, args }] }) => ['tool', name, args])],
      development: [
        [
          ['edit', 'out.txt', 'ok\n'],
          ['tool', 'handoff', { summary: 'Done.' }],
        ],
      ],
    };
    const folder = scratchFolder({ 'script.json': script, 'log.jsonl': '' });
    install('opencode', `exec '${process.execPath}' '${join(PROJECT, 'test/support/scripted-agent.mjs')}' '${folder}'`);
    const root = scratchRepository();
    const window = await openWindow(root);
    await window.command('Longhaul: Set Up Model');
    await window.prompt(': Provider');
    await window.screenshot('installed agent');
    await window.pick(/opencode\s*installed, on its own login/);
    await window.notification(/will use opencode on its own login.*It made a tool call/).waitFor();
    await window.startMission('Write out.txt');
    await window.command('Longhaul: Show Progress');
    await window
      .notification('The plan waits')
      .getByText('The outside agent and its commands can reach any host')
      .waitFor();
    await window.view('Progress').locator('.message').getByText('can reach any host').waitFor();
    await window.screenshot('plan of an agent');
    await window.approveUntilDone();
    assert.equal(readIn(root, 'out.txt'), 'ok\n');
  });

  it("reaches the model through http.proxy, states the plan's cost and limits, and asks about a host", async () => {
    const mission = await setUp({
      files: { '.agent/config.yaml': { prices: { scripted: { input: 3, output: 15 } } } },
      master: plansOneFile(),
      development: inTurn(
        call('handoff', { summary: 'The data is there.', status: 'blocked', hosts: ['data.test'] }),
        write('out.txt', 'ok\n'),
        handoff(),
      ),
    });
    modelPort = new URL(mission.model.baseUrl).port;
    const window = await openWindow(mission.root);
    await window.setUpModel({
      baseUrl: mission.model.baseUrl.replace('127.0.0.1', 'model.test'),
      passProbes: () => mission.model.passProbes(),
    });
    await window.clearNotifications();
    await window.startMission('Write out.txt');
    await window.command('Longhaul: Show Progress');
    await window.notification(/Estimated cost: \$[\d.]+ to \$[\d.]+\. The mission pauses at \$\d+/).waitFor();
    await window.screenshot('estimate');
    await window.press('The plan waits', 'Read Plan');
    await window.preview.getByText('mirror.test: your sandbox.yaml allows it').waitFor();
    await window.preview.getByText(/Credentials withheld from commands: ssh, .*SHOP_TOKEN\./).scrollIntoViewIfNeeded();
    await window.screenshot('withheld');

    await window.row('Progress', 'Approve with Another Cost Cap').click();
    await window.type('Budget', 'a lot');
    await window.page.locator('.quick-input-box .monaco-inputbox.error').waitFor();
    await window.screenshot('cost cap');
    await window.type('Budget', '$7.50');
    await window.notification('asks to reach data.test').waitFor();
    const dashboard = new DashboardPage(window);
    await dashboard.open();
    await dashboard.body
      .getByText(/^\$0\.\d\d$/)
      .first()
      .waitFor();
    await window.row('Events', 'Set the budget to $7.50').waitFor();
    await window.screenshot('hosts');
    await dashboard.button('What needs you', 'Allow').click();
    await window.approveUntilDone();
    const [{ hosts, refusal }] = await eventsIn(mission.root, 'hosts_answered');
    assert.deepEqual([hosts, refusal], [['data.test'], undefined]);
  });

  it('asks once before a mission goes on without the sandbox that its plan named', async () => {
    const planned = async () => {
      const mission = await setUp({
        plan: ONE_FILE,
        development: inTurn(write('out.txt', 'ok\n'), handoff()),
        env: home,
      });
      assertExit(await mission.run(), 3);
      const window = await openWindow(mission.root);
      await window.setUpModel(mission.model);
      await window.command('Longhaul: Show Progress');
      await window.row('Progress', 'Approve Plan').click();
      return { mission, window };
    };
    install('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
    const { mission, window } = await planned();
    await window.page.locator('.monaco-dialog-box', { hasText: 'uid map: Permission denied' }).waitFor();
    await window.screenshot('no sandbox');
    await window.page.keyboard.press('Enter');
    await window.decide('There is no sandbox', 'Cancel');
    await window.notification('Nothing was started').waitFor();
    assert.ok(!(await statusIn(mission.root)).runnerPid);
    await window.row('Progress', 'Resume').click();
    await window.decide('There is no sandbox', 'Allow on This Machine');
    await window.shows('Done');

    await (await planned()).window.shows('Done');
  });
});
