import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, renameSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, cleanEnvironment } from '../../support/cli';
import { scratchFolder } from '../../support/scratch';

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
});
