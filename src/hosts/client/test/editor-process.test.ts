import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer as createProxy } from 'node:http';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { CLI } from '../../../../test/support/cli';
import { scratchFolder, scratchRepository } from '../../../../test/support/scratch';
import { needs, posixOnly } from '../../../../test/support/skips';
import { findRepository } from '../../../platform/workspace/repository';
import { withEnvironment } from '../../../platform/workspace/test/open';
import { callCli } from '../cli-process';
import { certificateVariables, proxyVariables } from '../editor-network';
import { lastingNode, usableNode } from '../lasting-node';

describe("the editor's network settings", () => {
  const LOCAL = 'localhost,127.0.0.1,::1';
  const proxy = 'http://proxy:1';
  const basic = `Basic ${btoa('a@b:c:%')}`;
  for (const [settings, inherited, expected] of [
    [{}, { https_proxy: 'kept' }, [undefined, undefined]],
    [{ proxy: ' ', noProxy: [] }, {}, [undefined, undefined]],
    [{ proxy: 7, noProxy: [null] }, {}, [undefined, undefined]],
    [{ proxy, proxySupport: 'off' }, {}, [undefined, undefined]],
    [{ proxy }, { NO_PROXY: '.corp' }, [proxy, `.corp,${LOCAL}`]],
    [{ proxy, noProxy: ['a', '*.b'] }, { NO_PROXY: '.corp' }, [proxy, `a,*.b,${LOCAL}`]],
    [{ noProxy: ['a'] }, { https_proxy: 'kept' }, [undefined, `a,${LOCAL}`]],
    [{ proxy, proxyAuthorization: basic }, {}, ['http://a%40b:c%3A%25@proxy:1/', LOCAL]],
    [{ proxy, proxyAuthorization: 'Negotiate x' }, {}, [proxy, LOCAL]],
  ] as const) {
    it(`turns ${JSON.stringify(settings)} into variables`, () => {
      const { https_proxy, no_proxy } = proxyVariables(settings, inherited);
      assert.deepEqual([https_proxy, no_proxy], expected);
    });
  }

  it("add the system's certificates to the owner's own", () => {
    const folder = scratchFolder({ own: 'own' });
    const { NODE_EXTRA_CA_CERTS } = certificateVariables('system', folder, {
      NODE_EXTRA_CA_CERTS: join(folder, 'own'),
    });
    assert.equal(readFileSync(NODE_EXTRA_CA_CERTS!, 'utf8'), 'own\nsystem\n');
    assert.deepEqual(certificateVariables('', folder, {}), {});
    assert.deepEqual(certificateVariables('system', join(folder, 'own'), {}), {});
  });

  it('take a process through the proxy, to a server that only the system trusts', async function () {
    needs(this, 'openssl', spawnSync('openssl', ['version']).status === 0);
    const cwd = scratchFolder();
    const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=model.invalid';
    execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name), 'utf8'));
    const seen = new Set<string>();
    const model = createServer({ key, cert }, ({ url }, response) => {
      seen.add(`${url}`);
      response.writeHead(401).end();
    });
    const tunnel = createProxy().on('connect', ({ url, headers }, socket) => {
      seen.add(`${url} ${headers['proxy-authorization']}`);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      const server = connect(model.address().port, '127.0.0.1');
      for (const each of [socket, server]) each.on('error', () => undefined);
      socket.pipe(server).pipe(socket);
    });
    await Promise.all([model, tunnel].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
    try {
      const env = {
        ...proxyVariables({ proxy: `http://127.0.0.1:${tunnel.address().port}`, proxyAuthorization: basic }, {}),
        ...certificateVariables(cert, cwd, {}),
        ...{ LONGHAUL_BASE_URL: 'https://model.invalid/v1', LONGHAUL_API_KEY: 'made-up', LONGHAUL_MODEL: 'm' },
      };
      await callCli({ script: CLI, folder: scratchRepository(), env }, ['doctor'], { answers: [1, 2] });
      assert.ok(seen.has(`model.invalid:443 ${basic}`) && seen.has('/v1/chat/completions'), [...seen].join('\n'));
    } finally {
      for (const server of [model, tunnel]) server.close();
    }
  });
});

describe("the Node that outlasts the editor's updater", () => {
  for (const [answer, expected] of [
    ['22.3.0 C:\\Program Files\\nodejs\\node.exe\r\n', 'C:\\Program Files\\nodejs\\node.exe'],
    ['18.20.0 C:\\node.exe\r\n', undefined],
    ['No version is installed.', undefined],
    ['', undefined],
  ]) {
    it(`is ${expected ?? 'none'} after ${JSON.stringify(answer)}`, () => assert.equal(usableNode(answer!), expected));
  }

  const sought = (platform: NodeJS.Platform, ...folders: string[]) =>
    withEnvironment({ PATH: folders.join(delimiter) }, () => lastingNode(platform));

  it('is sought only on Windows, and is none if it does not start', async function () {
    posixOnly(this);
    const [working, broken] = [scratchFolder(), scratchFolder({ 'node.exe': '' })];
    symlinkSync(process.execPath, join(working, 'node.exe'));
    assert.equal(await sought('win32', '.', scratchFolder(), working), process.execPath);
    assert.equal(await sought('linux', working), undefined);
    assert.equal(await sought('win32', broken), undefined);
  });

  it("is not taken from a work tree, also if a version manager's stand-in names it", async function () {
    posixOnly(this);
    const root = scratchRepository({ 'bin/node.exe': '#!/bin/sh\necho 22.0.0 /planted\n' });
    const manager = scratchFolder({ 'node.exe': `#!/bin/sh\necho 22.0.0 ${root}/bin/node.exe\n` });
    for (const folder of [join(root, 'bin'), manager]) chmodSync(join(folder, 'node.exe'), 0o755);
    await findRepository(root);
    assert.equal(await sought('win32', join(root, 'bin')), undefined);
    assert.equal(await sought('win32', manager), undefined);
  });

  it('runs the process', async function () {
    posixOnly(this);
    const folder = scratchFolder({ 'script.js': 'console.log(process.argv0)' });
    const node = join(folder, 'node');
    symlinkSync(process.execPath, node);
    assert.equal(await callCli({ script: 'script.js', folder, node }, []), `${node}\n`);
  });
});
