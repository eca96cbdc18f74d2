import { setTimeout as sleep } from 'node:timers/promises';
import type * as Acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { TextWithImages } from '../../../engine/agent/tool';
import { parseJsonAs } from '../../../lib/parse-json';
import { oneLine } from '../../../lib/text';
import { messageOf } from '../../../lib/user-error';
import { LONGEST_TIMER_MS } from '../../../platform/workspace/timeout';
import { CallReport, Update } from './updates';
import { isUsageLimit } from './usage-limit';

const AUTH_REQUIRED = -32000;
const MAX_SKIPPED_LINES = 1000;
/** The quiet time that ends a replay. Some agents replay a session's history after answering `session/load`. */
const REPLAY_MS = 300;

const Envelope = z.looseObject({
  jsonrpc: z.literal('2.0'),
  method: z.string().optional(),
  params: z.looseObject({}).nullish(),
});

/** The agent's standard input and output. */
export interface Channel {
  say(line: string): Promise<void>;
  hear(): Promise<string | undefined>;
}

/** Handles the agent's updates and requests. The next message is not read until `onUpdate` has finished. */
export interface Listener {
  onUpdate(update: Update): Promise<void>;
  onSkipped(line: string): void;
  permits(call: CallReport): Promise<'allow_once' | 'reject_once' | 'cancelled'>;
}

/** A failure of the agent. The message is written to follow the agent's name, as in "needs a login". */
export class AgentFault extends Error {
  /** True if the failure came before a session was open. */
  isAtStart = false;

  constructor(
    readonly kind: 'login' | 'limit' | 'gone' | 'other',
    message: string,
    /** The `data` of the agent's error. */
    readonly data?: unknown,
  ) {
    super(message);
  }
}

export function limitFault(said: string, data?: unknown): AgentFault {
  return new AgentFault('limit', `has reached its usage limit (${oneLine(said, 300)})`, data);
}

export interface OpenSession {
  id: string;
  isResumed: boolean;
  /** The name and version that the agent reports. */
  program?: string;
}

interface Opening {
  earlier: string | undefined;
  /** The session is put in the first of these modes that the agent offers. */
  modes: string[];
  seconds: number;
}

type Offered = Pick<Acp.NewSessionResponse, 'modes' | 'configOptions'>;

/** A connection to one agent process with one session, using version 1 of the Agent Client Protocol. */
export class Connection {
  /** Whether a prompt may hold images. It is known once the session is open. */
  takesImages = false;
  /** How many messages the agent has sent. */
  messages = 0;
  private readonly link: Acp.ClientConnection;
  private sessionId = '';
  private isPrompted = false;
  private skipped = 0;
  private silence?: NodeJS.Timeout;
  private fault?: Error;

  static async over(channel: Channel, listener: Listener): Promise<Connection> {
    return new Connection(await import('@agentclientprotocol/sdk'), channel, listener);
  }

  private constructor(
    private readonly acp: typeof Acp,
    private readonly channel: Channel,
    private readonly listener: Listener,
  ) {
    this.link = acp
      .client({ name: 'longhaul' })
      .onRequest('session/request_permission', async ({ params }) => {
        const wanted = await listener.permits(CallReport.parse(params.toolCall));
        // Never choose an "always" option: later calls would not be checked, and the agent may save it in the owner's
        // settings.
        const option = params.options.find(({ kind }) => kind === wanted);
        return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
      })
      .connect({
        writable: new WritableStream({ write: (message) => channel.say(JSON.stringify(message)) }),
        readable: new ReadableStream(
          {
            pull: (queue) =>
              this.next().then(
                (message) => queue.enqueue(message),
                (error: Error) => this.close(error),
              ),
          },
          { highWaterMark: 0 },
        ),
      });
  }

  /** Resumes the `earlier` session if the agent can, and otherwise starts a new one. */
  open(place: Acp.NewSessionRequest, opening: Opening): Promise<OpenSession> {
    return this.begin(place, opening).catch((error: unknown) => {
      throw error instanceof AgentFault ? Object.assign(error, { isAtStart: true }) : error;
    });
  }

  private async begin(place: Acp.NewSessionRequest, { earlier, modes, seconds }: Opening): Promise<OpenSession> {
    const { agent } = this.link;
    const { PROTOCOL_VERSION: protocolVersion } = this.acp;
    // No file access is offered. With it, Gemini CLI cannot create a file: it misreads the error for a missing one.
    const clientCapabilities = {};
    const greeting = agent.request<Acp.InitializeResponse>('initialize', { protocolVersion, clientCapabilities });
    const hello = await this.answer(greeting, seconds);
    if (hello.protocolVersion !== protocolVersion)
      throw new AgentFault('other', `speaks version ${hello.protocolVersion} of ACP, and Longhaul ${protocolVersion}`);
    const { loadSession, sessionCapabilities, promptCapabilities } = hello.agentCapabilities ?? {};
    this.takesImages = promptCapabilities?.image === true;
    const method = sessionCapabilities?.resume ? 'session/resume' : loadSession && 'session/load';
    let resumed: Offered | undefined;
    if (earlier && method) {
      const again = agent.request<Offered>(method, { ...place, sessionId: earlier });
      resumed = await this.answer(again, seconds).catch(() => undefined);
      if (method === 'session/load') await this.replayed(seconds);
    }
    const opened =
      earlier && resumed
        ? { ...resumed, sessionId: earlier }
        : await this.answer(agent.request<Acp.NewSessionResponse>('session/new', place), seconds);
    this.sessionId = opened.sessionId;
    await this.chooseMode(opened, modes, seconds);
    const program = hello.agentInfo && oneLine(`${hello.agentInfo.name} ${hello.agentInfo.version}`, 80);
    return { id: this.sessionId, isResumed: resumed !== undefined, program: program ?? undefined };
  }

  /** An agent offers its modes as a configuration option, or in the protocol's older field. */
  private async chooseMode({ modes, configOptions }: Offered, wanted: string[], seconds: number): Promise<void> {
    const { sessionId, link } = this;
    const option = configOptions?.find(({ category }) => category === 'mode');
    const values =
      option?.type === 'select'
        ? option.options.flatMap((each) => ('group' in each ? each.options : each)).map(({ value }) => value)
        : modes?.availableModes.map(({ id }) => id);
    const mode = wanted.find((each) => values?.includes(each));
    if (!mode) return;
    const request = option
      ? link.agent.request('session/set_config_option', { sessionId, configId: option.id, value: mode })
      : link.agent.request('session/set_mode', { sessionId, modeId: mode });
    await this.answer(
      request.then(() => true),
      seconds,
    );
  }

  /** Runs one turn. Fails if the agent sends nothing for `seconds`. */
  async prompt({ text, images }: TextWithImages, seconds: number): Promise<Acp.StopReason> {
    this.isPrompted = true;
    const prompt: Acp.ContentBlock[] = [
      { type: 'text', text },
      ...images.map(({ mediaType, data }) => ({ type: 'image' as const, mimeType: mediaType, data })),
    ];
    const turn = this.link.agent.request('session/prompt', { sessionId: this.sessionId, prompt });
    return (await this.answer(turn, seconds).finally(() => (this.isPrompted = false))).stopReason;
  }

  cancel(): void {
    if (this.isPrompted) this.link.agent.notify('session/cancel', { sessionId: this.sessionId }).catch(() => undefined);
  }

  /** Closes the connection, and rejects all pending requests with `why`. */
  close(why: Error = new AgentFault('other', 'was cut off')): void {
    this.fault ??= why;
    this.link.close(why);
  }

  private async replayed(seconds: number): Promise<void> {
    for (let seen = -1, waited = 0; seen !== this.messages && waited < seconds * 1000; waited += REPLAY_MS) {
      seen = this.messages;
      await sleep(REPLAY_MS);
    }
  }

  private async answer<Answer>(request: Promise<Answer>, seconds: number): Promise<Answer> {
    const giveUp = (): void => this.close(new AgentFault('other', `was silent for ${seconds} s`));
    this.silence = setTimeout(giveUp, Math.min(seconds * 1000, LONGEST_TIMER_MS));
    const answer = await request
      .catch((error: unknown) => {
        throw this.fault ?? this.faultOf(error);
      })
      .finally(() => {
        clearTimeout(this.silence);
        this.silence = undefined;
      });
    if (!answer) throw new AgentFault('other', 'gave an empty answer');
    return answer;
  }

  private faultOf(error: unknown): AgentFault {
    const { code, data } = error instanceof this.acp.RequestError ? error : { code: 0, data: undefined };
    const said = oneLine(`${messageOf(error)} ${data ? JSON.stringify(data) : ''}`, 400);
    if (isUsageLimit(code, said)) return limitFault(messageOf(error), data);
    return code === AUTH_REQUIRED
      ? new AgentFault('login', `needs a login (${said})`)
      : new AgentFault('other', `answered with an error (${said})`);
  }

  /**
   * Returns the next message for the SDK. Updates are handled here instead, because the SDK would print unknown ones
   * and would not keep them in order.
   */
  private async next(): Promise<Acp.AnyMessage> {
    for (;;) {
      const line = await this.channel.hear();
      if (line === undefined || this.fault) throw new AgentFault('gone', 'ended');
      const message = parseJsonAs(Envelope, line);
      if (!message) {
        if (line.trim()) this.listener.onSkipped(line);
        if (++this.skipped < MAX_SKIPPED_LINES) continue;
        throw new AgentFault('other', `printed ${this.skipped} lines that are not ACP`);
      }
      this.messages++;
      this.silence?.refresh();
      if (message.method !== 'session/update') return message as Acp.AnyMessage;
      const update = Update.safeParse(message.params?.update).data;
      if (update && this.isPrompted) await this.listener.onUpdate(update);
    }
  }
}
