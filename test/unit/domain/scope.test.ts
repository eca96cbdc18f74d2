import assert from 'node:assert/strict';
import { fenceOf, isSecret, joinScopes } from '../../../src/domain/scope';

describe('scope', () => {
  for (const glob of ['src/auth', 'src/auth/', 'src/auth/*', './src/auth/**', 'src\\auth', '/src/auth/**/*']) {
    it(`reads ${glob} as the folder and all below it`, () => {
      const standing = fenceOf({ allow: [], forbid: [glob] });
      const paths = ['src/auth/a.js', 'src/auth/deep/.hidden', 'src/author.js'];
      assert.deepEqual(paths.map(standing), ['forbidden', 'forbidden', 'allowed']);
    });
  }

  it('lets forbidden win, and calls the rest of an allowed list outside', () => {
    const standing = fenceOf({ allow: ['src'], forbid: ['src/pay'] });
    assert.deepEqual(['src/a.js', 'src/pay/a.js', 'b.js'].map(standing), ['allowed', 'forbidden', 'outside']);
  });

  it("keeps git's and Longhaul's own data from every scope", () => {
    const standing = fenceOf({ allow: ['**'], forbid: [] });
    const paths = ['.git/config', '.AGENT/x', 'lib/.git/HEAD', '.gitignore'];
    assert.deepEqual(paths.map(standing), ['reserved', 'reserved', 'reserved', 'allowed']);
  });

  it('brings the lock file of an allowed manifest', () => {
    const standing = fenceOf({ allow: ['web/package.json'], forbid: [] });
    assert.deepEqual(['web/yarn.lock', 'yarn.lock'].map(standing), ['allowed', 'outside']);
  });

  it('takes brackets in folder names as they are, and *.sql in any folder', () => {
    const standing = fenceOf({ allow: [], forbid: ['app/(shop)/[id]', '*.sql'] });
    assert.deepEqual(['app/(shop)/[id]/page.js', 'db/1.sql'].map(standing), ['forbidden', 'forbidden']);
  });

  it('joins two spellings of one folder into one entry', () => {
    const joined = joinScopes({ allow: [], forbid: ['legacy/'] }, { allow: ['src'], forbid: ['./legacy/**'] });
    assert.deepEqual(joined, { allow: ['src'], forbid: ['legacy/'] });
  });

  it('knows secret files from their templates', () => {
    const paths = ['.env', 'api/.env.local', 'tls/server.key', '.env.example', 'src/key.js'];
    assert.deepEqual(
      paths.map((path) => isSecret(path)),
      [true, true, true, false, false],
    );
  });
});
