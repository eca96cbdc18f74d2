// A scripted agent that speaks ACP. Its folder has script.json, with the moves of each turn, and gets log.jsonl.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

const folder = process.argv[2];
const script = JSON.parse(readFileSync(join(folder, 'script.json'), 'utf8'));
const logFile = join(folder, 'log.jsonl');
const log = (entry) => appendFileSync(logFile, `${JSON.stringify(entry)}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const waiting = new Map();
let sessionId;
let cancel;

const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } });

function ask(method, params) {
  const id = randomUUID();
  send({ id, method, params: { sessionId, ...params } });
  return new Promise((answered) => waiting.set(id, answered));
}

async function call(kind, rawInput, asks, effect) {
  const toolCallId = randomUUID();
  update('tool_call', { toolCallId, kind, title: kind, status: 'pending' });
  if (asks) {
    const options = ['allow_always', 'allow_once', 'reject_once'].map((each) => ({
      optionId: each,
      name: each,
      kind: each,
    }));
    const { result } = await ask('session/request_permission', { toolCall: { toolCallId, rawInput }, options });
    log({ asked: rawInput, answer: result.outcome.optionId });
    if (result.outcome.optionId !== 'allow_once') return update('tool_call_update', { toolCallId, status: 'failed' });
  }
  update('tool_call_update', { toolCallId, status: 'in_progress', rawInput });
  const ending = await (async () => effect())().then(
    (rawOutput) => ({ status: 'completed', rawOutput }),
    (error) => ({ status: 'failed', rawOutput: error.message }),
  );
  update('tool_call_update', { toolCallId, ...ending });
}

async function served(method, params) {
  const { result, error } = await ask(method, params);
  log({ served: method, result, error });
  if (error) throw new Error(error.message);
}

const MOVES = {
  say: (text) => update('agent_message_chunk', { content: { type: 'text', text } }),
  update: (kind, fields) => update(kind, fields),
  print: (line) => process.stdout.write(`${line}\n`),
  shell: (command, asks) =>
    call('execute', { command }, asks, () => {
      const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { encoding: 'utf8' });
      if (status !== 0) throw new Error(stdout + stderr);
      return stdout;
    }),
  edit: (path, content, asks) =>
    call('edit', { file_path: resolve(path), content }, asks, () => writeFileSync(path, content)),
  write: (path, content) =>
    call('edit', { path: resolve(path) }, false, () => served('fs/write_text_file', { path: resolve(path), content })),
  read: (path) => call('read', { path }, false, () => served('fs/read_text_file', { path: resolve(path) })),
  wait: () => new Promise((cancelled) => (cancel = cancelled)),
  crash(words) {
    console.error(words);
    process.exit(3);
  },
};

let isCancelled = false;

const METHODS = {
  initialize: () => ({
    protocolVersion: 1,
    agentInfo: { name: 'scripted', version: '1.0' },
    agentCapabilities: script.capabilities ?? { sessionCapabilities: { resume: {} } },
  }),
  'session/new'() {
    if (script.needsLogin) throw Object.assign(new Error('Authentication required'), { code: -32000 });
    return { sessionId: (sessionId = randomUUID()) };
  },
  'session/resume': (params) => ((sessionId = params.sessionId), {}),
  'session/load'(params) {
    sessionId = params.sessionId;
    setImmediate(() => update('tool_call', { toolCallId: 'old', title: 'replayed', status: 'completed' }));
    return {};
  },
  async 'session/prompt'({ prompt }) {
    const turn = readFileSync(logFile, 'utf8').match(/^\{"prompt"/gm)?.length ?? 0;
    log({ prompt: prompt[0].text, images: prompt.slice(1), sessionId, env: process.env });
    for (const [move, ...args] of script.turns[turn] ?? []) if (!isCancelled) await MOVES[move](...args);
    return { stopReason: isCancelled ? 'cancelled' : 'end_turn' };
  },
  'session/cancel'() {
    isCancelled = true;
    cancel?.();
  },
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, ...answer } = JSON.parse(line);
  if (!method) return waiting.get(id)(answer);
  try {
    const result = await METHODS[method](params);
    if (id !== undefined) send({ id, result });
  } catch ({ code = -32603, message }) {
    send({ id, error: { code, message } });
  }
});
