import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch';
import { thisMachine } from '../commands/shells';
import { npmRegistries } from '../network/npm-settings';
import { PACKAGE_MANAGERS, runOn, urlsIn } from '../network/package-managers';

describe("npm's registries", () => {
  const [npm] = PACKAGE_MANAGERS;
  const cases: Record<string, [files: Record<string, string>, variables?: (home: string) => NodeJS.ProcessEnv]> = {
    'with no settings': [{}, (home) => ({ PREFIX: home })],
    'with comments, quotes and variables': [
      {
        '.npmrc': `; registry=http://old.test/\r\nregistry = "http://\${NAME}.test/"\r\n@a:registry=http://a.test/ # ours\n`,
      },
      () => ({ NAME: 'named' }),
    ],
    "with the user's file over the global one that it leads to": [
      {
        '.npmrc': 'prefix=~/global\nregistry=http://user.test/',
        'global/etc/npmrc': 'registry=http://global.test/\n@a:registry=http://a.test/',
      },
    ],
    'with variables over both files, which they have moved': [
      {
        '.npmrc': '@a:registry=http://unused.test/',
        u: 'registry=http://u.test/',
        g: '@b:registry=http://b.test/',
      },
      (home) => ({
        NPM_CONFIG_REGISTRY: 'http://variable.test/',
        npm_config_userconfig: join(home, 'u'),
        npm_config_globalconfig: join(home, 'g'),
      }),
    ],
  };
  for (const [name, [files, variables]] of Object.entries(cases)) {
    it(`are those that npm itself names, ${name}`, async () => {
      const HOME = scratchFolder(files);
      const env = { PATH: process.env.PATH, HOME, npm_config_update_notifier: 'false', ...variables?.(HOME) };
      const machine = { ...thisMachine(), env };
      const said = urlsIn(await runOn(machine)('npm config list --json'), /"(@[^"]+:)?registry":.*/g);
      assert.notEqual(said.length, 0);
      assert.deepEqual((await npm.ask(runOn(machine), machine)).sort(), said.sort());
    });
  }

  it("are asked of a version manager's shim", async () => {
    const folder = scratchFolder({ npm: `#!/bin/sh\necho '"registry": "http://shim.test/"'` });
    chmodSync(join(folder, 'npm'), 0o755);
    const machine = { ...thisMachine(), env: { PATH: folder } };
    assert.equal(npmRegistries(machine), undefined);
    assert.deepEqual(await npm.ask(runOn(machine), machine), ['http://shim.test/']);
  });
});
