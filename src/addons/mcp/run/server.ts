import type { Session } from '../../../engine/session';
import { AGENT_MARK } from '../../../features/scope/run/shell/agent-mark';
import { quote } from '../../../lib/source-file';
import { messageOf } from '../../../lib/user-error';
import { type Mask, maskOf } from '../../../platform/workspace/secrets';
import { type Address, addressOf } from './choice';
import type { Answer, Connection } from './connection';
import type { KnownServer } from './known-servers';
import type { Arguments } from './mcp-tool';
import type { ListedTool } from './tool-spec';

/** After this many calls in a row have lost the connection or timed out, the server is not restarted. */
const MAX_LOSSES = 3;

/** A chosen server, for the lifetime of the runner. If it exits, the next call restarts it. */
export class Server {
  readonly mask: Mask;
  private readonly address: Address;
  private connection?: Connection;
  private losses = 0;

  constructor(
    readonly known: KnownServer,
    { mission, repository, host }: Session,
  ) {
    const { address, secrets } = addressOf(known, (mission.place ?? repository).root, host.secrets);
    const mark = { [AGENT_MARK]: repository.commonDir };
    this.address = 'env' in address ? { ...address, env: { ...address.env, ...mark } } : address;
    this.mask = maskOf([...host.secrets, ...secrets]);
  }

  async start(signal: AbortSignal): Promise<{ connection: Connection; tools: ListedTool[] }> {
    const { Connection } = await import('./connection');
    const connection = (this.connection = new Connection(this.address, this.mask));
    return { connection, tools: await connection.open(signal) };
  }

  /** Never rejects. */
  async call(tool: string, input: Arguments, seconds: number, signal: AbortSignal): Promise<Answer> {
    const server = `The MCP server ${quote(this.known.name)}`;
    if (this.losses >= MAX_LOSSES)
      return { outcome: 'lost', text: `${server} failed ${MAX_LOSSES} times in a row. Go on without it.` };
    let answer: Answer;
    try {
      const connection = this.connection?.isOpen ? this.connection : (await this.start(signal)).connection;
      answer = await connection.call(tool, input, seconds, signal);
    } catch (error) {
      answer = { outcome: 'lost', text: messageOf(error) };
    }
    if (answer.outcome === 'done' || answer.outcome === 'failed') {
      this.losses = 0;
      return answer;
    }
    if (!signal.aborted) this.losses++;
    const next = this.losses < MAX_LOSSES ? 'The next call connects afresh.' : 'Go on without it.';
    return { ...answer, text: `${server} failed, and the call may be partly done. ${answer.text}\n${next}` };
  }

  async close(): Promise<void> {
    await this.connection?.close();
  }
}
