import { ANY_HOST } from '../../../core/hosts';
import { DEFAULT_OPTIONS } from '../../../core/options';
import { anywhere } from '../../../core/scope';
import { UserError } from '../../../lib/user-error';
import { within } from '../../../platform/workspace/timeout';
import type { Workspace } from '../../../platform/workspace/workspace';
import type { OutsideAgent } from '../schema/agents';
import { startUntracked } from './agent-process';
import { AgentFault } from './connection';
import { openingOf } from './prompt';
import { failureOf, RunningAgent } from './running-agent';
import { isCallTo } from './updates';

const TURN_SECONDS = 120;
const READY = {
  name: 'ready',
  description: 'Report that you can call tools.',
  parameters: { properties: {} },
};

/**
 * Tests that an agent, started as Master and Acceptance are, can call a tool of Longhaul's. Returns the name and version
 * that it reports.
 */
export async function tryAgent(workspace: Workspace, agent: OutsideAgent): Promise<string | undefined> {
  const { signal } = new AbortController();
  const confined = { confine: { allow: [], forbid: [] }, hidden: anywhere([]), hosts: [ANY_HOST] };
  const sandbox = 'name' in (await workspace.sandbox()) && confined;
  const served = new Set<string>();
  const running = await RunningAgent.start(workspace, {
    agent,
    tools: [READY],
    isReadOnly: true,
    silenceSeconds: TURN_SECONDS,
    listener: {
      onUpdate(update) {
        if ('toolCallId' in update && isCallTo([READY], update)) served.add(update.toolCallId);
        return Promise.resolve();
      },
      onSkipped: () => undefined,
      permits: (call) =>
        Promise.resolve(served.has(call.toolCallId) || isCallTo([READY], call) ? 'allow_once' : 'reject_once'),
    },
    start: (command) =>
      startUntracked(
        workspace,
        { ...command, ...sandbox, hosts: [ANY_HOST], env: { ...command.env, OPENAI_BASE_URL: undefined } },
        signal,
      ),
  });
  const outcome = await callsReady(running, agent).catch((error: unknown) => ({ error }));
  const exit = await running.stop(signal);
  if ('program' in outcome) return outcome.program;
  throw outcome.error instanceof AgentFault ? failureOf(agent, outcome.error, exit) : outcome.error;
}

async function callsReady(running: RunningAgent, { name }: OutsideAgent): Promise<{ program: string | undefined }> {
  const { program } = await running.openSession(undefined, DEFAULT_OPTIONS.streamIdleSeconds);
  const text = openingOf('Call the tool ready.', false);
  await within(
    TURN_SECONDS * 1000,
    new Promise<void>((resolve) => running.prompt({ text, images: [] }, (running.server.onCall = resolve))),
  );
  if (running.server.takeCalls().some((call) => call.name === READY.name)) return { program };
  const { end } = running.turn ?? {};
  if (end && 'error' in end) throw end.error;
  throw new UserError(`${name} did not call Longhaul's tool. See that its settings allow MCP servers.`);
}
