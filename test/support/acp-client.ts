import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { cleanEnvironment, CLI } from './cli';
import { scratchFolder } from './scratch';

const children = [];

afterEach(() => children.splice(0).forEach((child) => child.kill()));

export const firstAllowed = ({ options }) => options.find(({ kind }) => kind.startsWith('allow'))?.optionId;

/**
 * Connects the SDK's own client to the built `longhaul acp`, which starts outside the repository. `editor.choose` returns
 * the id of an option for each permission request, or undefined to dismiss it.
 */
export async function openEditor(env, ...flags) {
  const child = spawn(process.execPath, [CLI, 'acp', ...flags], {
    cwd: scratchFolder(),
    env: cleanEnvironment(env),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  children.push(child);
  const editor = {
    updates: [],
    asked: [],
    choose: firstAllowed,
    of: (kind) => editor.updates.filter(({ sessionUpdate }) => sessionUpdate === kind),
    text: (kind = 'agent_message_chunk') =>
      editor
        .of(kind)
        .map(({ content }) => content.text)
        .join('\n'),
    request: (method, params) => agent.request(method, params),
    cancel: (sessionId) => agent.notify('session/cancel', { sessionId }),
    prompt: (sessionId, ...blocks) =>
      agent.request('session/prompt', {
        sessionId,
        prompt: blocks.map((text) => (typeof text === 'string' ? { type: 'text', text } : text)),
      }),
    /** Closes the agent's input, as an editor that quits does, and returns its exit code. */
    quit: async () => (child.stdin.end(), (await once(child, 'exit'))[0]),
  };
  const { agent } = acp
    .client({ name: 'test' })
    .onNotification('session/update', ({ params }) => void editor.updates.push(params.update))
    .onRequest('session/request_permission', async ({ params }) => {
      editor.asked.push(params);
      const optionId = await editor.choose(params);
      return { outcome: optionId ? { outcome: 'selected', optionId } : { outcome: 'cancelled' } };
    })
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION });
  return editor;
}
