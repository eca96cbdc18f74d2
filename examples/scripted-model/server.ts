import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { streamAwkwardly } from './awkward-stream';
import { chatCompletions } from './chat-completions';
import { historyProblem, inputTokensOf, tokensOf, windowProblem } from './checks';
import { messages } from './messages';
import { type PromptCache, remember } from './prompt-cache';
import { responses } from './responses';
import { type Answer, call, type Script, type ScriptedRequest } from './script';
import type { Completion, Transcript, Wire } from './wire';

export { call, type Script, type ScriptedReply, type ScriptedRequest } from './script';

export interface ScriptedModel {
  baseUrl: string;
  /** The requests that reached the script. */
  requests: ScriptedRequest[];
  /** The reason for each 400 that the script did not ask for. */
  refusals: string[];
  /** From now on it passes the test of a set-up by itself, which the script and `requests` do not see. */
  passProbes(): void;
  close(): Promise<void>;
}

interface ScriptedOptions {
  apiKey?: string;
  windowTokens?: number;
  /** A pause before each reply, so that a person can follow along. */
  delayMs?: number;
}

interface Service extends ScriptedOptions, Pick<ScriptedModel, 'requests' | 'refusals'> {
  script: Script;
  callsMade: number;
  repliesMade: number;
  cache: PromptCache;
  passesProbes?: true;
}

const WIRES: Wire[] = [chatCompletions, responses, messages];

/** A model service on loopback that plays a script, and is as strict about requests as real ones are. */
export async function startScriptedModel(script: Script, options: ScriptedOptions = {}): Promise<ScriptedModel> {
  const service: Service = {
    ...options,
    script,
    requests: [],
    refusals: [],
    callsMade: 0,
    repliesMade: 0,
    cache: new Map(),
  };
  const server = createServer((request, response) => void route(service, request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: service.requests,
    refusals: service.refusals,
    passProbes: () => void (service.passesProbes = true),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function route(service: Service, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const path = request.url?.split('?')[0];
  const wire = WIRES.find((known) => request.method === 'POST' && known.path === path);
  const spoken = wire ?? (request.headers['anthropic-version'] ? messages : chatCompletions);
  if (service.apiKey !== undefined && spoken.keyIn(request.headers) !== service.apiKey) {
    return send(response, 401, spoken.error('invalid_api_key', 'Incorrect API key provided.'));
  }
  if (request.method === 'GET' && path === '/v1/models') {
    return send(response, 200, { object: 'list', data: [{ id: 'scripted', object: 'model', owned_by: 'longhaul' }] });
  }
  if (request.method === 'GET' && path === '/v1/models/scripted') {
    return send(response, 200, { id: 'scripted', type: 'model', max_input_tokens: service.windowTokens ?? 200_000 });
  }
  if (!wire) return send(response, 404, '404 page not found');
  try {
    await play(service, wire, request, response);
  } catch (error) {
    // A client that hung up half-way through its request was not refused.
    if (!request.complete) return;
    const reason = error instanceof Error ? error.message : String(error);
    service.refusals.push(reason);
    if (response.headersSent) response.destroy();
    else send(response, 400, wire.error('invalid_request', reason));
  }
}

async function play(service: Service, wire: Wire, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = await json(request);
  const transcript = wire.read(body, request.headers);
  const inputTokens = inputTokensOf(transcript);
  const problem = historyProblem(transcript.turns) ?? windowProblem(inputTokens, service.windowTokens ?? Infinity);
  if (problem) throw new Error(problem);

  const scripted = { ...viewOf(transcript), body: body as Record<string, unknown>, headers: request.headers };
  const isProbe = service.passesProbes && scripted.tools.join() === 'echo';
  if (!isProbe) service.requests.push(scripted);
  const reply = isProbe ? call('echo', { word: 'ready' }) : await service.script(scripted);
  if (service.delayMs) await sleep(service.delayMs, undefined, { ref: false });
  if ('raw' in reply) return reply.raw(response);
  if ('status' in reply) return send(response, reply.status, reply.body, reply.headers);
  const prompt = { inputTokens, ...remember(service.cache, transcript) };
  await streamAwkwardly(response, wire.write(transcript, completionOf(service, reply, prompt)));
}

function viewOf({ model, tools, turns }: Transcript): Omit<ScriptedRequest, 'body' | 'headers'> {
  return {
    model,
    system: turns.find((turn) => turn.role === 'system')?.text ?? '',
    tools: tools.map((tool) => tool.name),
    messages: turns.flatMap(({ role, text, images, calls }) => {
      if (role === 'system') return [];
      const parsed = calls.map((call) => ({
        id: call.id,
        name: call.name,
        args: JSON.parse(call.arguments) as unknown,
      }));
      return { role, text, ...(images && { images }), calls: parsed };
    }),
  };
}

function completionOf(
  service: Service,
  answer: Answer,
  prompt: Omit<NonNullable<Completion['usage']>, 'outputTokens'>,
): Completion {
  const text = answer.text ?? '';
  const calls = (answer.calls ?? []).map(({ name, args }) => ({
    id: `call_${++service.callsMade}`,
    name,
    arguments: typeof args === 'string' ? args : JSON.stringify(args ?? {}),
  }));
  const usage = answer.usage === false ? undefined : { ...prompt, outputTokens: tokensOf({ text, calls }) };
  return { number: ++service.repliesMade, text, calls, finish: answer.finish, usage };
}

function send(response: ServerResponse, status: number, body: unknown, headers: Record<string, string> = {}): void {
  const isText = typeof body === 'string';
  response.setHeader('content-type', isText ? 'text/plain' : 'application/json');
  response.writeHead(status, headers).end(isText ? body : JSON.stringify(body));
}
