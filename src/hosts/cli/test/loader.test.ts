import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, renameSync, truncateSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cleanEnvironment, CLI } from '../../../../test/support/cli';
import { scratchFolder } from '../../../../test/support/scratch';

describe("a copy of the CLI's bundle", () => {
  function usesCompiledCode(cwd) {
    const args = ['--profile-deserialization', 'cli.js', '--help'];
    const output = execFileSync(process.execPath, args, { cwd, env: cleanEnvironment(), encoding: 'utf8' });
    assert.match(output, /Usage: longhaul/);
    return /Deserializing from \d{7,} bytes/.test(output);
  }

  for (const [what, spoil] of [
    ['that others can reach', (file) => chmodSync(file, 0o666)],
    ['of another build', (file) => renameSync(file, file.replace(/\.\w{16}-v/, '.0123456789abcdef-v'))],
    ['that is cut short', (file) => truncateSync(file, 100_000)],
  ]) {
    it(`leaves its compiled code for the next run, and replaces code ${what}`, () => {
      const cwd = scratchFolder({ 'cli.js': readFileSync(CLI) });
      assert.equal(usesCompiledCode(cwd), false);
      const caches = readdirSync(cwd).filter((name) => name.endsWith('.cache'));
      assert.equal(caches.length, 1);
      spoil(join(cwd, caches[0]));
      assert.deepEqual([usesCompiledCode(cwd), usesCompiledCode(cwd)], [false, true]);
    });
  }

  it('reaches a model over HTTPS', async () => {
    const cwd = scratchFolder();
    const certify = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test';
    execFileSync('openssl', [...certify.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], { cwd, stdio: 'pipe' });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
    const server = createServer({ key, cert }, (_, response) => response.end('{"data":[{"id":"m"}]}'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const env = cleanEnvironment({ NODE_EXTRA_CA_CERTS: join(cwd, 'cert') });
    const asked = promisify(execFile)(process.execPath, [CLI, 'try-model', '--list'], { cwd, env });
    asked.child.stdin.end(JSON.stringify({ baseUrl: `https://127.0.0.1:${server.address().port}/v1`, model: 'm' }));
    const { stdout } = await asked.finally(() => server.close());
    assert.match(stdout, /^\{"models":.*"m"/);
  });
});
