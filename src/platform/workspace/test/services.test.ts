import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../../../test/support/scratch';
import { needsSandbox } from '../../../../test/support/skips';
import type { Service } from '../../../core/plan';
import type { ServiceRequest } from '../workspace';
import { fresh, isAlive, KEY, refuses } from './open';
import { freePort, never, serve } from './servers';

const SERVER = `
const [name, port, status = 200] = process.argv.slice(2);
const { appendFileSync, writeFileSync } = require('fs');
writeFileSync(name + '.pid', String(process.pid));
appendFileSync('order', '+' + name);
process.on('SIGTERM', () => process.exit(appendFileSync('order', '-' + name)));
writeFileSync(name + '.mode', String(process.env.MODE));
require('http').createServer((_, response) => response.writeHead(+status).end(name)).listen(port, '127.0.0.1');`;

describe('services', () => {
  let workspace: ReturnType<typeof fresh>;
  let port: number;
  beforeEach(async () => {
    workspace = fresh({ 'server.js': SERVER, key: KEY, 'closed/file': 'kept' });
    port = await freePort();
  });
  afterEach(() => workspace.stopServices());

  const service = (name: string, rest: Partial<Service> = {}) => ({
    name,
    start: `node server.js ${name} ${rest.port ?? port}`,
    dependsOn: [],
    ...rest,
  });
  const start = (services: Service[], rest: Partial<ServiceRequest> = {}, signal = never) =>
    workspace.startServices({ services, waitSeconds: 40, ...rest }, signal);
  const get = () => workspace.request({ method: 'GET', url: `http://localhost:${port}`, timeoutSeconds: 30 }, never);
  const runs = (name: string) => isAlive(workspace.bytes(`${name}.pid`).toString());

  it('start in dependency order, each by its own kind of check, and stop in reverse', async () => {
    const [db, api] = [await freePort(), await freePort()];
    const services = [
      service('web', { healthcheck: `http://localhost:${port}/health`, dependsOn: ['api', 'db'] }),
      service('api', { port: api, healthcheck: 'grep -q +api order', dependsOn: ['db'] }),
      service('db', { port: db }),
      service('worker', { start: 'sleep 300' }),
    ];
    assert.equal(await start(services, { env: { MODE: 'test' } }), undefined);
    assert.equal((await get()).body, 'web');
    await workspace.stopServices();
    assert.equal(workspace.bytes('order').toString(), '+db+api+web-web-api-db');
    await refuses(get(), /refused/);
    assert.equal(workspace.bytes('db.mode').toString(), 'test');
  });

  it('replace those that run', async () => {
    await start([service('old', { port })]);
    assert.equal(await start([service('new', { port })]), undefined);
    assert.equal((await get()).body, 'new');
  });

  it("name a port that is another's, and leave its owner alone", async () => {
    const other = await serve((_, response) => response.end('mine'));
    try {
      for (const web of [{ port: other.port }, { healthcheck: other.url }]) {
        const fault = await start([service('db', { port }), service('web', web)]);
        assert.deepEqual([fault?.service, fault?.kind], ['web', 'busy']);
        assert.match(fault!.message, new RegExp(`Port ${other.port}.*"web"`));
        assert.ok(!runs('db') && !existsSync(join(workspace.root, 'web.pid')));
      }
      assert.equal(await (await fetch(other.url)).text(), 'mine');
    } finally {
      await other.close();
    }
  });

  for (const [name, check] of Object.entries({ 'a check': { healthcheck: 'false' }, 'no check': {} })) {
    it(`report one with ${name} that exits, with the end of its output`, async () => {
      const fault = await start([
        service('db', { port }),
        service('web', { start: 'seq 9999; cat key; exit 3', ...check }),
      ]);
      assert.deepEqual([fault?.kind, fault?.message], ['failed', 'The service "web" exited with 3.']);
      assert.ok(fault!.output.endsWith('9999\n[hidden key]') && fault!.output.length < 8100);
      assert.ok(!runs('db'));
    });
  }

  it('report one that stays unhealthy, with what its check said', async () => {
    const sick = service('db', { start: `node server.js db ${port} 503`, port });
    const web = service('web', { start: 'sleep 300', healthcheck: 'echo no table; exit 7' });
    assert.match((await start([web], { waitSeconds: 0 }))!.message, /"web" was not healthy.*exited with 7: no table/);
    const other = await serve((_, response) => response.writeHead(503).end());
    const fault = await start([{ ...sick, healthcheck: other.url }], { waitSeconds: 0 }).finally(other.close);
    assert.match(fault!.message, /status 503/);
  });

  it('stop on abort', async () => {
    const abort = new AbortController();
    const starting = start(
      [service('db', { port }), service('web', { start: 'sleep 300', healthcheck: 'touch asked; false' })],
      {},
      abort.signal,
    );
    await until(() => existsSync(join(workspace.root, 'asked')));
    abort.abort(new Error('Stopped'));
    await assert.rejects(starting, /Stopped/);
    assert.ok(!runs('db'));
  });

  for (const isConfined of [false, true]) {
    it(`keep a daemon until they are stopped${isConfined ? ', in the sandbox' : ''}`, async function () {
      if (isConfined) await needsSandbox(this);
      const detach = process.platform === 'linux' ? 'setsid' : '';
      const daemon = `echo changed >closed/file; (${detach} node server.js web ${port} >/dev/null 2>&1 &)`;
      const confine = isConfined ? { allow: [], forbid: ['closed'] } : undefined;
      assert.equal(await start([service('web', { start: daemon, port })], { confine }), undefined);
      assert.equal((await get()).body, 'web');
      assert.equal(workspace.bytes('closed/file').toString(), isConfined ? 'kept' : 'changed\n');
      await workspace.stopServices();
      await refuses(get(), /refused/);
    });
  }

  it('end when the runner is killed', async () => {
    const script = `require(${JSON.stringify(join(__dirname, '../local-workspace.ts'))})
      .openWorkspace(${JSON.stringify(workspace.repository)}, { snapshotDir: '.git/snapshots', secrets: [] })
      .startServices(${JSON.stringify({ services: [service('web', { port })], waitSeconds: 40 })}, new AbortController().signal)`;
    const runner = spawn(process.execPath, ['-r', require.resolve('tsx/cjs'), '-e', script], { cwd: workspace.root });
    await until(() => get().catch(() => false)).finally(() => runner.kill('SIGKILL'));
    await until(() => !runs('web'));
  });
});
