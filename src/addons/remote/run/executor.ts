import type { Readable, Writable } from 'node:stream';
import { type CancellationToken, ResponseError } from 'vscode-jsonrpc/node';
import { codeOf, messageOf, UserError } from '../../../lib/user-error';
import { once } from '../../../platform/workspace/queue';
import type { Repository } from '../../../platform/workspace/repository';
import { within } from '../../../platform/workspace/timeout';
import { SILENCE_SECONDS } from '../model/machines';
import { pack, unpack } from './packing';
import { Call, FAILURE, GREETING, Holding, Opening, type Request, VERSION } from './protocol';
import { checkPayloadSize, RpcConnection } from './rpc-connection';
import { LockStillHeldError, ServedProvider } from './served-provider';

/** How long running requests and commands get to end after the connection is lost. */
const SHUTDOWN_MS = 10_000;

export interface ExecutorOptions {
  input: Readable;
  output: Writable;
  /** Finds the repository to serve. If it throws, the error is sent to the runner. */
  find: () => Promise<Repository>;
  secrets: string[];
  signal: AbortSignal;
}

/** Serves a repository to one runner. When the connection ends, stops everything it started and returns the reason. */
export async function serveProvider({ input, output, find, secrets, signal }: ExecutorOptions): Promise<string> {
  output.write(`${GREETING}${VERSION}\n`);
  const connection = new RpcConnection(input, output);
  signal.addEventListener('abort', () => connection.end('it was told to end'));
  const deadline = setTimeout(() => connection.end('no runner spoke'), SILENCE_SECONDS.usual * 1000);
  let served: ServedProvider | undefined;
  const provider = once(
    async () =>
      (served = new ServedProvider(await find(), secrets, () => connection.end('a new connection took over'))),
  );
  const underWay = new Map<Promise<unknown>, AbortController>();

  const on = (request: Request, answer: (params: unknown, signal: AbortSignal) => Promise<unknown>): void =>
    void connection.rpc.onRequest(request, async (params: unknown, token: CancellationToken) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      if (token.isCancellationRequested) controller.abort();
      const answering = answer(params, controller.signal);
      underWay.set(answering, controller);
      return answering.catch(failureOf).finally(() => underWay.delete(answering));
    });
  on('open', async (params) => {
    clearTimeout(deadline);
    connection.startHeartbeats(Opening.parse(params).silenceSeconds);
    return { repository: (await provider()).repository };
  });
  on('now', () => Promise.resolve(Date.now()));
  on('hold', async (params, signal) => (await provider()).hold(Holding.parse(params), signal));
  on('call', async (params, signal) => {
    const { workspace, method, args } = Call.parse(params);
    return checkPayloadSize(
      pack(await (await provider()).call(workspace, method, unpack(args, { signal }) as unknown[])),
    );
  });

  // Nothing is sent after the connection ends, so a command that is killed below cannot be reported as failed.
  const reason = await connection.ended;
  clearTimeout(deadline);
  for (const controller of underWay.values()) controller.abort();
  await within(SHUTDOWN_MS, Promise.allSettled([served?.endProcesses(), ...underWay.keys()]));
  served?.close();
  return reason;
}

function failureOf(error: unknown): ResponseError<string> {
  const code =
    error instanceof UserError ? FAILURE.refusal : error instanceof LockStillHeldError ? FAILURE.busy : FAILURE.fault;
  return new ResponseError(code, messageOf(error), codeOf(error));
}
