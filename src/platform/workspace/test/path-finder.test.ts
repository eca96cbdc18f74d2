import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { PathFinder } from '../files/path-finder';
import { fresh } from './open';

describe('the survey of a work tree', () => {
  it('follows new and removed files, ignore rules and nested repositories', async () => {
    const { root } = fresh({ 'a.key': '', 'a.txt': '', '.gitignore': 'node_modules\n', 'node_modules/x/b.key': '' });
    const pathFinder = new PathFinder(root);
    const isKey = (path) => path.endsWith('.key');
    const steps = [
      [':', 'a.key', ''],
      ['mkdir -p deep/er; touch deep/er/c.key', 'a.key deep/er/c.key', ''],
      ['rm a.key; mv deep moved', 'moved/er/c.key', ''],
      ['echo moved >.gitignore', 'moved/er/c.key node_modules/x/b.key', ''],
      ['rm -r moved node_modules; git init -q nested; touch nested/d.key', 'nested/d.key', 'nested'],
    ];
    for (const [command, paths, repositories] of steps) {
      execFileSync('sh', ['-ec', command], { cwd: root });
      const found = await pathFinder.find(isKey);
      assert.deepEqual([found.paths.sort().join(' '), found.repositories.join(' ')], [paths, repositories], command);
    }
  });

  it('looks into a folder that no rule ignores, although all that it holds is ignored', async () => {
    const workspace = fresh({ '.gitignore': '.env\n*.o\n', 'bin/.env': '', 'web/build/a.o': '' });
    const find = finder(workspace, (path) => /\.(env|key)$/.test(path));
    assert.equal(await find(':'), 'bin/.env');
    assert.equal(await find('touch web/build/a.key'), 'bin/.env web/build/a.key');
  });

  it('follows ignore rules in a file that is new', async () => {
    const workspace = fresh({ '.gitignore': 'out\n', 'web/out/a.key': '', 'web/node_modules/b.key': '' });
    const find = finder(workspace, (path) => path.endsWith('.key'));
    assert.equal(await find(':'), 'web/node_modules/b.key');
    assert.equal(await find(`printf 'node_modules\\n!out\\n' >web/.gitignore`), 'web/out/a.key');
  });
});

function finder({ root }, selects) {
  const pathFinder = new PathFinder(root);
  return async (command) => {
    execFileSync('sh', ['-ec', command], { cwd: root });
    return (await pathFinder.find(selects)).paths.sort().join(' ');
  };
}
