import assert from 'node:assert/strict';
import { call } from '../../../../examples/scripted-model/server';
import { until } from '../../../../test/support/scratch';
import { probeModel } from '../probe';
import { proxyFor } from '../proxy';
import { cleanUp, client, delta, errorOf, events, FINE, finish, plainServer, rig, setEnvironment } from './rig';

const REPLY = events(delta({ content: 'fine' }), finish(), 'data: [DONE]\n\n');
const redirect = (location) => ({ status: 307, body: '', headers: { location } });

describe('the connection', () => {
  afterEach(cleanUp);

  for (const [typed, path] of [
    ['/v1/', '/v1/chat/completions'],
    ['/v1/chat/completions/', '/v1/chat/completions'],
    ['/openai/chat/completions?api-version=1', '/openai/chat/completions?api-version=1'],
  ]) {
    it(`takes a base URL that ends in ${typed}`, async () => {
      const paths = [];
      const origin = await plainServer((request, response) => paths.push(request.url) && response.end(REPLY));
      await client({ baseUrl: origin + typed, model: 'm' }).ask();
      assert.deepEqual(paths, [path]);
    });
  }

  it('sends its own key or none, and nothing from OPENAI_* variables', async () => {
    const names = ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID', 'BASE_URL', 'LOG'];
    setEnvironment(Object.fromEntries(names.map((name) => [`OPENAI_${name}`, 'ambient'])));
    setEnvironment({ OPENAI_CUSTOM_HEADERS: 'X-Team: ambient\nAuthorization: ambient' });
    const { ask, service, settings } = await rig([FINE]);
    await ask();
    await client({ ...settings, apiKey: undefined }).ask();
    assert.deepEqual(
      service.requests.map(({ headers }) => headers.authorization),
      [`Bearer ${settings.apiKey}`, undefined],
    );
    assert.doesNotMatch(JSON.stringify(service.requests), /ambient/);
  });

  it('names a variable that the SDK cannot read', async () => {
    setEnvironment({ OPENAI_CUSTOM_HEADERS: 'no name: secret' });
    assert.match((await errorOf((await rig([FINE])).ask())).message, /^OPENAI_CUSTOM_HEADERS/);
  });

  it('follows a redirect within its origin, but not for ever', async () => {
    const again = redirect('/v1/chat/completions?again');
    assert.equal((await (await rig([again, FINE])).ask()).message.text, 'fine');
    assert.equal((await errorOf((await rig([again])).ask())).kind, 'configuration');
  });

  it('sends nothing to another origin', async () => {
    const other = await rig([FINE]);
    const { ask } = await rig([redirect(`${other.service.baseUrl}/chat/completions`)]);
    const { kind, message } = await errorOf(ask());
    assert.deepEqual([kind, other.service.requests], ['configuration', []]);
    assert.ok(message.includes(`redirects to ${other.service.baseUrl}`));
  });

  it('says so when https is spoken to a plain server', async () => {
    const { ask } = await rig([FINE], { endpoint: ({ baseUrl }) => ({ baseUrl: baseUrl.replace('http', 'https') }) });
    assert.match((await errorOf(ask())).message, /should begin with http:/);
  });

  it('keeps a connection whose stream ends a moment after [DONE]', async () => {
    const responses = [];
    const ports = [];
    const raw = (response) => {
      ports.push(response.socket.remotePort);
      responses.push(response);
      response.write(REPLY);
    };
    const { ask } = await rig([{ raw }]);
    await until(async () => {
      await ask();
      responses.at(-1).end();
      return new Set(ports).size < ports.length;
    });
  });

  it('goes through a proxy, except to loopback', async () => {
    const proxied = [];
    const proxy = await plainServer((request, response) => proxied.push(request.url) && response.end(REPLY));
    setEnvironment({ http_proxy: proxy, no_proxy: 'elsewhere.invalid' });
    await client({ baseUrl: 'http://model.invalid/v1', model: 'm' }).ask();
    await (await rig([FINE])).ask();
    assert.deepEqual(proxied, ['http://model.invalid/v1/chat/completions']);
  });

  for (const start of ['http://me:100%@', 'socks5://', 'http://[']) {
    it(`refuses a proxy that begins with ${start}`, async () => {
      const proxy = await plainServer((_, response) => response.end(REPLY));
      setEnvironment({ http_proxy: proxy.replace('http://', start), no_proxy: '', NO_PROXY: '' });
      const { kind, message } = await errorOf(client({ baseUrl: 'http://model.invalid/v1', model: 'm' }).ask());
      assert.equal(kind, 'configuration');
      assert.match(message, /HTTPS_PROXY/);
    });
  }

  const PROXIES = { HTTP_PROXY: 'plain:1', HTTPS_PROXY: 'http://secure:2' };
  for (const [address, NO_PROXY, expected] of [
    ['http://a.test', '', 'http://plain:1'],
    ['https://a.test', 'b.test, a.test:80', 'http://secure:2'],
    ['https://data.test', 'a.test', 'http://secure:2'],
    ['https://api.a.test', 'b.test, A.test'],
    ['https://a.test', '.a.test:443'],
    ['https://a.test', '*'],
    ['http://10.1.2.3:8000', '10.0.0.0/8'],
    ['http://11.1.2.3:8000', '10.0.0.0/8', 'http://plain:1'],
    ...['localhost', '127.0.0.2', '[::1]', '0.0.0.0'].map((host) => [`http://${host}:11434`, '']),
  ]) {
    it(`chooses ${expected ?? 'no proxy'} for ${address} with NO_PROXY="${NO_PROXY}"`, () => {
      assert.equal(proxyFor(new URL(address), { ...PROXIES, NO_PROXY }), expected);
    });
  }
});

describe('the probe', () => {
  afterEach(cleanUp);
  const { signal } = new AbortController();

  it('passes a model that calls the tool', async () => {
    await probeModel((await rig([({ tools }) => call(tools[0], { word: 'ready' })])).model, signal);
  });

  for (const reply of [FINE, call('echo', '{"wo')]) {
    it(`fails a model that answers ${JSON.stringify(reply)}`, async () => {
      assert.equal((await errorOf(probeModel((await rig([reply])).model, signal))).kind, 'configuration');
    });
  }
});
