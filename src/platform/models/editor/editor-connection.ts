import type { AssistantMessage, Message } from '../../../core/conversation';
import { BRIDGE, type Chat, ChatEnd, Part } from '../../../core/models/bridge';
import type { Clock } from '../clock';
import type { Endpoint } from '../endpoint';
import { Failure } from '../failure';
import { BEFORE_FALLBACK_SECONDS, type ModelCall, ModelError, type ModelRequest, type Reply } from '../model';
import type { Streamed, StreamWatch } from '../provider-adapter';
import { replyOf } from '../reply';
import { ReplyMeter } from '../reply-reading';
import { argumentsOf, isBlank, nameOf, wellFormed } from '../request-encoding';
import { editorFailure } from './editor-failure';
import { type ConnectProblem, WindowConnection } from './window-connection';

/** The pause between searches for a VS Code window grows from `first` to `last`. */
const POLL_SECONDS = { first: 0.25, last: 3 };
/** How long a window that has just opened may take to offer the model. */
const MISSING_SECONDS = 120;

/** Sends requests to one of VS Code's own language models, through whichever window is open. */
export class EditorConnection {
  private maxInputTokens?: number;
  readonly window = {
    known: async (): Promise<number | undefined> => {
      if (this.maxInputTokens === undefined) await this.findWindow();
      return this.maxInputTokens || undefined;
    },
  };

  constructor(
    private readonly endpoint: Endpoint,
    private readonly clock: Clock,
  ) {}

  /** Waits until a window offers the model. A closed editor is not a failure, so by default that wait has no limit. */
  async waitUntilAvailable(call: ModelCall): Promise<void> {
    let last: ConnectProblem | undefined;
    for (let waited = 0, since = 0; ;) {
      const problem = await this.findWindow(call.signal);
      call.signal.throwIfAborted();
      if (!problem) return;
      if (problem !== last) since = waited;
      const reason = reasonOf(problem, this.endpoint);
      const isWrong =
        problem === 'wrong-key' || (problem === 'missing' && (!call.onWait || waited - since >= MISSING_SECONDS));
      if (isWrong && !call.hasFallback) throw new ModelError('configuration', reason, { fault: 'model' });
      if (isWrong || !call.onWait || (call.hasFallback && waited >= BEFORE_FALLBACK_SECONDS))
        throw new ModelError('unavailable', reason);
      if (problem !== last) call.onWait(reason);
      last = problem;
      const seconds = Math.min(POLL_SECONDS.first + waited / 10, POLL_SECONDS.last);
      waited += seconds;
      await this.clock.sleep(seconds, call.signal).catch(() => call.signal.throwIfAborted());
    }
  }

  /** Makes one attempt at a reply. Rejects with a `Failure`. */
  async attempt(request: ModelRequest, watch: StreamWatch): Promise<Reply> {
    const connection = await WindowConnection.open(this.endpoint, watch.signal);
    if (typeof connection === 'string') throw new Failure('disconnected', reasonOf(connection, this.endpoint));
    const streamed = await this.chat(connection, request, watch).finally(() => connection.close());
    return replyOf(streamed, request, { model: this.endpoint.name });
  }

  private async chat(connection: WindowConnection, request: ModelRequest, watch: StreamWatch): Promise<Streamed> {
    const draft: Streamed = { text: '', calls: [], finish: 'complete' };
    const output = new ReplyMeter(this.endpoint, watch);
    const { error, tokens } = await new Promise<ChatEnd>((resolve, reject) => {
      connection.rpc.onNotification(BRIDGE.part, (part: unknown) => {
        try {
          addPart(draft, Part.parse(part), output, watch);
        } catch (failure) {
          reject(failure instanceof Failure ? failure : new Failure('transient', 'The editor sent a malformed part.'));
        }
      });
      connection.rpc
        .sendRequest(BRIDGE.chat, chatOf(request))
        .then((end) => resolve(ChatEnd.parse(end)))
        .catch(() => reject(new Failure('disconnected', 'The VS Code window closed during the reply.')));
    });
    if (error && /response too long/i.test(error.message)) return { ...draft, finish: 'length' };
    const failure = error && editorFailure(error, this.endpoint);
    if (failure?.kind === 'filtered') return { ...draft, finish: 'filtered' };
    if (failure) throw failure;
    // The usage is marked as estimated, because VS Code does not report what was billed or cached.
    const usage = tokens && {
      inputTokens: tokens.input,
      cachedTokens: 0,
      outputTokens: tokens.output,
      estimated: true,
    };
    return { ...draft, usage, finish: output.finish('stop', draft.calls, usage) };
  }

  private async findWindow(signal?: AbortSignal): Promise<ConnectProblem | undefined> {
    const connection = await WindowConnection.open(this.endpoint, signal);
    if (typeof connection === 'string') return connection;
    this.maxInputTokens = connection.maxInputTokens;
    connection.close();
    return undefined;
  }
}

function reasonOf(problem: ConnectProblem, { model }: Endpoint): string {
  switch (problem) {
    case 'closed':
      return `"${model}" needs a VS Code window, and none is connected. The mission goes on once its folder is open there.`;
    case 'missing':
      return `VS Code does not offer "${model}" at present. Sign in to its provider, or choose another with "Longhaul: Set Up Model".`;
    case 'wrong-key':
      return 'VS Code no longer has the key that it gave this runner. Resume the mission from the editor.';
  }
}

function addPart(draft: Streamed, part: Part, output: ReplyMeter, watch: StreamWatch): void {
  if (part.type === 'alive') return watch.report(part.isOutput ? 'output' : 'bytes');
  const added = part.type === 'text' ? part.text : part.name + part.arguments;
  output.add(added.length, added);
  if (part.type === 'text') draft.text += part.text;
  else draft.calls.push({ id: part.id, name: part.name, arguments: part.arguments });
}

function chatOf({ system, tools, messages }: ModelRequest): Chat {
  const encodeMessage = (message: Message): Message[] => {
    const text = wellFormed(message.text);
    if (message.role !== 'assistant') return [{ ...message, text }];
    const calls = message.calls.map((call) => ({ id: call.id, name: nameOf(call), arguments: argumentsOf(call) }));
    const reply: AssistantMessage = { role: 'assistant', model: message.model, text, calls };
    return isBlank(reply) ? [] : [reply];
  };
  return { system: wellFormed(system), tools, messages: messages.flatMap(encodeMessage) };
}
