import assert from 'node:assert/strict';
import { scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { open } from './open';

describe("a value in the project's .env files", () => {
  it("is not masked if the committed code holds it too, unless it is like a service's key", async () => {
    const key = `ghp_${'madeUp01'.repeat(4)}`;
    const code = [
      "login('password123');",
      'JWT_SECRET=secret node test',
      'development the-corner-shop http://localhost:3000',
    ];
    const root = scratchRepository({
      '.gitignore': '.env\n',
      'web/.env.test': 'TOKEN=made-up-0001\n',
      'app.js': [...code, key].join('\n'),
    });
    const everyday = 'NODE_ENV=development\nNAME=the-corner-shop\nAUTH_URL=http://localhost:3000\n';
    writeFiles(root, {
      '.env': `${everyday}PASSWORD=password123\nJWT_SECRET=secret\nGITHUB_TOKEN=${key}\nAPI_KEY=made-up-0002\n`,
      'copy.txt': 'made-up-0001 made-up-0002',
    });
    const workspace = await open(root);
    const linesOf = async (path) => (await workspace.read(path, { offset: 1, limit: 10 })).lines;
    assert.deepEqual(await linesOf('app.js'), [...code, '[hidden key]']);
    assert.deepEqual(await linesOf('copy.txt'), ['[hidden key] [hidden key]']);
  });
});
