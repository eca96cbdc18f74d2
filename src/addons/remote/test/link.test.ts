import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { version } from '../../../../package.json';
import { CLI, KEY, readIn } from '../../../../test/support/cli';
import { scratchFolder, scratchRepository, until } from '../../../../test/support/scratch';
import { UserError } from '../../../lib/user-error';
import { Link } from '../run/link';
import { pack, unpack } from '../run/packing';
import { remoteProvider } from '../run/remote-provider';
import { MAX_MESSAGE_BYTES, RpcConnection } from '../run/rpc-connection';
import { Offline } from '../schema/machine';

const HOUR = 3_600_000;
const { signal: never } = new AbortController();

describe('the link to an executor', () => {
  const root = scratchRepository({ 'a.txt': 'a\n', 'config.js': `key = '${KEY}';\n` });
  const ahead = join(
    scratchFolder({ 'ahead.js': `const { now } = Date; Date.now = () => now() + ${HOUR};` }),
    'ahead.js',
  );
  const command = `'${process.execPath}' -r '${ahead}' '${CLI}' executor '${root}'`;
  const linkTo = (began) =>
    new Link({
      name: 'box',
      define: () => ({ name: 'box', command, silenceSeconds: 60 }),
      secrets: [KEY],
      root: began,
    });
  let link, workspace;
  before(async () => {
    link = linkTo(root);
    await link.hold({ mission: 'm' });
    workspace = remoteProvider(link, (await link.connection()).repository).workspace({ mission: 'm' });
  });
  after(() => link.close());

  it('carries bytes, refusals and a long output whole', async () => {
    const bytes = randomBytes(1 << 20);
    await workspace.writeBytes('data.bin', bytes);
    assert.ok(bytes.equals(await workspace.readBytes('data.bin', Infinity)));
    assert.equal(await workspace.readBytes('none', 1), undefined);
    await assert.rejects(workspace.resolve('../outside'), UserError);
    const handle = await workspace.start({
      command: 'seq -f "é%g" 99999; exit ${HOME:-7}',
      timeoutSeconds: 60,
      env: { HOME: undefined },
    });
    let [output, next] = ['', { output: '' }];
    for (; 'output' in next; next = await workspace.progress(handle)) output += next.output;
    assert.equal(output, Array.from({ length: 99999 }, (_, n) => `é${n + 1}\n`).join(''));
    assert.equal(next.exitCode, 7);
  });

  it('cancels a command, and rejects only when it has ended', async () => {
    const controller = new AbortController();
    const command = 'echo $$ > pid.new; mv pid.new pid; exec sleep 100';
    const running = workspace.run({ command, timeoutSeconds: 100 }, controller.signal);
    await until(() => existsSync(join(root, 'pid')));
    controller.abort(new Error('Enough.'));
    await assert.rejects(running, /Enough/);
    assert.throws(() => process.kill(Number(readIn(root, 'pid')), 0), { code: 'ESRCH' });
  });

  it('sends no key, and hides one that the other machine holds', async () => {
    await assert.rejects(workspace.write('b.txt', `It is ${KEY}.`), /never sent to the machine box/);
    await assert.rejects(workspace.writeBytes('b.txt', Buffer.from(KEY)), /never sent/);
    const { lines } = await workspace.read('config.js', { offset: 1, limit: 9 });
    assert.deepEqual(lines, ["key = '[hidden key]';"]);
    await assert.rejects(workspace.prepareEdit('config.js', { new: lines[0] }), /would destroy/);
  });

  it('refuses too large a message, and keeps the connection', async () => {
    await assert.rejects(workspace.write('big.txt', 'x'.repeat(MAX_MESSAGE_BYTES)), /more than the 64 MiB/);
    assert.equal(await workspace.resolve('./a.txt'), 'a.txt');
  });

  it("corrects the other machine's times for clock skew", async () => {
    const [time, none] = await workspace.changedAt(['a.txt', 'none']);
    assert.ok(Math.abs(statSync(join(root, 'a.txt')).ctimeMs - time - HOUR) < 60_000);
    assert.equal(none, undefined);
  });

  it('refuses another folder than the one that the mission began in', async () => {
    await assert.rejects(linkTo('/elsewhere').connection(), /works in \/elsewhere, but .* now leads to/);
  });

  it('refuses an executor of the same package version that speaks an earlier protocol', async () => {
    const command = `echo longhaul-executor ${version}; cat >/dev/null`;
    const earlier = new Link({ name: 'box', define: () => ({ name: 'box', command, silenceSeconds: 5 }), secrets: [] });
    try {
      await assert.rejects(earlier.connection(), /Install the same build on both/);
    } finally {
      await earlier.close();
    }
  });

  it('lets a new connection of the same mission take over, once the commands of the old one have ended', async () => {
    const command = 'echo $$ > old.new; mv old.new old; exec sleep 100';
    const cut = assert.rejects(workspace.run({ command, timeoutSeconds: 100 }, never), Offline);
    await until(() => existsSync(join(root, 'old')));
    const next = linkTo(root);
    try {
      await assert.rejects(
        (await next.connection()).request('hold', { mission: 'other' }),
        /Mission m is already running/,
      );
      await next.hold({ mission: 'm' });
      assert.throws(() => process.kill(Number(readIn(root, 'old')), 0), { code: 'ESRCH' });
      await cut;
    } finally {
      await next.close();
    }
  });
});

describe('an RPC connection', () => {
  it('ends on what is no message, and on one without end', async () => {
    for (const [sent, reason] of [
      ['\nBroadcast from root\n', /it sent "Broadcast from root", which is no message/],
      [Buffer.alloc(MAX_MESSAGE_BYTES + 1, 'x'), /more than 64 MiB/],
    ]) {
      const input = new PassThrough();
      const connection = new RpcConnection(input, new PassThrough());
      input.write(sent);
      assert.match(await connection.ended, reason);
    }
  });

  it('never mistakes data for an encoded value', () => {
    const marks = fc.constantFrom(
      ['undefined'],
      ['bytes', 'AA=='],
      { list: [undefined, Infinity] },
      Buffer.from([0, 255]),
    );
    const values = fc.array(
      fc.oneof(
        marks,
        fc.jsonValue().map((value) => JSON.parse(JSON.stringify(value))),
      ),
    );
    fc.assert(
      fc.property(values, (value) => assert.deepEqual(unpack(JSON.parse(JSON.stringify(pack(value)))), value)),
      { seed: 1 },
    );
  });
});
