import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { startScriptedModel } from '../../../../examples/scripted-model/server';
import { DEFAULT_OPTIONS } from '../../../core/options';
import { ModelError } from '../model';
import { openModel } from '../open-model';

export const TOOLS = ['read', 'list'].map((name) => ({ name, description: name, parameters: { type: 'object' } }));
export const HELLO = [{ role: 'user', text: 'Hello' }];
export const FINE = { text: 'fine' };

const cleanups = [];

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0)) await cleanup();
}

/** A model on a scripted service that gives these replies in turn, and the last one from then on. */
export async function rig(replies, { limits = {}, server = {}, endpoint = () => ({}), clock = fakeClock() } = {}) {
  let turn = 0;
  const service = await startScriptedModel((request) => {
    const reply = replies[Math.min(turn++, replies.length - 1)];
    return typeof reply === 'function' ? reply(request) : reply;
  }, server);
  cleanups.push(service.close);
  // A key of its own keeps a test from inheriting what another learned about the same port.
  const settings = { baseUrl: service.baseUrl, apiKey: `sk-${randomUUID()}`, model: 'scripted', ...endpoint(service) };
  return { service, settings, clock, ...client(settings, limits, clock) };
}

export function client(settings, limits = {}, clock = fakeClock()) {
  const model = openModel(settings, { ...DEFAULT_OPTIONS, ...limits }, clock);
  const retries = [];
  const ask = (
    messages = HELLO,
    { signal = new AbortController().signal, tools = TOOLS, effort, outputTokens, ...call } = {},
  ) =>
    model.complete(
      { system: 'Be brief.', tools, messages, effort, outputTokens },
      { ...call, signal, onRetry: (retry) => retries.push(retry) },
    );
  return { model, ask, retries };
}

/** Sleeps take no time. An attempt's time stands still until `run`, and then passes a tick each turn of the loop. */
export function fakeClock() {
  let watch;
  let now = 0;
  return {
    now: () => now,
    jump: (seconds) => (now += seconds * 1000),
    sleep: async () => {},
    every(_seconds, tick) {
      const own = (watch = { tick, isStopped: false });
      return () => (own.isStopped = true);
    },
    run(afterTick = () => {}) {
      const own = watch;
      const step = (count) => {
        if (own.isStopped) return;
        own.tick();
        afterTick(count);
        setImmediate(step, count + 1);
      };
      setImmediate(step, 1);
    },
  };
}

export async function plainServer(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export function setEnvironment(values) {
  for (const [name, value] of Object.entries(values)) {
    const old = process.env[name];
    cleanups.push(() => (old === undefined ? delete process.env[name] : (process.env[name] = old)));
    process.env[name] = value;
  }
}

export const delta = (fields) => ({ choices: [{ index: 0, delta: fields }] });
export const finish = (reason = 'stop') => ({ choices: [{ index: 0, delta: {}, finish_reason: reason }] });

/** Objects become events, and strings are sent as they are. */
export const events = (...parts) =>
  parts.map((part) => (typeof part === 'string' ? part : `data: ${JSON.stringify(part)}\n\n`)).join('');

export const stream = (...parts) => ({ raw: (response) => response.end(events(...parts)) });

export const refusal = (status, message, more = {}, headers = {}) => ({
  status,
  body: { error: { message, ...more } },
  headers,
});

export async function errorOf(promise) {
  const error = await promise.then(
    () => assert.fail('It gave a reply.'),
    (thrown) => thrown,
  );
  assert.ok(error instanceof ModelError, error);
  return error;
}
