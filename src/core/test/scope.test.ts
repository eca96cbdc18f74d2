import assert from 'node:assert/strict';
import { amendFence, fenceOf, joinScopes, secretsOf } from '../scope';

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
});

describe("the owner's later word on the scope", () => {
  const fence = { allow: [], forbid: ['src/auth', 'legacy'], grants: ['legacy/a.js'] };
  const after = (change, from = fence) => {
    const { scope, grants } = amendFence(from, { allow: [], forbid: [], ...change });
    return ['src/auth/x.js', 'src/auth/y.js', 'legacy/a.js', 'other.js'].map(fenceOf({ ...scope, grants }));
  };

  it('lifts a ban, or makes an exception below one, without narrowing the rest', () => {
    assert.deepEqual(after({ allow: ['src/auth/'] }), ['allowed', 'allowed', 'allowed', 'allowed']);
    assert.deepEqual(after({ allow: ['src/auth/x.js'] }), ['allowed', 'forbidden', 'allowed', 'allowed']);
  });

  it('lets a ban stand when a folder above it is allowed', () => {
    assert.deepEqual(after({ allow: ['src'] }), ['forbidden', 'forbidden', 'allowed', 'outside']);
  });

  it('ends an exception when its path, or one within it, is forbidden again', () => {
    assert.equal(after({ forbid: ['legacy'] })[2], 'forbidden');
    assert.equal(after({ forbid: ['legacy/a.js'] }, { ...fence, grants: ['legacy'] })[2], 'forbidden');
  });
});

describe('secret files', () => {
  it('are the usual ones and those that the owner lists, less those taken back', () => {
    const isSecret = secretsOf(['config\\prod', '*.sqlite', '!test/keys/']);
    const secret = ['.env', 'app/.ENV.local', 'a/b.pem', 'config/prod/db.yaml', 'data/x.sqlite'];
    const plain = ['.env.example', 'src/environment.ts', 'config/production.yaml', 'test/keys/a.pem'];
    assert.deepEqual(
      [...secret, ...plain].filter((path) => isSecret(path)),
      secret,
    );
  });
});
