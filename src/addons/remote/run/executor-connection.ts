import { setImmediate as nextTurn } from 'node:timers/promises';
import { CancellationTokenSource, ResponseError } from 'vscode-jsonrpc/node';
import { UserError } from '../../../lib/user-error';
import type { Repository } from '../../../platform/workspace/repository';
import { type Mask, maskOf } from '../../../platform/workspace/secrets';
import type { MachineDefinition } from '../model/machines';
import { Offline } from '../schema/machine';
import { pack, textsIn, unpack } from './packing';
import { type Call, FAILURE, Opened, type Request } from './protocol';
import { checkPayloadSize, CLOSED, RpcConnection } from './rpc-connection';
import { Transport } from './transport';

const CLOCK_READINGS = 3;
const CLOSE_MS = 3000;

/** One connection to an executor. Commands started through it end when it does. */
export class ExecutorConnection {
  repository!: Repository;
  /** How far the remote machine's clock is ahead of ours, in milliseconds. */
  skew = 0;
  /** Why the connection ended. Undefined while it is open. */
  fault?: string;
  readonly ended: Promise<string>;
  private readonly channel: RpcConnection;

  static async open(machine: MachineDefinition, secrets: string[], signal?: AbortSignal): Promise<ExecutorConnection> {
    const transport = new Transport(machine, secrets);
    let line: ExecutorConnection | undefined;
    try {
      await transport.greeting(signal);
      line = new ExecutorConnection(machine.name, transport, maskOf(secrets));
      await line.begin(machine.silenceSeconds);
      return line;
    } catch (error) {
      const failure = line?.fault === CLOSED ? await transport.failure() : error;
      await (line?.close() ?? transport.end());
      throw failure;
    }
  }

  private constructor(
    private readonly name: string,
    private readonly transport: Transport,
    private readonly mask: Mask,
  ) {
    this.channel = new RpcConnection(transport.child.stdout, transport.child.stdin);
    this.ended = this.channel.ended.then((reason) => (this.fault = mask(reason)));
  }

  /** Calls a remote method. API keys are never sent to the executor, so results are masked on this side. */
  async call({ args, ...call }: Call & { args: unknown[] }): Promise<unknown> {
    if (textsIn(args).some((text) => this.mask(text) !== text))
      throw new UserError(`This holds a model's key, which is never sent to the machine ${this.name}.`);
    const signal = args.find((each) => each instanceof AbortSignal);
    return unpack(await this.request('call', checkPayloadSize({ ...call, args: pack(args) }), signal), {
      text: this.mask,
    });
  }

  /** If `signal` aborts, rejects with its reason, but only once the executor has stopped working on the request. */
  async request(request: Request, params: object, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    const cancellation = new CancellationTokenSource();
    const cancel = (): void => cancellation.cancel();
    signal?.addEventListener('abort', cancel);
    try {
      return await this.channel.rpc.sendRequest(request, params, cancellation.token);
    } catch (error) {
      // Yield first, so that listeners learn of a lost connection and cancel their steps before a step sees the
      // failure.
      await nextTurn();
      signal?.throwIfAborted();
      throw this.errorOf(error, request);
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  close(): Promise<void> {
    const graceMs = this.fault === undefined ? CLOSE_MS : 0;
    this.channel.end(CLOSED);
    return this.transport.end(graceMs);
  }

  private async begin(silenceSeconds: number): Promise<void> {
    this.channel.startHeartbeats(silenceSeconds);
    this.repository = Opened.parse(await this.request('open', { silenceSeconds })).repository;
    // The remote clock was read between the request and the response, so each reading narrows the range of the skew.
    let [least, most] = [-Infinity, Infinity];
    for (let reading = 0; reading < CLOCK_READINGS; reading++) {
      const asked = Date.now();
      const there = Number(await this.request('now', {}));
      [least, most] = [Math.max(least, there - Date.now()), Math.min(most, there - asked)];
    }
    this.skew = least <= 0 && most >= 0 ? 0 : Math.round((least + most) / 2);
  }

  private errorOf(error: unknown, request: Request): unknown {
    if (this.fault !== undefined) return new Offline(this.name, this.fault);
    if (!(error instanceof ResponseError)) return error;
    const message = this.mask(error.message);
    if (error.code === FAILURE.refusal)
      return new UserError(request === 'call' ? message : `On the machine ${this.name}: ${message}`);
    if (error.code === FAILURE.busy) return new Offline(this.name, message);
    return Object.assign(new Error(message), { code: error.data as unknown });
  }
}
