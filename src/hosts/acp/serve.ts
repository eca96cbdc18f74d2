import { randomUUID } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { version } from '../../../package.json';
import { messageOf, UserError } from '../../lib/user-error';
import { findRepository, type Repository } from '../../platform/workspace/repository';
import { repositoryHere } from '../cli/environment';
import type { RunFlags } from '../cli/run-options';
import { clientServers } from './client-servers';
import { Launcher } from './launcher';
import { ModelChoice } from './model-choice';
import { AcpSession } from './session';
import { SessionClient } from './session-client';
import { listSessions, missionsOfSession } from './session-missions';

const [INTERNAL_ERROR, NOT_FOUND] = [-32603, -32002];

/**
 * Serves the Agent Client Protocol on standard input and output, until the client closes them. Missions run in detached
 * runners, and so go on afterwards. `flags` apply to every mission that a session starts.
 */
export async function serveAcp(flags: RunFlags): Promise<void> {
  const sessions = new Map<string, AcpSession>();
  const sessionOf = (id: string): AcpSession => sessions.get(id) ?? notFound(`No session ${id} is open.`);

  async function open(id: string, repository: Repository, request: acp.NewSessionRequest): Promise<AcpSession> {
    const models = await ModelChoice.open(process.env);
    const servers = clientServers(request.mcpServers);
    const launcher = new Launcher({ repository, folder: request.cwd, session: id, flags, servers, models });
    const session = new AcpSession(launcher, new SessionClient(connection.client, id));
    sessions.get(id)?.close();
    sessions.set(id, session);
    return session;
  }

  /** A client drops the updates of a session that it does not know yet, so they start after the response. */
  function opened(session: AcpSession): acp.LoadSessionResponse {
    setTimeout(() => void session.follow());
    return { configOptions: session.launcher.models.configOptions() };
  }

  const connection: acp.AgentConnection = acp
    .agent({ name: 'longhaul' })
    .onRequest('initialize', () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentInfo: { name: 'longhaul', title: 'Longhaul', version },
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true },
        sessionCapabilities: { list: {}, close: {} },
      },
      authMethods: [],
    }))
    .onRequest('session/new', ({ params }) =>
      explained(async () => {
        const sessionId = randomUUID();
        return { sessionId, ...opened(await open(sessionId, await repositoryAt(params.cwd), params)) };
      }),
    )
    .onRequest('session/load', ({ params }) =>
      explained(async () => {
        const { sessionId, cwd } = params;
        const repository = await repositoryAt(cwd);
        const missions = missionsOfSession(repository, sessionId);
        if (missions.length === 0) notFound(`The session ${sessionId} has no mission in ${repository.root}.`);
        const session = await open(sessionId, repository, params);
        await session.replay(missions);
        return opened(session);
      }),
    )
    .onRequest('session/list', ({ params }) =>
      explained(async () => {
        const repository = await findRepository(params.cwd ?? process.cwd());
        return { sessions: repository ? listSessions(repository, params.cwd ?? repository.root) : [] };
      }),
    )
    .onRequest('session/close', ({ params: { sessionId } }) => {
      sessionOf(sessionId).close();
      sessions.delete(sessionId);
      return {};
    })
    .onRequest('session/set_config_option', ({ params }) =>
      explained(() => {
        const { models } = sessionOf(params.sessionId).launcher;
        models.set(params.configId, String(params.value));
        return { configOptions: models.configOptions() };
      }),
    )
    .onRequest('session/prompt', ({ params, signal }) =>
      explained(() => {
        const session = sessionOf(params.sessionId);
        // The signal also aborts when the connection closes, which must leave the mission running.
        signal.addEventListener('abort', () => setImmediate(() => connection.signal.aborted || void session.cancel()));
        return session.prompt(params.prompt);
      }),
    )
    .onNotification('session/cancel', ({ params }) => void sessions.get(params.sessionId)?.cancel())
    .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

  await connection.closed.catch(() => undefined);
  for (const session of sessions.values()) session.close();
}

async function repositoryAt(folder: string): Promise<Repository> {
  if (!isAbsolute(folder))
    throw new UserError(`The session's folder must be an absolute path, and "${folder}" is not.`);
  return repositoryHere(folder);
}

/** Puts the cause in the error's message, which editors show. The SDK would send only "Internal error" there. */
async function explained<Result>(handle: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await handle();
  } catch (error) {
    throw error instanceof acp.RequestError ? error : new acp.RequestError(INTERNAL_ERROR, messageOf(error));
  }
}

function notFound(message: string): never {
  throw new acp.RequestError(NOT_FOUND, message);
}
