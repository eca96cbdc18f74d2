import type { Listing } from '../../../core/models/listing';
import { EDITOR, type Provider, providerAt, PROVIDERS } from '../../../core/models/providers';
import { modelNames, type ModelSettings, type ServedModel, servedModel } from '../../../core/models/settings';
import { type CatalogueService, catalogueServices } from './entries';

/** The models that only their makers serve, by the maker's id in the catalogue. Anybody may host any other. */
const CLOSED_MODELS: Record<string, RegExp> = {
  anthropic: /^claude-/,
  openai: /^(gpt-(?!oss)|chatgpt-|codex-|o\d(-|$))/,
  google: /^gemini-/,
  'x-ai': /^grok-/,
  deepseek: /^deepseek-(chat|reasoner)$/,
};

/** Marks a model that somebody runs themselves, even one named after the closed model that it imitates. */
const OWN_WEIGHTS = /(^|[-_:.])(\d+(\.\d+)?b|gguf|mlx|awq|q\d\w*|distill\w*)($|[-_:.])/;

/** Subscriptions, which charge nothing by the token. */
const PLAN_ADDRESS = /\/\/coding[.-]|\/coding(\/|$)/;

/** This machine and private networks, except at the port of LiteLLM, a gateway. */
const OWN_ADDRESS =
  /^https?:\/\/([\w-]+|[\w.-]+\.(localhost|local|lan)|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+|\[::1\])(:(?!4000\b)\d+)?(\/|$)/;

let services: CatalogueService[] | undefined;

/** Looks up every model of these settings. One that the catalogue lacks gets an empty listing. */
export function listingsOf(settings: ModelSettings): Record<string, Listing> {
  return Object.fromEntries(modelNames(settings).map((name) => [name, lookUpModel(servedModel(settings, name))]));
}

/**
 * Returns a model's list price and window. A local server's models get neither, whatever they are called. At an unknown
 * address, which may be a gateway or the owner's own server, only closed models do.
 */
export function lookUpModel(served: ServedModel): Listing {
  if (isLocal(served)) return {};
  const { baseUrl, model } = served;
  const provider = providerOf(served);
  const names = spellingsOf(model);
  const addresses = [baseUrl, provider?.baseUrl ?? ''];
  const host = (services ??= catalogueServices()).find(({ address }) =>
    addresses.some((each) => new RegExp(`^(?:${address})`).test(each)),
  );
  const isHosted = host !== undefined || provider !== undefined;
  const closed = names.filter((name) => isHosted || !OWN_WEIGHTS.test(name));
  const makers = Object.entries(CLOSED_MODELS).filter(([, pattern]) => closed.some((name) => pattern.test(name)));
  const found = [
    ...(host ? [host.id, ...host.resells] : []).map((id) => listed(id, names)),
    ...makers.map(([id]) => listed(id, names)),
    // The catalogue has only some of Qwen's and GLM's own prices. OpenRouter's are the nearest.
    ...(isHosted
      ? [
          listed(
            'openrouter',
            names.flatMap((name) => [`qwen/${name}`, `z-ai/${name}`]),
          ),
        ]
      : []),
  ].filter((each) => each !== undefined);
  const [price, window] = [isFree(served) ? undefined : found[0]?.price, found.find((each) => each.window)?.window];
  return { ...(price && { price }), ...(window && { window }) };
}

/** Whether a model may charge by the token, although neither the catalogue nor its replies say how much. */
export function chargesUnknownPrice(served: ServedModel): boolean {
  const isOpenModel = (name: string): boolean =>
    OWN_WEIGHTS.test(name) || !Object.values(CLOSED_MODELS).some((pattern) => pattern.test(name));
  const isSelfHosted = OWN_ADDRESS.test(served.baseUrl) && spellingsOf(served.model).every(isOpenModel);
  const reportsCost = providerOf(served) === PROVIDERS.openrouter;
  return !(isLocal(served) || isSelfHosted || isFree(served) || reportsCost || lookUpModel(served).price);
}

function providerOf({ provider, baseUrl }: ServedModel): Provider | undefined {
  return provider ? PROVIDERS[provider] : providerAt(baseUrl);
}

function isLocal(served: ServedModel): boolean {
  return served.provider === EDITOR || !!providerOf(served)?.baseUrl?.startsWith('http://localhost');
}

function isFree({ baseUrl, model }: ServedModel): boolean {
  return PLAN_ADDRESS.test(baseUrl) || model.endsWith(':free');
}

function listed(service: string, names: string[]): Listing | undefined {
  const models = services?.find(({ id }) => id === service)?.models ?? [];
  const patterns = models.map(({ name }) => new RegExp(`^(?:${name})`, 'i'));
  return names.flatMap((name) => models[patterns.findIndex((pattern) => pattern.test(name))] ?? [])[0];
}

/** Returns a name as it is written, and then without what gateways and clouds add to it. */
function spellingsOf(model: string): string[] {
  const written = model.trim().toLowerCase().replace(/\s+/g, '-');
  const plain = written.replace(/\[\w+\]$|:(nitro|floor|online|exacto|thinking|free)$/, '');
  const bare = plain
    .replace(/^.*\//, '')
    .replace(/^([a-z-]+\.)?(anthropic|openai)\./, '')
    .replace(/-v\d+:\d+$|@\w+$/, '');
  const undated = bare.replace(/-(latest|\d{8}|\d{4}-\d\d-\d\d)$/, '');
  const reordered = undated.replace(/^claude-([4-9](?:[.-]\d)?)-(opus|sonnet|haiku)/, 'claude-$2-$1');
  return [...new Set([written, plain, bare, undated, reordered, reordered.replace(/(\d)\.(\d)/, '$1-$2')])];
}
