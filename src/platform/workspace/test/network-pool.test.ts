import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { scratchRepository } from '../../../../test/support/scratch';
import { linuxOnly, needsSandbox } from '../../../../test/support/skips';
import { leaseNetwork } from '../network/network-pool';
import { useCheckouts } from './checkouts';
import { open } from './open';
import { freePort } from './servers';

describe('the networks of several trees', () => {
  const { checkoutOf } = useCheckouts();
  before(async function () {
    linuxOnly(this);
    await needsSandbox(this);
  });

  it('are apart while both are in use, and are used again afterwards', async () => {
    const { root, repository } = await open(scratchRepository({ a: '' }));
    const lease = (folder: string) => leaseNetwork({ root, checkout: { folder, repository } });
    const [first, again, second] = await Promise.all([lease('one'), lease('one'), lease('two')]);
    assert.equal(again.network, first.network);
    assert.notEqual(second.network, first.network);
    first.release();
    second.release();
    const third = await lease('three');
    third.release();
    again.release();
    assert.equal(third.network, second.network);
  });

  it("show the owner's server to the work tree and not to a checkout, when these take turns", async () => {
    const [root, port] = [scratchRepository({ a: '' }), await freePort()];
    const script = `http.createServer((_, reply) => reply.end('owner')).listen(${port}, () => console.log('up'))`;
    const server = spawn(process.execPath, ['-e', script], { cwd: root });
    try {
      await once(server.stdout, 'data');
      const [workspace, checkout] = [await open(root), await checkoutOf(root)];
      await checkout.switchTo();
      const ask = `curl -s localhost:${port} || printf nobody`;
      for (let turn = 0; turn < 2; turn++) {
        assert.equal((await workspace.sh(ask, { confine: { allow: [], forbid: [] } })).output, 'owner');
        assert.equal(await checkout.sh(ask), 'nobody');
      }
    } finally {
      server.kill();
    }
  });
});
