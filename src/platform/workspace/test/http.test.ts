import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { appliesOnly } from '../../../../test/support/skips';
import { isLoopback } from '../http/loopback';
import { shapeOf } from '../http/shape';
import type { HttpRequest } from '../web';
import { fresh, KEY, refuses, withEnvironment } from './open';
import { freePort, never, serve } from './servers';

describe('an HTTP request', () => {
  let workspace: ReturnType<typeof fresh>;
  let server: Awaited<ReturnType<typeof serve>>;
  let onSilence = () => {};
  before(async () => {
    workspace = fresh();
    server = await serve(async (request, response) => {
      const { method, url, headers } = request;
      if (url === '/moved') response.writeHead(302, { location: '/', 'set-cookie': ['a=1', `b=${KEY}`] }).end(KEY);
      else if (url === '/binary') response.end(Buffer.from([0x89, 0x50, 0xff, 1]));
      else if (url === '/huge') response.write('中'.repeat(400_000));
      else if (url === '/events') response.write('data: 1\n');
      else if (url === '/broken') response.write('half', () => response.destroy());
      else if (url === '/reset') response.destroy();
      else if (url === '/upgrade') response.writeHead(101, { connection: 'upgrade', upgrade: 'websocket' }).end();
      else if (url === '/silent') onSilence();
      else response.writeHead(201).end(JSON.stringify({ method, token: headers.token, body: await text(request) }));
    });
  });
  after(() => server.close());
  const send = (path: string, rest: Partial<HttpRequest> = {}, signal = never) =>
    workspace.request({ method: 'GET', url: server.url + path, timeoutSeconds: 30, ...rest }, signal);

  it('carries its method, headers and body, through no proxy', async () => {
    const proxy = { http_proxy: `http://127.0.0.1:${await freePort()}`, no_proxy: '' };
    const { status, body, shape } = await withEnvironment(proxy, () =>
      send('/', { method: 'delete', headers: { token: 't' }, body: 'é' }),
    );
    assert.deepEqual([status, JSON.parse(body)], [201, { method: 'DELETE', token: 't', body: 'é' }]);
    assert.equal(shape, '{ method: string, token: string, body: string }');
  });

  it("is not sent to the owner's proxy, which would pass it on to the host in its headers", async () => {
    const sent = withEnvironment({ http_proxy: server.url }, () => send('/', { headers: { host: 'far.test' } }));
    await refuses(sent, /is a proxy or a resolver/);
  });

  it('follows no redirect, and shows no key', async () => {
    const { status, headers, body, shape } = await send('/moved');
    assert.deepEqual(
      [status, headers['set-cookie'], body, shape],
      [302, 'a=1\nb=[hidden key]', '[hidden key]', undefined],
    );
  });

  it('finds a server for localhost on IPv6', async function () {
    const other = await serve((_, response) => response.end('six'), '::1').catch(() => undefined);
    appliesOnly(this, 'where the system has IPv6', other);
    try {
      for (const url of [other.url, `http://[::1]:${other.port}`]) assert.equal((await send('', { url })).body, 'six');
    } finally {
      await other.close();
    }
  });

  it('describes a binary body, and says where one was cut', async () => {
    assert.equal((await send('/binary')).body, '[4 bytes of binary data]');
    assert.ok(/^中+\n\[cut here: the body is longer/.test((await send('/huge')).body));
    assert.match((await send('/broken')).body, /^half\n\[cut here: the server closed/);
    assert.match((await send('/events', { timeoutSeconds: 1 })).body, /^data: 1\n\n\[cut here: .*deadline/);
  });

  it('says why there is no answer', async () => {
    await refuses(send('', { url: `http://localhost:${await freePort()}` }), /refused: nothing listens/);
    await refuses(send('/silent', { timeoutSeconds: 0.05 }), /did not answer in 0.05 seconds/);
    await refuses(send('/reset'), /failed: socket hang up/);
    await refuses(send('/upgrade'), /without an ordinary response/);
    await refuses(send('/', { headers: { 'a b': 'c' } }), /Header name/);
    await refuses(send('', { url: '/orders' }), /not an http or https URL/);
    await refuses(send('', { url: `http://0.0.0.0:${server.port}` }), /Use localhost/);
  });

  it('ends on abort', async () => {
    const abort = new AbortController();
    onSilence = () => abort.abort(new Error('Stopped'));
    await assert.rejects(send('/silent', {}, abort.signal), /Stopped/);
  });

  it('tells loopback URLs by their text', () => {
    for (const host of ['localhost', 'LOCALHOST:1', '127.1', '127.9.8.7', '[0:0:0:0:0:0:0:1]']) {
      assert.ok(isLoopback(`https://${host}/`), host);
    }
    for (const host of ['localhost.invalid', '127.0.0.1.invalid', 'localhost@a.invalid', '[::]', '']) {
      assert.ok(!isLoopback(`http://${host}/`), host);
    }
    assert.ok(!isLoopback('file://localhost/page.html'));
  });

  it('outlines JSON', () => {
    const shapes = {
      '{"id":"a","items":[{"qty":1}]}': '{ id: string, items: [{ qty: number }] }',
      '[{"a":1,"b-c":{}},{"a":null}]': '[{ a: number | null, "b-c"?: {} }]',
      '[[],true,"a"]': '[[] | boolean | string]',
      '[[[[[[[1]]]]]]]': '[[[[[[...]]]]]]',
      '<html>': undefined,
    };
    for (const [json, shape] of Object.entries(shapes)) assert.equal(shapeOf(json), shape);
  });
});
