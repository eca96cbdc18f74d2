import type { Message } from '../../core/conversation';
import type { Protocol } from '../../core/models/providers';
import { isNumberedId } from './call-ids';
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
const ADAPTERS: Record<Protocol, () => Promise<(endpoint: Endpoint, transport: Transport) => ProviderAdapter>> = {
  chat: async () => (await import('./chat/chat-adapter')).chatAdapter,
  responses: async () => (await import('./responses/responses-adapter')).responsesAdapter,
  messages: async () => (await import('./messages/messages-adapter')).messagesAdapter,
};

/** The protocol and dialect in which requests to a model are written. */
interface RequestFormat {
  protocol: Protocol;
  dialect: Dialect;
}

/** Sends requests to one model. If the provider rejects a request's format, it is adjusted and resent at once. */
export class Connection {
  readonly window: ModelWindow;
  private readonly transport: Transport;
  private readonly adapters: Partial<Record<Protocol, ProviderAdapter>> = {};
  private learned: RequestFormat;

  constructor(private readonly endpoint: Endpoint) {
    this.transport = openTransport(endpoint);
    this.window = new ModelWindow(endpoint, this.transport);
    this.learned = { protocol: endpoint.protocol, dialect: PLAIN_DIALECT };
  }

  /** Makes one attempt at a reply. Rejects with a `Failure`. */
  async attempt(request: ModelRequest, watch: StreamWatch): Promise<Reply> {
    const { fingerprint, ...reply } = await this.exchange(request, this.learned, watch);
    await this.window.check(request, reply.usage.inputTokens, fingerprint);
    return reply;
  }

  private async exchange(
    request: ModelRequest,
    format: RequestFormat,
    watch: StreamWatch,
  ): Promise<Reply & Pick<Streamed, 'fingerprint'>> {
    const { endpoint } = this;
    const adapter = (this.adapters[format.protocol] ??= (await ADAPTERS[format.protocol]())(endpoint, this.transport));
    const author = { model: endpoint.name, ...(format.protocol !== 'chat' && { wire: format.protocol }) };
    const own = { ...request, messages: request.messages.map((message) => withoutForeignReasoning(author, message)) };
    try {
      const streamed = await adapter.send(adapter.buildBody(own, format.dialect), watch);
      // A server may call Kimi by any name, so its ids are a sign too.
      if (!format.dialect.numberedCalls && streamed.calls.some(({ id }) => isNumberedId(id)))
        this.learned = { ...format, dialect: { ...format.dialect, numberedCalls: true } };
      return { ...replyOf(streamed, request, author), fingerprint: streamed.fingerprint };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.kind === 'filtered') return replyOf({ text: '', calls: [], finish: 'filtered' }, request, author);
      if (error.kind === 'overflow') this.window.learnFromError(error.details.providerError ?? '');
      const adjusted = nextFormat(format, error, own, adapter);
      if (!adjusted) throw error;
      const before = this.learned;
      const reply = await this.exchange(request, adjusted, watch);
      // A format is remembered only after it worked. The nested call may already have saved a later adjustment.
      if (this.learned === before) this.learned = adjusted;
      return reply;
    }
  }
}

function nextFormat(
  format: RequestFormat,
  failure: Failure,
  request: ModelRequest,
  adapter: ProviderAdapter,
): RequestFormat | undefined {
  const needsResponses = format.protocol === 'chat' && NEEDS_RESPONSES.test(failure.details.providerError ?? '');
  const responses: RequestFormat | undefined = needsResponses
    ? { protocol: 'responses', dialect: PLAIN_DIALECT }
    : undefined;
  // Low effort only saves cost, so dropping it comes before changing protocol. Any other effort is the owner's choice.
  if (responses && request.effort !== 'low') return responses;
  const bodyIn = (dialect: Dialect): string => JSON.stringify(adapter.buildBody(request, dialect));
  const refused = bodyIn(format.dialect);
  const dialect = adjustments(format.dialect, failure, request.messages).find((each) => bodyIn(each) !== refused);
  return dialect ? { ...format, dialect } : responses;
}

/** Strips a reply's reasoning and signatures, unless they go back to the same model over the same protocol. */
function withoutForeignReasoning(author: Author, message: Message): Message {
  if (message.role !== 'assistant' || (message.model === author.model && message.wire === author.wire)) return message;
  return { ...message, extra: undefined, calls: message.calls.map((call) => ({ ...call, extra: undefined })) };
}
