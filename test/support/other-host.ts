import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { serveNames } from '../../src/platform/workspace/network/dns';
import { scratchFolder } from './scratch';
import { linuxOnly, needs, needsSandbox } from './skips';

/** A second address of the tests' own network namespace. Every name under `.test` resolves to it there. */
export const OTHER_HOST = '198.51.100.7';

const INSIDE = 'TEST_HAS_OTHER_HOST';
const SET_UP = `ip link set lo up && ip address add ${OTHER_HOST}/32 dev lo && mount --bind "$0" /etc/resolv.conf && exec "$@"`;

/** Like `describe`, but mocha runs `file` again in a network namespace that has only loopback and `OTHER_HOST`. */
export function describeWithOtherHost(title, file, define) {
  describe(title, function () {
    if (process.env[INSIDE]) {
      const names = createSocket('udp4');
      serveNames(names, async (name) => (name.endsWith('.test') ? OTHER_HOST : undefined));
      before(() => once(names.bind(53, '127.0.0.1'), 'listening'));
      after(() => names.close());
      return define();
    }
    it('passes in a network of its own', async function () {
      linuxOnly(this);
      await needsSandbox(this);
      needs(this, 'unshare and ip', spawnSync('unshare', ['-rnm', 'ip', 'link']).status === 0);
      this.timeout(900_000);
      const resolver = join(scratchFolder({ 'resolv.conf': 'nameserver 127.0.0.1\n' }), 'resolv.conf');
      const mocha = [
        process.execPath,
        require.resolve('mocha/bin/mocha.js'),
        '-r',
        join(__dirname, 'open-missions.ts'),
      ];
      const own = Object.entries(process.env).filter(([name]) => !/_proxy$/i.test(name));
      const env = { ...Object.fromEntries(own), [INSIDE]: '1' };
      const args = ['-rnm', 'sh', '-c', SET_UP, resolver, ...mocha, '--exit', file];
      const [error, output] = await new Promise((resolve) =>
        execFile('unshare', args, { env }, (failure, stdout, stderr) => resolve([failure, stdout + stderr])),
      );
      assert.ok(!error, output);
      console.log(output.replace(/^(?=.)/gm, '    ').trimEnd());
    });
  });
}

/** Serves HTTP on the other host. `seen` lists each request's host and path. */
export async function serveOtherHost(port = 0, answer = 'far away') {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(`${request.headers.host}${request.url}`);
    response.setHeader('access-control-allow-origin', '*').end(answer);
  });
  await once(server.listen(port, OTHER_HOST), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { port: server.address().port, seen, close };
}
