import assert from 'node:assert/strict';
import { getEventListeners, once } from 'node:events';
import { createRequire } from 'node:module';
import { Agent, request } from 'undici';
import { until } from '../../../../test/support/scratch';
import { systemClock } from '../clock';
import {
  cleanUp,
  client,
  delta,
  errorOf,
  events,
  fakeClock,
  FINE,
  finish,
  HELLO,
  plainServer,
  refusal,
  rig,
  setEnvironment,
} from './rig';

const DOWN = refusal(503, 'Down');
const WORD = events(delta({ content: 'word' }));
const waitsOf = (retries) => retries.map(({ waitSeconds }) => waitSeconds);
const reasonsOf = (retries) => retries.map(({ reason }) => reason);

describe('retries', () => {
  afterEach(cleanUp);

  it('gives up soon on an address where nothing listens', async () => {
    const { ask, service, retries } = await rig([FINE]);
    await service.close();
    const { kind, message } = await errorOf(ask());
    assert.deepEqual([kind, waitsOf(retries)], ['configuration', [0.5, 1]]);
    assert.ok(message.includes(`${service.baseUrl}: check that the server is running`), message);
  });

  it('gives an endpoint that has never answered six attempts', async () => {
    const { ask, retries } = await rig([DOWN]);
    const { kind, message } = await errorOf(ask());
    assert.deepEqual([kind, waitsOf(retries)], ['unavailable', [0.5, 1, 2, 4, 8]]);
    assert.match(message, /6 attempts.*HTTP 503: Down/);
  });

  const WHOLE_OUTAGE = [0.5, 1, 2, 4, 8, 16, 32, 60, 60];

  it('waits out a rate limit from the first request', async () => {
    const { ask, retries } = await rig([refusal(429, 'Slow down')], { limits: { outageSeconds: 180 } });
    assert.deepEqual([(await errorOf(ask())).kind, waitsOf(retries)], ['unavailable', WHOLE_OUTAGE]);
  });

  for (const trouble of ['fails', 'is gone']) {
    it(`waits for an endpoint that answered another role and now ${trouble}`, async () => {
      const { ask, service, settings } = await rig([FINE, DOWN]);
      await ask();
      if (trouble === 'is gone') await service.close();
      const other = client({ ...settings, model: 'other' }, { outageSeconds: 180 });
      assert.deepEqual([(await errorOf(other.ask())).kind, waitsOf(other.retries)], ['unavailable', WHOLE_OUTAGE]);
    });
  }

  const IN_THE_WAY = {
    'a sign-in page': {
      status: 200,
      body: '<!DOCTYPE html><title>Sign in</title>',
      headers: { 'content-type': 'text/html' },
    },
    'a redirect': { status: 302, body: '', headers: { location: '/sign-in' } },
    "a gateway's 404": { status: 404, body: '404 page not found' },
  };
  for (const [name, reply] of Object.entries(IN_THE_WAY)) {
    it(`takes ${name} for a wrong address only until the address has answered`, async () => {
      const { ask, retries } = await rig([reply, FINE, reply, FINE], { endpoint: () => ({ wire: 'chat' }) });
      assert.deepEqual([(await errorOf(ask())).kind, retries], ['configuration', []]);
      await ask();
      assert.deepEqual([(await ask()).message.text, waitsOf(retries)], ['fine', [0.5]]);
    });
  }

  const hints = [
    [90, { 'retry-after': '90' }],
    [2.5, { 'retry-after': '90', 'retry-after-ms': '2500' }],
    [30, { date: 'Mon, 01 Jan 2024 00:00:00 GMT', 'retry-after': 'Mon, 01 Jan 2024 00:00:30 GMT' }],
    [0.5, { 'retry-after': 'soon' }],
    [7, {}, { details: [{ retryDelay: '7s' }] }],
    [7200, { 'retry-after': '7200' }],
    [3723.5, {}, { message: 'Please try again in 1h2m3.5s. Or pay.' }],
    [
      360,
      { 'x-ratelimit-reset-requests': '1s', 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': '6m0s' },
    ],
    [45, { date: 'Mon, 01 Jan 2024 00:00:00 GMT', 'x-ratelimit-reset': '1704067245000' }],
    [45, { date: 'Mon, 01 Jan 2024 00:00:00 GMT', 'x-ratelimit-reset': '1704067245' }],
  ];
  for (const [seconds, headers, more] of hints) {
    it(`waits ${seconds} s for ${JSON.stringify({ ...headers, ...more })}`, async () => {
      const { ask, retries } = await rig([refusal(429, 'Later', more, headers), FINE]);
      await ask();
      assert.deepEqual(waitsOf(retries), [seconds]);
    });
  }

  it('waits for resets for twelve hours in all', async () => {
    const { ask, retries } = await rig([refusal(429, 'Later', {}, { 'retry-after': '18000' })]);
    const { kind, message } = await errorOf(ask());
    assert.deepEqual([kind, waitsOf(retries)], ['unavailable', [18_000, 18_000]]);
    assert.match(message, /300 minutes/);
  });

  it('waits out neither an outage nor a long limit for a reply that is optional', async () => {
    const { ask, retries } = await rig([FINE, refusal(429, 'Later', {}, { 'retry-after': '90' }), DOWN]);
    await ask();
    for (const waits of [[], [0.5, 1]]) {
      assert.equal((await errorOf(ask(HELLO, { isOptional: true }))).kind, 'unavailable');
      assert.deepEqual(waitsOf(retries), waits);
    }
  });

  const moments = {
    'a wait': refusal(429, 'Later', {}, { 'retry-after': '600' }),
    'the wait for headers': { raw: () => {} },
    'a stream': { raw: (response) => response.write(WORD) },
  };
  for (const [moment, reply] of Object.entries(moments)) {
    it(`rejects with the signal's reason during ${moment}`, async () => {
      const { ask, service } = await rig([reply], { clock: systemClock });
      const controller = new AbortController();
      const asking = ask(HELLO, { signal: controller.signal });
      await until(() => service.requests.length);
      controller.abort('paused');
      await assert.rejects(asking, (reason) => reason === 'paused');
      assert.deepEqual([service.requests.length, getEventListeners(controller.signal, 'abort')], [1, []]);
    });
  }
});

describe('stalls', () => {
  afterEach(cleanUp);

  /** Sends `start`, then lets time pass, sending `trickle` every ten seconds. */
  const stalling = (clock, start, trickle) => ({
    raw(response) {
      if (start) response.write(start);
      clock.run((seconds) => trickle && seconds % 10 === 0 && response.write(trickle));
    },
  });

  const silences = {
    'no headers': [undefined, undefined, 'No reply began within 1200 s.'],
    'only keep-alives and empty deltas': [
      ': wait\n\n',
      events(delta({ role: 'assistant', content: '' })),
      'No reply began within 1200 s.',
    ],
    'silence after its opening': [
      events(delta({ role: 'assistant', content: '' })),
      undefined,
      'The reply stalled for 180 s.',
    ],
    'silence after text': [WORD, undefined, 'The reply stalled for 60 s.'],
    'silence after reasoning': [events(delta({ reasoning: 'hm' })), undefined, 'The reply stalled for 60 s.'],
    'only keep-alives after text': [WORD, ': wait\n\n', 'The reply stalled for 240 s.'],
    'a trickle without end': [WORD, WORD, 'The reply had not ended after 60 minutes.'],
  };
  for (const [name, [start, trickle, reason]] of Object.entries(silences)) {
    it(`cuts a stream with ${name}, and asks again`, async () => {
      const clock = fakeClock();
      const { ask, retries } = await rig([stalling(clock, start, trickle), FINE], { clock });
      assert.deepEqual([(await ask()).message.text, reasonsOf(retries)], ['fine', [reason]]);
    });
  }

  for (const noticed of ['a tick', 'the broken connection']) {
    it(`reconnects after each sleep in mid-stream, noticed by ${noticed}, and counts no failure`, async () => {
      const clock = fakeClock();
      let open;
      const begun = { raw: (response) => (open = response).write(WORD) };
      const { ask, retries, service } = await rig([...Array(8).fill(begun), FINE], { clock });
      const onOutput = () => {
        if (service.requests.length > 8) return;
        clock.jump(7200);
        if (noticed === 'a tick') clock.run();
        else open.destroy();
      };
      assert.deepEqual([(await ask(HELLO, { onOutput })).message.text, retries], ['fine', []]);
    });
  }

  it('doubles the idle limit of a request each time that it fires, and not that of the next', async () => {
    const clock = fakeClock();
    const stall = stalling(clock, WORD);
    const { ask, retries } = await rig([stall, stall, FINE, stall, FINE], { clock });
    await ask();
    await ask();
    assert.deepEqual(
      reasonsOf(retries),
      [60, 120, 60].map((limit) => `The reply stalled for ${limit} s.`),
    );
  });

  it('keeps a doubled limit once a reply has needed it', async () => {
    const clock = fakeClock();
    const stall = stalling(clock, WORD);
    let open;
    const slow = { raw: (response) => (open = response).write(WORD) };
    const { ask, retries, service } = await rig([stall, slow, stall, FINE], { clock });
    const onOutput = () => service.requests.length === 2 && clock.run((seconds) => seconds === 70 && end());
    const end = () => open.end(events(finish(), 'data: [DONE]\n\n'));
    await ask(HELLO, { onOutput });
    await ask();
    assert.deepEqual(
      reasonsOf(retries),
      [60, 120].map((limit) => `The reply stalled for ${limit} s.`),
    );
  });

  it('counts silence as waiting, yet tries three times', async () => {
    const clock = fakeClock();
    const { ask, service } = await rig([stalling(clock)], { clock });
    assert.deepEqual([(await errorOf(ask())).kind, service.requests.length], ['unavailable', 3]);
  });

  it('closes a stalled connection, on the real clock', async () => {
    let closed;
    const raw = (response) => {
      closed = once(response, 'close');
      response.write(WORD);
    };
    const clock = { ...systemClock, sleep: async () => {} };
    const { ask } = await rig([{ raw }, FINE], { clock, limits: { streamIdleSeconds: 0.05 } });
    assert.equal((await ask()).message.text, 'fine');
    await closed;
  });

  it('does not wait for a server to close the stream of a whole reply', async () => {
    const clock = fakeClock();
    const done = { raw: (response) => response.write(WORD + events(finish(), 'data: [DONE]\n\n')) };
    const { ask, retries } = await rig([done, stalling(clock, WORD + events(finish()), ': wait\n\n')], { clock });
    assert.deepEqual([(await ask()).message.text, (await ask()).message.text, retries], ['word', 'word', []]);
  });

  const flood = (text) => ({
    raw(response) {
      const piece = Buffer.from(text);
      response.on('drain', () => response.write(piece)).write(piece);
    },
  });

  it('gives up on replies that grow without end', async () => {
    const { ask, retries } = await rig([flood(events(delta({ content: 'a'.repeat(100_000) })))]);
    const { kind, message } = await errorOf(ask());
    assert.deepEqual([kind, retries.length], ['unavailable', 2]);
    assert.match(message, /4 million characters/);
  });

  it('cuts a line that grows without end', async () => {
    const { ask, retries } = await rig([flood('a'.repeat(1_000_000)), FINE]);
    await ask();
    assert.deepEqual(reasonsOf(retries), ['The stream grew beyond 100 MB.']);
  });

  // The client for proxies keeps its limits of 300 s on a clock of its own, which can be moved.
  const { tick } = createRequire(import.meta.url)('undici/lib/util/timers');
  for (const [limit, start] of [['headers'], ['body', ': wait\n\n']]) {
    it(`outlasts the HTTP client's own limit on the ${limit}, through a proxy`, async () => {
      const held = [];
      const origin = await plainServer((_, response) => {
        held.push(response);
        if (start) response.write(start);
      });
      setEnvironment({ http_proxy: origin, no_proxy: '', NO_PROXY: '' });
      const { ask, retries } = client({ baseUrl: 'http://model.invalid/v1', model: 'slow' });
      const asking = ask();
      await until(() => held.length === 1);
      // The global dispatcher may be Node's own, whose clock is another.
      const ordinary = request(origin, { dispatcher: new Agent() })
        .then(({ body }) => body.text())
        .catch(({ code }) => code);
      await until(() => held.length === 2);
      const ticking = setInterval(tick, 5, 400_000);
      assert.equal(await ordinary.finally(() => clearInterval(ticking)), `UND_ERR_${limit.toUpperCase()}_TIMEOUT`);
      held[0].end(WORD + events(finish()));
      assert.deepEqual([(await asking).message.text, retries], ['word', []]);
    });
  }
});

describe('low effort', () => {
  afterEach(cleanUp);

  const effortsOf = ({ requests }) => requests.map(({ body }) => body.reasoning_effort);

  it('is sent only when it is asked for', async () => {
    const { ask, service } = await rig([FINE]);
    await ask(HELLO, { effort: 'low' });
    await ask();
    assert.deepEqual(effortsOf(service), ['low', undefined]);
  });

  for (const [status, words] of [
    [400, "Unsupported parameter: 'reasoning_effort' is not supported with this model."],
    [400, 'Function tools with reasoning_effort are not supported for this model.'],
    [400, '"small" does not support thinking'],
    [500, "UnsupportedParamsError: ['reasoning_effort']"],
  ]) {
    it(`is dropped for good after: ${words}`, async () => {
      const { ask, service, retries } = await rig([
        ({ body }) => (body.reasoning_effort ? refusal(status, words) : FINE),
      ]);
      await ask(HELLO, { effort: 'low' });
      await ask(HELLO, { effort: 'low' });
      assert.deepEqual([effortsOf(service), retries], [['low', undefined, undefined], []]);
    });
  }
});
