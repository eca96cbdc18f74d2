import type { StopReason } from '@agentclientprotocol/sdk';
import type { ToolSpec } from '../../../core/conversation';
import type { TextWithImages } from '../../../engine/agent/tool';
import { oneLine } from '../../../lib/text';
import { ModelError } from '../../../platform/models/model';
import { within } from '../../../platform/workspace/timeout';
import type { RelayProgram, Workspace } from '../../../platform/workspace/workspace';
import { AGENT_PRESETS, type AgentSetup, type OutsideAgent } from '../schema/agents';
import type { AgentCommand, AgentProcess, Exit } from './agent-process';
import { type AgentFault, type Channel, Connection, limitFault, type Listener, type OpenSession } from './connection';
import { SERVER_NAME, ToolServer } from './tool-server';
import { shellWord } from './updates';
import { isUsageLimit } from './usage-limit';

/** How long the agent gets to end a cancelled turn. */
const CANCEL_MS = 5000;
/** Several agents give up on an MCP call after a minute. */
const SLOW_CALL_SECONDS = 45;
/** How long an agent may retry by itself after a limit, before Longhaul takes the wait over. */
const OWN_RETRY_SECONDS = 20;
const NOT_FOUND = 127;

export interface AgentLaunch {
  agent: OutsideAgent;
  tools: ToolSpec[];
  isReadOnly: boolean;
  /**
   * Without it, the agent works in an empty folder. It then loads none of the repository's settings, hooks or plugins,
   * which Development could have written.
   */
  workRoot?: string;
  /** How long the agent may send nothing during a turn. */
  silenceSeconds: number;
  listener: Listener;
  start(command: AgentCommand): Promise<AgentProcess>;
}

export type TurnEnd = { reason: StopReason } | { error: unknown };

/** One process of an outside agent, with the ACP connection to it and the MCP server that it calls. */
export class RunningAgent {
  /** The latest turn. `end` is set once it has ended. */
  turn?: { ended: Promise<unknown>; end?: TurnEnd; cancelled?: Promise<boolean> };

  static async start(workspace: Workspace, launch: AgentLaunch): Promise<RunningAgent> {
    const { agent, isReadOnly, workRoot } = launch;
    const setup = (isReadOnly ? agent.readOnly : agent.writing) ?? {};
    const channelTo = (handle: number): Channel => ({
      say: (line) => workspace.writeLine(handle, line),
      hear: () => workspace.readLine(handle),
    });
    const relay = await workspace.openRelay();
    const closeRelay = (): Promise<void> => workspace.end(relay.handle);
    const command = { ...commandFor(agent, setup, relay, workRoot), relayFolder: relay.folder, isReadOnly };
    const started = await launch.start(command).catch(async (error: unknown) => {
      await closeRelay();
      throw error;
    });
    const connection = await Connection.over(channelTo(started.handle), launch.listener);
    const server = new ToolServer(launch.tools, Math.min(SLOW_CALL_SECONDS, launch.silenceSeconds / 2));
    server.serve(channelTo(relay.handle)).catch((error: Error) => connection.close(error));
    const endWatch = agent.loggedErrors && watchForLimit(agent.loggedErrors, started, connection);
    return new RunningAgent({ ...launch, setup, relay }, connection, server, () => {
      endWatch?.();
      return started.stop().finally(closeRelay);
    });
  }

  private constructor(
    private readonly launch: AgentLaunch & { setup: AgentSetup; relay: RelayProgram },
    readonly connection: Connection,
    readonly server: ToolServer,
    private readonly endProcess: () => Promise<Exit>,
  ) {
    server.onSlow = () => void this.cancel();
  }

  /** Resumes the `earlier` session if the agent can, and otherwise starts a new one. */
  openSession(earlier: string | undefined, seconds: number): Promise<OpenSession> {
    const { workRoot, relay, setup } = this.launch;
    const env = Object.entries(relay.env).map(([name, value]) => ({ name, value }));
    const mcpServers = [{ name: SERVER_NAME, command: relay.command, args: relay.args, env }];
    const place = { cwd: workRoot ?? relay.folder, mcpServers, _meta: setup.meta };
    return this.connection.open(place, { earlier, modes: setup.modes ?? [], seconds });
  }

  /** Begins a turn, and calls `onEnd` when it has ended. */
  prompt(content: TextWithImages, onEnd: () => void): void {
    const finish = (end: TurnEnd): void => {
      turn.end = end;
      this.server.interrupt();
      onEnd();
    };
    this.server.isOpen = true;
    const ended = this.connection.prompt(content, this.launch.silenceSeconds).then(
      (reason) => finish({ reason }),
      (error: unknown) => finish({ error }),
    );
    const turn: NonNullable<RunningAgent['turn']> = { ended };
    this.turn = turn;
  }

  /** Ends the turn, if one is under way. Resolves to whether the agent can take another prompt. */
  cancel(): Promise<boolean> {
    const { turn } = this;
    if (!turn || (turn.end && !turn.cancelled)) return Promise.resolve(true);
    if (!turn.cancelled) {
      this.connection.cancel();
      this.server.interrupt();
      turn.cancelled = within(CANCEL_MS, turn.ended).then(() => turn.end !== undefined && 'reason' in turn.end);
    }
    return turn.cancelled;
  }

  async stop(signal: AbortSignal): Promise<Exit> {
    await within(CANCEL_MS, this.cancel(), signal);
    this.connection.close();
    return this.endProcess();
  }
}

/**
 * Closes the connection if the agent logs a limit and then sends nothing for a while, since it is then waiting by itself
 * with no countdown. Returns a function that ends the watch.
 */
function watchForLimit(errors: RegExp, started: AgentProcess, connection: Connection): () => void {
  let latest: string | undefined;
  let limit: { said: string; messages: number; seconds: number } | undefined;
  const timer = setInterval(() => {
    const { messages } = connection;
    const [line, said = ''] = [...started.output().matchAll(errors)].at(-1) ?? [];
    if (limit?.messages !== messages) limit = undefined;
    if (line !== latest && isUsageLimit(0, said)) limit ??= { said, messages, seconds: 0 };
    latest = line;
    if (limit && ++limit.seconds > OWN_RETRY_SECONDS) connection.close(limitFault(limit.said));
  }, 1000);
  return () => clearInterval(timer);
}

function commandFor(
  { command, serversFlag }: OutsideAgent,
  { flags, env }: AgentSetup,
  { folder, ...server }: RelayProgram,
  workRoot: string | undefined,
): AgentCommand {
  const line = [!workRoot && `cd ${shellWord(folder)} || exit;`, command, flags].filter(Boolean).join(' ');
  if (!serversFlag) return { command: line, env };
  // The servers go through a variable and a file, because other processes can read the relay's token in an argument.
  const own = { type: 'local', command: server.command, args: server.args, env: server.env, tools: ['*'] };
  const file = shellWord(`${folder}/mcp.json`);
  return {
    command: `printf %s "$LONGHAUL_SERVERS" >${file}; unset LONGHAUL_SERVERS; ${line} ${serversFlag} @${file}`,
    env: { ...env, LONGHAUL_SERVERS: JSON.stringify({ mcpServers: { [SERVER_NAME]: own } }) },
  };
}

/** Explains an agent's failure. The kind `unavailable` means that a new session is worth trying. */
export function failureOf({ name, command, install, login }: OutsideAgent, fault: AgentFault, exit?: Exit): ModelError {
  const printed = oneLine(exit?.output.slice(-300) ?? '', 300);
  const output = printed ? ` It printed: ${printed}` : '';
  const lasting = (message: string): ModelError => new ModelError('configuration', message);
  if (fault.kind === 'limit') return new ModelError('quota', `${name} ${fault.message}.`);
  if (fault.kind === 'login')
    return lasting(`${name} ${fault.message}. Log in ${login ? `with "${login}"` : 'to it'}, and try again.`);
  if (fault.isAtStart && exit?.exitCode === NOT_FOUND) {
    const remedy = install
      ? `Install it with "${install}"`
      : `Name a command that speaks ACP, or one of ${[...AGENT_PRESETS.keys()].join(', ')}`;
    return lasting(`${name} cannot be started, since "${command}" was not found. ${remedy}, and try again.${output}`);
  }
  const what = `${name} ${fault.message}${fault.kind === 'gone' ? ` with exit code ${exit?.exitCode}` : ''}`;
  if (!fault.isAtStart) return new ModelError('unavailable', `${what} in mid-turn.${output}`);
  return lasting(`${what} before a session had begun. See that "${command}" speaks ACP, and try again.${output}`);
}
