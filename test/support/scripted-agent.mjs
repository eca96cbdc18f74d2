// A scripted agent that speaks ACP, and calls Longhaul's tools over MCP. Its folder has script.json, with the moves of each
// of a role's turns, and gets log.jsonl.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const folder = process.argv[2];
const script = JSON.parse(readFileSync(join(folder, 'script.json'), 'utf8'));
const logFile = join(folder, 'log.jsonl');
const log = (entry) => appendFileSync(logFile, `${JSON.stringify(entry)}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const waiting = new Map();
let sessionId;
let cancel;
let role;
let lastResult = '';
const longhaul = new Client({ name: 'scripted', version: '1.0' });

/** Each role is known by a tool that the roles after it lack. */
const ROLES = {
  handoff: 'development',
  propose: 'master',
  http: 'behaviour',
  shell: 'scrutiny',
  verdict: 'inspection',
  ready: 'doctor',
};
const NOTHING_FOUND = [['tool', 'verdict', {}]];
const USUAL_TURN = { scrutiny: NOTHING_FOUND, inspection: NOTHING_FOUND, doctor: [['tool', 'ready', {}]] };

async function open({ mcpServers: [{ command, args, env }], cwd }) {
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  await longhaul.connect(new StdioClientTransport({ command, args, env: variables }));
  const tools = (await longhaul.listTools()).tools.map(({ name }) => name);
  role = Object.entries(ROLES).find(([tool]) => tools.includes(tool))?.[1] ?? 'subagent';
  log({ opened: role, tools, cwd });
  return {
    modes: {
      currentModeId: 'agent',
      availableModes: ['agent', 'read-only', 'workspace-write'].map((id) => ({ id, name: id })),
    },
  };
}

const update = (sessionUpdate, fields) =>
  send({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } });

function ask(method, params) {
  const id = randomUUID();
  send({ id, method, params: { sessionId, ...params } });
  return new Promise((answered) => waiting.set(id, answered));
}

async function call(kind, rawInput, asks, effect, title = kind) {
  const toolCallId = randomUUID();
  update('tool_call', { toolCallId, kind, title, status: 'pending' });
  if (asks) {
    const options = ['allow_always', 'allow_once', 'reject_once'].map((each) => ({
      optionId: each,
      name: each,
      kind: each,
    }));
    // `asks` may be the title that the call has in the request.
    const toolCall = { toolCallId, rawInput, ...(asks !== true && { title: asks }) };
    const { result } = await ask('session/request_permission', { toolCall, options });
    if (title === kind) log({ asked: rawInput, answer: result.outcome.optionId });
    if (result.outcome.optionId !== 'allow_once') return update('tool_call_update', { toolCallId, status: 'failed' });
  }
  update('tool_call_update', { toolCallId, status: 'in_progress', rawInput });
  const ending = await (async () => effect())().then(
    (rawOutput) => ({ status: 'completed', rawOutput }),
    (error) => ({ status: 'failed', rawOutput: error.message }),
  );
  update('tool_call_update', { toolCallId, ...ending });
}

async function useTool(name, input) {
  const args = JSON.parse(JSON.stringify(input).replace('$EVIDENCE', /\[evidence (E\d+)/.exec(lastResult)?.[1]));
  lastResult = (await longhaul.callTool({ name, arguments: args })).content[0].text;
  log({ result: lastResult, name, role });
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
  read: (path) => call('read', { path }, true, () => readFileSync(path, 'utf8')),
  tool: (name, input) => call('other', input, true, () => useTool(name, input), `mcp__longhaul__${name}`),
  fail(code, message, resetsInSeconds) {
    const data = resetsInSeconds && { resetsAt: new Date(Date.now() + resetsInSeconds * 1000).toISOString() };
    throw Object.assign(new Error(message), { code, data });
  },
  wait: () => new Promise((cancelled) => (cancel = cancelled)),
  crash(words) {
    console.error(words);
    process.exit(3);
  },
};

let isCancelled = false;

const METHODS = {
  initialize: ({ clientCapabilities }) => (
    log({ clientCapabilities }),
    {
      protocolVersion: 1,
      agentInfo: { name: 'scripted', version: '1.0' },
      agentCapabilities: script.capabilities ?? { sessionCapabilities: { resume: {} } },
    }
  ),
  async 'session/new'(params) {
    if (script.needsLogin) throw Object.assign(new Error('Authentication required'), { code: -32000 });
    return { ...(await open(params)), sessionId: (sessionId = randomUUID()) };
  },
  'session/resume': (params) => ((sessionId = params.sessionId), open(params)),
  'session/set_mode': ({ modeId }) => (log({ mode: modeId, role }), {}),
  async 'session/load'(params) {
    await open(params);
    sessionId = params.sessionId;
    setImmediate(() => update('tool_call', { toolCallId: 'old', title: 'replayed', status: 'completed' }));
    return {};
  },
  async 'session/prompt'({ prompt }) {
    const turn = readFileSync(logFile, 'utf8').match(new RegExp(`^\\{"role":"${role}","prompt"`, 'gm'))?.length ?? 0;
    log({ role, prompt: prompt[0].text, images: prompt.slice(1), sessionId, env: process.env });
    isCancelled = false;
    for (const [move, ...args] of script[role]?.[turn] ?? USUAL_TURN[role] ?? [])
      if (!isCancelled) await MOVES[move](...args);
    return { stopReason: isCancelled ? 'cancelled' : 'end_turn' };
  },
  'session/cancel'() {
    isCancelled = true;
    cancel?.();
  },
};

const input = createInterface({ input: process.stdin }).on('close', () => process.exit());
input.on('line', async (line) => {
  const { id, method, params, ...answer } = JSON.parse(line);
  if (!method) return waiting.get(id)(answer);
  try {
    const result = await METHODS[method](params);
    if (id !== undefined) send({ id, result });
  } catch ({ code = -32603, message, data }) {
    send({ id, error: { code, message, data } });
  }
});
