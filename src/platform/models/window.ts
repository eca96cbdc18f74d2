import { PROVIDERS, type WindowReport } from '../../core/models/providers';
import { MIN_WINDOW } from '../../core/options';
import { isObject, parseJson } from '../../lib/parse-json';
import type { Endpoint } from './endpoint';
import { estimateInput } from './estimates';
import { Failure } from './failure';
import type { ModelRequest } from './model';
import type { Transport } from './transport';

const REPORT_MS = 5000;
const REPORT_BYTES = 20_000_000;

/** Extracts the size of the context window from providers' overflow errors. */
const STATED =
  /(?:"n_ctx":|maximum (?:context|prompt) length is|configured limit of|context length of(?: only)?|model token limit:|tokens allowed \(|should be \[1,|tokens >) ?(\d+)/i;

/** Learns a model's real context window, from its server's report or from an overflow error. */
export class ModelWindow {
  private tokens?: number;
  private askedAtFirst?: Promise<void>;
  private askedWhenLoaded?: Promise<void>;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly transport: Transport,
  ) {}

  async known(): Promise<number | undefined> {
    await (this.askedAtFirst ??= this.ask(this.endpoint.provider?.window));
    return this.tokens;
  }

  learnFromError(providerError: string): void {
    const stated = Number(STATED.exec(providerError)?.[1]);
    if (stated >= MIN_WINDOW) this.tokens = stated;
  }

  /** Call this after each reply. Throws an overflow if the server must have silently truncated the conversation. */
  async check(request: ModelRequest, inputTokens: number, fingerprint: string | undefined): Promise<void> {
    const { model } = this.endpoint;
    const marked = fingerprint ? Object.values(PROVIDERS).find((each) => each.fingerprint === fingerprint) : undefined;
    const provider = marked ?? this.endpoint.provider;
    // A local server knows the window only once it has loaded the model.
    if (this.tokens === undefined) await (this.askedWhenLoaded ??= this.ask(provider?.window));
    const window = this.tokens ?? Infinity;
    if (!provider?.truncates || (inputTokens < window && estimateInput(request) <= window)) return;
    throw new Failure(
      'overflow',
      `Ollama gives "${model}" a window of ${window} tokens, which the conversation has outgrown: ` +
        'restart Ollama with a larger OLLAMA_CONTEXT_LENGTH.',
    );
  }

  /** Asks the server for the window. Errors are ignored, and leave it unknown. */
  private async ask(report: WindowReport | undefined): Promise<void> {
    if (!report) return;
    const { baseUrl, model } = this.endpoint;
    const url = baseUrl.replace(/\/v1$/, '') + report.path.replace('{model}', encodeURIComponent(model));
    const text = await this.transport(url, undefined, AbortSignal.timeout(REPORT_MS))
      .then(textOf)
      .catch(() => '');
    this.tokens ??= windowIn(parseJson(text), report.field, model);
  }
}

/** Finds the window in a response that describes either this model or a list of models. */
function windowIn(body: unknown, field: string, model: string): number | undefined {
  const list = isObject(body) ? (body.data ?? body.models) : undefined;
  const names = [model, `${model}:latest`].map((name) => name.toLowerCase());
  const entry = Array.isArray(list)
    ? list.filter(isObject).find(({ id, name }) => names.includes(String(id ?? name).toLowerCase()))
    : body;
  const tokens = field.split('.').reduce<unknown>((outer, key) => (isObject(outer) ? outer[key] : undefined), entry);
  return typeof tokens === 'number' && tokens >= 1 ? Math.floor(tokens) : undefined;
}

export async function textOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of bytes) {
    if ((size += piece.length) > REPORT_BYTES) return '';
    pieces.push(piece);
  }
  return Buffer.concat(pieces).toString();
}
