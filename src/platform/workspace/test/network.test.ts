import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readlinkSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { describeWithOtherHost, OTHER_HOST, serveOtherHost } from '../../../../test/support/other-host';
import { scratchFolder, until, writeFiles } from '../../../../test/support/scratch';
import { needs } from '../../../../test/support/skips';
import { attempt } from '../files/attempt';
import { accepts, isTaken } from '../services/ports';
import { fresh, isAlive, withEnvironment } from './open';
import { freePort, never, serve } from './servers';

const confine = { allow: [], forbid: [] };
const node = (script: string) => `node -e '${script}'`;
const fetched = (url: string) => node(`fetch("${url}").then((r) => r.text()).then(console.log)`);
const membersOf = (network: string) =>
  readdirSync('/proc').filter((pid) => attempt(() => readlinkSync(`/proc/${pid}/ns/net`)) === network);

describeWithOtherHost('the network of sandboxed commands', __filename, () => {
  let far: Awaited<ReturnType<typeof serveOtherHost>>;
  const workspace = fresh();
  const sh = (command: string, hosts?: string[]) => workspace.sh(command, { confine, hosts });
  before(async () => (far = await serveOtherHost(80)));
  beforeEach(() => (far.seen.length = 0));
  after(() => far.close());

  it('refuses another host by name and by address, and says which', async () => {
    const named = await sh(`curl -s http://far.test/ || ${fetched('http://other.test/')}`);
    assert.deepEqual(named.refused, ['far.test', 'other.test']);
    assert.match(named.output, /The sandbox refused connections to far.test, other.test. .*--allow-host/);
    assert.deepEqual((await sh(`curl -s http://${OTHER_HOST}/`)).refused, [OTHER_HOST]);
    const proxied = await sh(`curl -s http://far.test:81/; curl -sp http://${OTHER_HOST}/`, ['near.test']);
    assert.deepEqual(proxied.refused, ['far.test:81', OTHER_HOST]);
    assert.equal((await sh(`echo ${OTHER_HOST}; false`)).refused, undefined);
    assert.deepEqual(far.seen, []);
  });

  it('reaches an allowed host, also for a tool that ignores proxies', async () => {
    const plain = await sh(`echo "[$http_proxy]"; ${fetched('http://far.test/a')}`, ['far.test:80']);
    assert.equal(plain.output, '[]\nfar away\n');
    const commands = `curl -s http://a.far.test/b && curl -sp http://${OTHER_HOST}/c`;
    assert.equal((await sh(commands, ['*.far.test', OTHER_HOST])).output, 'far awayfar away');
    assert.equal((await sh(`curl -s http://${OTHER_HOST}/d`, ['*'])).output, 'far away');
    assert.deepEqual(far.seen, ['far.test/a', 'a.far.test/b', `${OTHER_HOST}/c`, `${OTHER_HOST}/d`]);
    assert.deepEqual((await sh('curl -s http://far.test/', ['far.test:81', 'x.test'])).refused, ['far.test']);
  });

  it("reads allowed hosts from the owner's sandbox.yaml", async () => {
    const settings = (text: string) => ({ XDG_CONFIG_HOME: scratchFolder({ 'longhaul/sandbox.yaml': text }) });
    const { output } = await withEnvironment(settings('allowHosts: [FAR.test]'), () => sh('curl -s far.test'));
    assert.equal(output, 'far away');
    const wrong = withEnvironment(settings('allowHosts: ["a/b"]'), () => sh('true'));
    await assert.rejects(wrong, /sandbox.yaml:1: "a\/b" is not a host/);
  });

  it("reaches the owner's servers over IPv4 and IPv6, and one that starts later", async () => {
    const servers = await Promise.all(['127.0.0.1', '::1'].map((host) => serve((_, reply) => reply.end(host), host)));
    const late = await freePort();
    const running = sh(
      `curl -s 127.0.0.1:${servers[0].port} [::1]:${servers[1].port} -g; touch begun; ` +
        `until curl -s localhost:${late}; do sleep 0.05; done`,
    );
    await until(() => existsSync(join(workspace.root, 'begun')));
    const server = createHttpServer((_, reply) => reply.end(' late')).listen(late);
    assert.equal((await running).output, '127.0.0.1::1 late');
    await Promise.all([...servers.map(({ close }) => close()), once(server.close(), 'close')]);
  });

  it('reaches a server that has replaced another just before the command', async () => {
    for (const text of ['one', 'two', 'three']) {
      const server = await serve((_, reply) => reply.end(text));
      assert.equal((await sh(`curl -s ${server.url}`)).output, text);
      await server.close();
    }
  });

  it('keeps no Node in the network while no socket is needed, and starts one for the next', async () => {
    const server = await serve((_, reply) => reply.end('here '));
    const command = `curl -s ${server.url}; curl -s far.test`;
    const network = (await sh('readlink /proc/self/ns/net', ['far.test'])).output.trim();
    const isNode = (pid: string) => attempt(() => readlinkSync(`/proc/${pid}/exe`)) === process.execPath;
    await until(() => !membersOf(network).some(isNode));
    assert.equal((await sh(command, ['far.test'])).output, 'here far away');
    await server.close();
  });

  it("leaves nothing of an ended command's proxy to the next command", async () => {
    const proxy = (await sh('echo $http_proxy', ['far.test'])).output.trim();
    assert.notEqual((await sh(`curl -s -x ${proxy} far.test`)).exitCode, 0);
    assert.deepEqual((await sh(`curl -s -x ${proxy} far.test`, ['near.test'])).refused, ['far.test']);
    assert.deepEqual(far.seen, []);
  });

  it("lets other commands and the owner reach a command's server, and frees its port at the end", async () => {
    const port = await freePort();
    const echo = `net.createServer({ allowHalfOpen: true }, (s) => { s.write("hello "); s.pipe(s) }).listen(${port}, () => console.log("up"))`;
    const handle = await workspace.start({ command: node(echo), timeoutSeconds: 60, confine });
    await workspace.progress(handle);
    const client = node(`net.connect(${port}, "127.0.0.1").end("inside").pipe(process.stdout)`);
    assert.equal((await sh(client)).output, 'hello inside');
    await until(() => accepts(port));
    const large = 'x'.repeat(5 << 20);
    for (const host of ['127.0.0.1', '::1'])
      assert.equal(Buffer.concat(await connect(port, host).end(large).toArray()).toString(), `hello ${large}`);
    await workspace.end(handle);
    assert.equal(await isTaken(port), false);
  });

  it('lets a test listen on any port, connect at once, and listen there again', async () => {
    const script = `const go = (port, left) => { const s = net.createServer((c) => c.end()).listen(port, () => {
      const at = s.address().port;
      net.connect(at).resume().on("close", () => setTimeout(() => s.close(() => left && go(at, left - 1)), 100)) }) };
      go(0, 4)`;
    const { exitCode, output } = await sh(node(script));
    assert.deepEqual([exitCode, output], [0, '']);
  });

  it("chains to the owner's proxy, which a command cannot use itself", async () => {
    const asked: string[] = [];
    const proxy = createHttpServer((request, reply) => {
      asked.push(`${request.url} ${request.headers['proxy-authorization']}`);
      reply.end('forwarded ');
    }).on('connect', (request, client) => {
      asked.push(request.url);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(connect(80, OTHER_HOST)).pipe(client);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const address = `127.0.0.1:${proxy.address().port}`;
    const commands = [
      'curl -s http://far.test/; curl -sp http://far.test/',
      `curl -s -x ${address} http://other.test/ && echo direct`,
      `curl -sp --noproxy '' http://${address}/ && echo tunnelled`,
      'env | grep made-up',
    ];
    const env = { http_proxy: `http://me:made-up@${address}` };
    const { output } = await withEnvironment(env, () => sh(`${commands.join('; ')}; true`, ['far.test']));
    proxy.close();
    assert.equal(output, 'forwarded far away');
    assert.deepEqual(asked, [`http://far.test/ Basic ${btoa('me:made-up')}`, 'far.test:80']);
  });

  it("closes a container engine's socket unless it is allowed, and no other", async () => {
    const folder = scratchFolder();
    const servers = ['engine', 'database'].map((name) => createServer((c) => c.end(name)).listen(join(folder, name)));
    const read = (name: string) => node(`net.connect("${folder}/${name}").on("error", () => {}).pipe(process.stdout)`);
    await withEnvironment({ DOCKER_HOST: `unix://${folder}/engine` }, async () => {
      assert.equal((await sh(`${read('engine')}; ${read('database')}`)).output, 'database');
      assert.equal((await sh(read('engine'), ['docker'])).output, 'engine');
    });
    for (const server of servers) server.close();
  });

  it("allows the sources of the owner's package managers and their download hosts, but not the repository's", async () => {
    const index = await serveOtherHost(0, '<a href="http://files.test/pip-1.whl">');
    const project = fresh({ 'package.json': {}, 'setup.py': '', '.npmrc': 'registry=http://planted.test/' });
    const home = scratchFolder({
      npmrc: 'registry=http://mirror.test/\n@own:registry=http://scoped.test/npm/',
      'bin/pip3': `#!/bin/sh\necho "global.index-url='http://index.test:${index.port}/simple'"`,
    });
    writeFiles(project.root, { 'bin/npm': `#!/bin/sh\necho '"registry": "http://planted.test/"'` });
    for (const program of [join(home, 'bin/pip3'), join(project.root, 'bin/npm')]) chmodSync(program, 0o755);
    const PATH = `${project.root}/bin:${home}/bin:${process.env.PATH}`;
    await withEnvironment({ PATH, npm_config_userconfig: join(home, 'npmrc') }, async () => {
      assert.deepEqual((await project.knownHosts()).map(({ host, origin }) => `${origin} ${host}`).sort(), [
        'npm mirror.test:80',
        'npm scoped.test:80',
        `pip index.test:${index.port}`,
      ]);
      const hosts = ['mirror.test', 'planted.test', `index.test:${index.port}`, 'files.test'];
      const { refused } = await project.sh(hosts.map((host) => `curl -s ${host}`).join('; '), { confine });
      assert.deepEqual(refused, ['planted.test']);
    });
    await index.close();
    assert.deepEqual(far.seen, ['mirror.test/', 'files.test/']);
  });

  it('holds pages to the same rule: scripts, redirects, WebSockets and evaluate', async function () {
    needs(this, 'a browser', 'name' in (await workspace.browser()));
    const page = await serve((request, reply) =>
      request.url === '/away'
        ? reply.writeHead(302, { location: 'http://redirected.test/' }).end()
        : reply
            .setHeader('content-type', 'text/html')
            .end('<h1>Hi</h1><img src="/away"><script src="http://far.test/s.js"></script>'),
    );
    const scripts = [
      'fetch("http://allowed.test/ok").then((reply) => reply.text())',
      `fetch("http://${OTHER_HOST}/").then((reply) => reply.text(), () => "refused")`,
      'new Promise((done) => (new WebSocket("ws://socket.test/").onerror = () => done("refused")))',
    ];
    const steps = scripts.map((value) => ({ action: 'evaluate' as const, value }));
    const visit = { session: 's', url: page.url, steps, secrets: [], hosts: ['allowed.test'], timeoutSeconds: 60 };
    const trace = await workspace
      .browse(visit, never)
      .finally(() => Promise.all([workspace.closeBrowser(), page.close()]));
    assert.match(trace.steps.map(({ result }) => result).join(), /far away.*refused.*refused/);
    assert.match(trace.problems.at(-1), /The sandbox refused connections to .*far.test/);
    assert.deepEqual(far.seen, ['allowed.test/ok']);
  });

  it('leaves no process in the network when the runner is killed', async () => {
    const script = `require(${JSON.stringify(join(__dirname, 'open'))}).open(process.argv[1]).then(async (workspace) => {
      const handle = await workspace.start({ command: 'readlink /proc/self/ns/net; sleep 600', timeoutSeconds: 600, confine: { allow: [], forbid: [] } });
      console.log((await workspace.progress(handle)).output.trim());
    })`;
    const runner = spawn(process.execPath, ['--import=tsx', '-e', script, workspace.root], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const network = String(await once(runner.stdout, 'data')).trim();
    const members = membersOf(network);
    assert.ok(members.length >= 2);
    runner.kill('SIGKILL');
    await until(() => !members.some(isAlive));
  });
});
