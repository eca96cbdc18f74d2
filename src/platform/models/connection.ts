import type { Message } from '../../core/conversation';
import type { Protocol } from '../../core/models/providers';
import { NEEDS_RESPONSES } from './classify';
import { adjustments, type Dialect, PLAIN_DIALECT } from './dialect';
import type { Endpoint } from './endpoint';
import { Failure } from './failure';
import type { ModelRequest, Reply } from './model';
import type { ProviderAdapter, Streamed, StreamWatch } from './provider-adapter';
import { type Author, replyOf } from './reply';
import { openTransport, type Transport } from './transport';
import { ModelWindow } from './window';

/** The adapter for each protocol. Each is imported on first use, so that unused SDKs are never loaded. */
const WIRES: Record<Protocol, () => Promise<(endpoint: Endpoint, transport: Transport) => ProviderAdapter>> = {
  chat: async () => (await import('./chat/chat-adapter')).chatAdapter,
  responses: async () => (await import('./responses/responses-adapter')).responsesAdapter,
  messages: async () => (await import('./messages/messages-adapter')).messagesAdapter,
};

/** The protocol and dialect in which requests to a model are written. */
interface Manner {
  wire: Protocol;
  dialect: Dialect;
}

/** Sends requests to one model. If the provider rejects a request's format, it is adjusted and resent at once. */
export class Connection {
  readonly window: ModelWindow;
  private readonly transport: Transport;
  private readonly wires: Partial<Record<Protocol, ProviderAdapter>> = {};
  private learned: Manner;

  constructor(private readonly endpoint: Endpoint) {
    this.transport = openTransport(endpoint);
    this.window = new ModelWindow(endpoint, this.transport);
    this.learned = { wire: endpoint.wire, dialect: PLAIN_DIALECT };
  }

  /** Makes one attempt at a reply. Rejects with a `Failure`. */
  async attempt(request: ModelRequest, watch: StreamWatch): Promise<Reply> {
    const { fingerprint, ...reply } = await this.exchange(request, this.learned, watch);
    await this.window.check(request, reply.usage.inputTokens, fingerprint);
    return reply;
  }

  private async exchange(
    request: ModelRequest,
    manner: Manner,
    watch: StreamWatch,
  ): Promise<Reply & Pick<Streamed, 'fingerprint'>> {
    const { endpoint } = this;
    const wire = (this.wires[manner.wire] ??= (await WIRES[manner.wire]())(endpoint, this.transport));
    const author = { model: endpoint.name, ...(manner.wire !== 'chat' && { wire: manner.wire }) };
    const own = { ...request, messages: request.messages.map((message) => shownTo(author, message)) };
    try {
      const streamed = await wire.send(wire.spell(own, manner.dialect), watch);
      return { ...replyOf(streamed, request, author), fingerprint: streamed.fingerprint };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.kind === 'filtered') return replyOf({ text: '', calls: [], finish: 'filtered' }, request, author);
      if (error.kind === 'overflow') this.window.hear(error.particulars.providerError ?? '');
      const adjusted = nextManner(manner, error, own, wire);
      if (!adjusted) throw error;
      const before = this.learned;
      const reply = await this.exchange(request, adjusted, watch);
      // A format is remembered only after it worked. The nested call may already have saved a later adjustment.
      if (this.learned === before) this.learned = adjusted;
      return reply;
    }
  }
}

function nextManner(
  manner: Manner,
  failure: Failure,
  request: ModelRequest,
  wire: ProviderAdapter,
): Manner | undefined {
  const needsResponses = manner.wire === 'chat' && NEEDS_RESPONSES.test(failure.particulars.providerError ?? '');
  const responses: Manner | undefined = needsResponses ? { wire: 'responses', dialect: PLAIN_DIALECT } : undefined;
  // Low effort only saves cost, so dropping it comes before changing protocol. Any other effort is the owner's choice.
  if (responses && request.effort !== 'low') return responses;
  const spelled = (dialect: Dialect): string => JSON.stringify(wire.spell(request, dialect));
  const refused = spelled(manner.dialect);
  const dialect = adjustments(manner.dialect, failure, request.messages).find((each) => spelled(each) !== refused);
  return dialect ? { ...manner, dialect } : responses;
}

/** Strips a reply's reasoning and signatures, unless they go back to the same model over the same protocol. */
function shownTo(author: Author, message: Message): Message {
  if (message.role !== 'assistant' || (message.model === author.model && message.wire === author.wire)) return message;
  return { ...message, extra: undefined, calls: message.calls.map((call) => ({ ...call, extra: undefined })) };
}
