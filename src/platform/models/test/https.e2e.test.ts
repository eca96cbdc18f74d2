import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createProxy } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { assertExit, handoff, inTurn, ONE_FILE, setUp, write } from '../../../../test/support/missions';
import { scratchFolder } from '../../../../test/support/scratch';

const CERTIFY = `req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test
  -addext subjectAltName=IP:127.0.0.1,DNS:model.invalid`.split(/\s+/);

const forward = (socket, port) => pipeline(socket, connect(port, '127.0.0.1'), socket, () => undefined);

async function listen(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server.address().port;
}

describe('a model behind https (scripted model)', () => {
  for (const isProxied of [false, true]) {
    it(`does a mission ${isProxied ? 'through a proxy' : 'directly'}, and asks again when a reply falls silent`, async () => {
      const cwd = scratchFolder();
      execFileSync('openssl', CERTIFY, { cwd, stdio: 'pipe' });
      const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(cwd, name)));
      const silent = { raw: (response) => response.write('data: {"choices":[{"delta":{"content":"a"}}]}\n\n') };
      const env = {};
      const development = inTurn(silent, write('out.txt', 'ok\n'), handoff());
      const mission = await setUp({ plan: ONE_FILE, env, development });

      const modelPort = Number(new URL(mission.model.baseUrl).port);
      const port = await listen(createTlsServer({ key, cert }, (socket) => forward(socket, modelPort)));
      const tunnels = new Set();
      const proxy = createProxy().on('connect', ({ url }, socket) => {
        tunnels.add(url);
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        forward(socket, port);
      });
      Object.assign(env, {
        OPENAI_BASE_URL: `https://${isProxied ? 'model.invalid' : `127.0.0.1:${port}`}/v1`,
        NODE_EXTRA_CA_CERTS: join(cwd, 'cert.pem'),
        https_proxy: `http://127.0.0.1:${await listen(proxy)}`,
        no_proxy: 'elsewhere.invalid',
      });

      const result = await mission.run('--yes', '--stream-idle-seconds', '2');
      assertExit(result, 0);
      assert.match((await mission.cli('log', '--all')).stdout, /stalled for 2 s/);
      assert.deepEqual([...tunnels], isProxied ? ['model.invalid:443'] : []);
    });
  }
});
