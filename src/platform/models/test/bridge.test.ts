import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, SocketMessageReader, SocketMessageWriter } from 'vscode-jsonrpc/node';
import { scratchFolder, until } from '../../../../test/support/scratch';
import { BRIDGE, BridgeAddress } from '../../../core/models/bridge';
import { EDITOR } from '../../../core/models/providers';
import { ModelBridge } from '../../../hosts/client/model-bridge';
import { client, errorOf, fakeClock, HELLO } from './rig';

describe("the bridge to the editor's own models (with a stand-in for the editor)", () => {
  const KEY = 'the-key-of-the-bridge';
  const windows = [];
  let folder;
  beforeEach(() => void (folder = scratchFolder()));
  afterEach(() => windows.splice(0).forEach((each) => each.close()));

  const fine = async (_chat, onPart) => {
    onPart({ type: 'text', text: 'fine' });
    return {};
  };
  const failing = (error) => async () => ({ error: { name: 'Error', code: '', message: '', ...error } });

  async function openWindow(chat = fine, key = KEY) {
    const find = async (name) => (name === 'vendor/model' ? { maxInputTokens: 9000, chat } : undefined);
    const bridge = await ModelBridge.open(folder, { key: async () => key, find });
    windows.push(bridge);
    await bridge.announce();
    return bridge;
  }

  function runner(model = 'vendor/model') {
    const clock = { ...fakeClock(), slept: 0, sleep: (seconds) => turn((clock.slept += seconds)) };
    return {
      clock,
      ...client({ baseUrl: pathToFileURL(folder).href, apiKey: KEY, provider: EDITOR, model }, {}, clock),
    };
  }

  const addresses = () => readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));

  it("carries a reply, its counts and the model's input limit", async () => {
    let asked;
    await openWindow(async (chat, onPart) => {
      asked = chat;
      onPart({ type: 'call', id: '', name: 'read', arguments: '{"path":"a"}' });
      return { tokens: { input: 30, output: 4 } };
    });
    const { ask, model } = runner();
    const broken = {
      role: 'assistant',
      model: 'other',
      text: '',
      calls: [{ id: 'c', name: 'read', arguments: '{"pa' }],
    };
    const { message, usage } = await ask([...HELLO, broken, { role: 'tool', call: 'c', text: 'Bad JSON' }]);
    assert.deepEqual([message.calls[0].arguments, usage.inputTokens, await model.window()], ['{"path":"a"}', 30, 9000]);
    assert.match(message.calls[0].id, /^call_/);
    assert.equal(asked.messages[1].calls[0].arguments, '{}');
  });

  it('waits longer than any outage for a window, also after one closed in mid-reply, and uses no retry', async () => {
    const first = await openWindow(() => new Promise(() => first.close()));
    const { ask, clock, retries } = runner();
    const [waits, attempts] = [[], []];
    const reply = ask(HELLO, {
      isOptional: true,
      onWait: (reason) => waits.push(reason),
      beforeAttempt: async () => void attempts.push(1),
    });
    await until(() => clock.slept > 1000);
    await openWindow();
    assert.equal((await reply).message.text, 'fine');
    assert.deepEqual([waits.length, attempts.length, retries], [1, 2, []]);
    assert.match(waits[0], /none is connected/);
  });

  it('leaves a closed editor to a fallback, and gives up on a model that an open one lacks', async () => {
    const onWait = () => {};
    assert.equal((await errorOf(runner().ask(HELLO, { onWait, hasFallback: true }))).kind, 'unavailable');
    await openWindow();
    const { ask, clock } = runner('vendor/gone');
    const error = await errorOf(ask(HELLO, { onWait }));
    assert.deepEqual([error.kind, Math.round(clock.slept / 60)], ['configuration', 2]);
    assert.match(error.message, /does not offer "vendor\/gone"/);
  });

  it('cancels a request in the window, and a wait', async () => {
    const [waiting, asking] = [new AbortController(), new AbortController()];
    const onWait = () => waiting.abort(new Error('paused'));
    await assert.rejects(runner().ask(HELLO, { signal: waiting.signal, onWait }), /paused/);
    let theirs;
    await openWindow((_chat, _onPart, signal) => {
      theirs = signal;
      asking.abort(new Error('paused'));
      return once(signal, 'abort').then(() => ({}));
    });
    await assert.rejects(runner().ask(HELLO, { signal: asking.signal }), /paused/);
    await until(() => theirs.aborted);
  });

  for (const [error, kind, isLimit] of [
    [{ name: 'ChatQuotaExceeded', message: 'No more this month.' }, 'quota'],
    [{ name: 'ChatRateLimited' }, 'unavailable', true],
    [{ code: 'Blocked' }, 'unavailable', true],
    [{ code: 'NoPermissions' }, 'configuration'],
    [{ message: 'Message exceeds token limit.' }, 'overflow'],
    [
      { message: 'Request Failed: 400 {"error":{"message":"prompt token count of 9 exceeds the limit of 8"}}' },
      'overflow',
    ],
    [{ message: 'Request Failed: 400 {"error":{"code":"model_not_supported"}}' }, 'configuration'],
    [{ message: 'Request Failed: 404 Not Found' }, 'configuration'],
    [{ message: 'fetch failed' }, 'unavailable', false],
    [{ message: 'Request Failed: 502 Bad Gateway' }, 'unavailable', false],
  ]) {
    it(`takes ${JSON.stringify(error)} for ${kind}`, async () => {
      await openWindow(failing(error));
      const { ask, retries } = runner();
      assert.deepEqual([(await errorOf(ask())).kind, retries[0]?.isLimit], [kind, isLimit]);
    });
  }

  it('serves nobody without the key, on a socket that only the owner can reach', async () => {
    await openWindow(() => assert.fail('The model was asked.'));
    const [{ socket: path }] = addresses();
    if (process.platform !== 'win32') assert.equal(statSync(dirname(path)).mode & 0o777, 0o700);
    const socket = connect(path);
    const rpc = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
    rpc.listen();
    const { nonce } = await rpc.sendRequest(BRIDGE.hello, 'a nonce');
    const { proof } = await rpc.sendRequest(BRIDGE.hello, nonce);
    await assert.rejects(rpc.sendRequest(BRIDGE.open, proof, 'vendor/model'), /not this editor's key/);
    await assert.rejects(
      rpc.sendRequest(BRIDGE.chat, { system: '', tools: [], messages: HELLO }),
      /No model has been opened/,
    );
    socket.destroy();
  });

  it('tells nothing to a window with another key, and goes on to one with the right key', async () => {
    await openWindow(() => assert.fail('The model was asked.'), 'another-key');
    assert.match((await errorOf(runner().ask())).message, /Resume the mission from the editor/);
    await openWindow();
    await windows[0].announce();
    assert.equal((await runner().ask()).message.text, 'fine');
  });

  it('reads an address of version 1, and clears away that of a window that was killed', async () => {
    const stored = `{"version":1,"socket":${JSON.stringify(join(scratchFolder(), 'gone'))}}`;
    assert.ok(BridgeAddress.safeParse(JSON.parse(stored)).success);
    writeFileSync(join(folder, 'dead.json'), stored);
    await openWindow();
    assert.equal(addresses().length, 1);
  });
});
