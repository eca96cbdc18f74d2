// The build runs this file and bundles only its result, which is far smaller than the library. See esbuild.js.
import { findProvider, type MatchLogic, type ModelInfo, type ModelPrice } from '@pydantic/genai-prices';
import type { Listing, TieredPrice } from '../../../core/models/listing';
import type { Price } from '../../../core/options';
import { escapeRegExp } from '../../../lib/text';

/** A hosted service and its models. `address` and `name` are the sources of regular expressions. */
export interface CatalogueService {
  id: string;
  address: string;
  /** The services whose models it also sells, at their prices. */
  resells: string[];
  models: (Listing & { name: string })[];
}

const SERVICES = `anthropic openai google x-ai azure aws deepseek moonshotai zai zhipuai minimax mistral openrouter groq
  cerebras fireworks together baseten novita`;

/** OpenAI keeps this much of a large window for the reply, and refuses a prompt that reaches into it. */
const OPENAI_OUTPUT = 128_000;

/** The makers' own figures, where the library has none or an outdated one. Each is matched against a model's id. */
const WINDOWS: [RegExp, number][] = [
  [/(^|\/)gemini-(2\.5|3(\.\d)?)-(pro|flash)(-preview[-\d]*)?$/, 1_048_576],
  [/^deepseek-(chat|reasoner)$/, 128_000],
];

export function catalogueServices(): CatalogueService[] {
  return SERVICES.split(/\s+/).map((id) => {
    const provider = findProvider({ providerId: id });
    if (provider?.id !== id) throw new Error(`The catalogue no longer has the provider ${id}.`);
    const models = provider.models.flatMap((model) => {
      const price = priceOf(model);
      return price ? [{ name: patternOf(model.match), price, window: inputLimit(model) }] : [];
    });
    return { id, address: provider.api_pattern, resells: provider.fallback_model_providers ?? [], models };
  });
}

function inputLimit({ id, context_window: listed }: ModelInfo): number | undefined {
  const window = WINDOWS.find(([pattern]) => pattern.test(id))?.[1] ?? listed;
  return window && window >= 400_000 && /(^|[/.])gpt-(?!4)/.test(id) ? window - OPENAI_OUTPUT : window;
}

/** Takes the latest price that has begun. Of prices by the time of day it takes the highest, so that a cap holds. */
function priceOf({ prices }: ModelInfo): TieredPrice | undefined {
  const all = Array.isArray(prices) ? prices : [{ prices }];
  const latest = all.findLastIndex(
    ({ constraint }) =>
      !constraint || (constraint.type === 'start_date' && Date.parse(constraint.start_date) <= Date.now()),
  );
  return all
    .filter(({ constraint }, at) => at === latest || (at > latest && constraint?.type === 'time_of_date'))
    .flatMap((each) => tieredPrice(each.prices) ?? [])
    .sort((a, b) => b.output - a.output)[0];
}

function tieredPrice(prices: ModelPrice): TieredPrice | undefined {
  const at = (tokens: number): Price | undefined => {
    const [input, cached, written, output] = ['input', 'cache_read', 'cache_write', 'output'].map((part) => {
      const price = prices[`${part}_mtok`];
      return typeof price === 'object'
        ? (price.tiers.findLast(({ start }) => tokens > start)?.price ?? price.base)
        : price;
    });
    return input === undefined || output === undefined ? undefined : { input, cached, written, output };
  };
  const over = typeof prices.input_mtok === 'object' ? prices.input_mtok.tiers[0]?.start : undefined;
  const [base, long] = [at(0), at(Infinity)];
  return base && long && over !== undefined ? { ...base, long: { ...long, over } } : base;
}

/** Returns a pattern that matches from the start of a name. */
function patternOf(match: MatchLogic): string {
  if ('or' in match) return `(?:${match.or.map(patternOf).join('|')})`;
  if ('and' in match) return match.and.map((each) => `(?=${patternOf(each)})`).join('');
  if ('equals' in match) return `${escapeRegExp(match.equals)}$`;
  if ('starts_with' in match) return escapeRegExp(match.starts_with);
  if ('ends_with' in match) return `.*${escapeRegExp(match.ends_with)}$`;
  return 'contains' in match ? `.*${escapeRegExp(match.contains)}` : `.*?(?:${match.regex})`;
}
