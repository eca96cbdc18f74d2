import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Survey } from '../../../src/workspace/files/survey';
import { fresh } from './open';

describe('the survey of a work tree', () => {
  it('follows new and removed files, ignore rules and nested repositories', async () => {
    const { root } = fresh({ 'a.key': '', 'a.txt': '', '.gitignore': 'node_modules\n', 'node_modules/x/b.key': '' });
    const survey = new Survey(root);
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
      const found = await survey.find(isKey);
      assert.deepEqual([found.paths.sort().join(' '), found.repositories.join(' ')], [paths, repositories], command);
    }
  });
});
