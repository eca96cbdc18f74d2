import assert from 'node:assert/strict';
import { hostedAt } from '../model/hosted-repository';

describe("the repository that a remote's URL names", () => {
  it('is read from each form that git takes', () => {
    for (const url of [
      'https://github.com/acme/shop.js',
      'https://me:word@GitHub.com/acme/shop.js.git/',
      'git@github.com:acme/shop.js.git',
      'ssh://git@ssh.github.com:443/acme/shop.js.git',
    ])
      assert.deepEqual(hostedAt(url), { host: 'github.com', name: 'acme/shop.js' }, url);
  });

  it('is absent for a path', () => {
    for (const url of ['/srv/shop.git', 'acme/shop', 'C:acme/shop', 'file:///acme/shop', 'https://a.example/acme/..'])
      assert.equal(hostedAt(url), undefined, url);
  });
});
