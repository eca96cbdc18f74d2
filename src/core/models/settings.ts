import * as z from 'zod';
import { agentBehind, asModelName } from '../../addons/acp/schema/agents';
import { UserError } from '../../lib/user-error';
import { Effort, Role } from '../conversation';
import { type AgentOptions, chosenAgent } from '../options';
import { EDITOR, OPENAI_URL, plainUrl, Protocol, providerAt, PROVIDERS } from './providers';

/** An endpoint. Unless they are given, `provider` and `wire` (the protocol) are inferred from the address. */
const Service = z.object({
  baseUrl: z.string(),
  apiKey: z.string().optional(),
  provider: z.string().optional(),
  wire: Protocol.optional(),
});
type Service = z.infer<typeof Service>;

/** A model and its endpoint. `model` is the name that the service uses. */
export const ServedModel = Service.extend({ model: z.string() });
export type ServedModel = z.infer<typeof ServedModel>;

/** The models and keys that a runner is given when it starts. A mission stores only the models' names, never these. */
export const ModelSettings = Service.extend({
  /** Each role's model, or the name of an outside agent in its place. With only agents, `baseUrl` may be empty. */
  models: z.record(Role, z.string()),
  /** An extra model, for second opinions and reassignments. */
  spare: z.string().optional(),
  /** The light model that judges the router's events. Defaults to Master's model. */
  router: z.string().optional(),
  fallbacks: z.partialRecord(Role, z.string()).optional(),
  efforts: z.partialRecord(Role, Effort).optional(),
  /** The models that are not served by the main endpoint, by name. */
  elsewhere: z.record(z.string(), ServedModel).optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

export type Environment = Record<string, string | undefined>;

/**
 * Reads an environment variable, treating a blank one as unset. `bridge` is the address of the editor's own models, if
 * the editor is the host.
 */
type Variables = ((name: string) => string | undefined) & { bridge?: string };

export function namesAModel(environment: Environment): boolean {
  return Object.entries(environment).some(([name, value]) => /^LONGHAUL_(MODEL|AGENT)/.test(name) && value?.trim());
}

/**
 * Reads the settings from the environment. Each `LONGHAUL_` variable applies to all models, or to one if it has a
 * suffix such as `_MASTER` or `_FALLBACK`. A role that has no model gets its agent in `options`, or else Development's.
 */
export function readModelSettings(
  environment: Environment,
  bridge?: string,
  options: AgentOptions = {},
): ModelSettings {
  const value: Variables = (name) => environment[name]?.trim() || undefined;
  value.bridge = bridge;
  const shared = serviceOf(value, '');
  const main = shared ?? serviceOf(value, '_DEVELOPMENT');

  const served = new Map<string, ServedModel>();
  function nameOf(suffix: string, model = value(`LONGHAUL_MODEL${suffix}`)): string | undefined {
    if (!model) return undefined;
    if (agentBehind(model))
      throw new UserError(`"${model}" cannot be a model's name. To use an agent, set LONGHAUL_AGENT.`);
    const service = serviceOf(value, suffix, shared);
    if (!service) throw new UserError(`"${model}" has no endpoint. Set LONGHAUL_PROVIDER${suffix} or OPENAI_BASE_URL.`);
    const alike = [...served].filter(([, each]) => each.model === model);
    const known = alike.find(([, each]) => isSameService(each, service))?.[0];
    const name = known ?? (alike.length > 0 ? `${model}@${suffix.slice(1).toLowerCase()}` : model);
    served.set(name, { ...service, model });
    return name;
  }

  function workerOf(suffix: string, role: Role): string | undefined {
    const own = value(`LONGHAUL_MODEL${suffix}`);
    const agent = value(`LONGHAUL_AGENT${suffix}`) ?? (own ? undefined : value('LONGHAUL_AGENT'));
    if (agent) return asModelName(agent);
    const model = own ?? value('LONGHAUL_MODEL');
    const hasEndpoint = Boolean(main ?? namedService(value, suffix));
    const standIn = chosenAgent(options, role) ?? (model ? undefined : chosenAgent(options, 'development'));
    if (standIn && !(model && hasEndpoint)) return standIn;
    if (!hasEndpoint) throw notSetUp('model endpoint');
    return nameOf(suffix, model);
  }

  const { master, development, acceptance } = byRole(workerOf) ?? {};
  if (!master || !development || !acceptance) throw notSetUp('model');
  const spare = nameOf('_SPARE');
  const router = nameOf('_ROUTER');
  const fallbacks = byRole((suffix) => nameOf(`${suffix}_FALLBACK`) ?? nameOf('_FALLBACK'));
  const efforts = byRole(
    (suffix) =>
      oneOf(Effort.options, value, `LONGHAUL_EFFORT${suffix}`) ?? oneOf(Effort.options, value, 'LONGHAUL_EFFORT'),
  );
  const elsewhere = [...served].filter(([name, each]) => name !== each.model || !main || !isSameService(each, main));
  return {
    ...(main ?? { baseUrl: '' }),
    models: { master, development, acceptance },
    spare,
    ...(router && { router }),
    ...(fallbacks && { fallbacks }),
    ...(efforts && { efforts }),
    ...(elsewhere.length > 0 && { elsewhere: Object.fromEntries(elsewhere) }),
  };
}

/** Returns the endpoint for a model's name. An unknown name goes to the main endpoint. */
export function servedModel(settings: ModelSettings, name: string): ServedModel {
  const { baseUrl, apiKey, provider, wire, elsewhere = {} } = settings;
  const served = (Object.hasOwn(elsewhere, name) && elsewhere[name]) || {
    baseUrl,
    apiKey,
    provider,
    wire,
    model: name,
  };
  if (!served.baseUrl) throw notSetUp('model endpoint');
  return served;
}

/** Returns the model that judges the router's events, which an outside agent cannot do. */
export function routerModel(settings: ModelSettings): string | undefined {
  return settings.router ?? Role.options.map((role) => settings.models[role]).find((name) => !agentBehind(name));
}

/** Returns the models that a mission may call. Outside agents are left out. */
export function modelNames({ models, spare, fallbacks = {} }: ModelSettings): string[] {
  const names = new Set([...Object.values(models), ...(spare ? [spare] : []), ...Object.values(fallbacks)]);
  return [...names].filter((name) => !agentBehind(name));
}

/** True if Longhaul may read an API key from this variable. */
export function isKeyVariable(name: string): boolean {
  const upper = name.toUpperCase();
  return upper.startsWith('LONGHAUL_API_KEY') || Object.values(PROVIDERS).some((each) => each.keyVariable === upper);
}

export function endpointProblem(baseUrl: string): string | undefined {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url?.username || url?.password) return 'The address holds a user name or password. Give the key on its own.';
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return undefined;
  return `"${baseUrl}" is not an http or https address, such as http://localhost:11434/v1.`;
}

/** Returns the endpoint that the variables with this suffix name, or `shared` if they name no provider or address. */
function serviceOf(value: Variables, suffix: string, shared?: Service): Service | undefined {
  const named = namedService(value, suffix);
  const ownKey = value(`LONGHAUL_API_KEY${suffix}`);
  if (ownKey && !named) {
    throw new UserError(
      `LONGHAUL_API_KEY${suffix} is for no endpoint. Set LONGHAUL_PROVIDER${suffix} or LONGHAUL_BASE_URL${suffix} too.`,
    );
  }
  const service = named ?? (suffix ? shared : openAiService(value));
  if (!service) return undefined;
  const isShared = shared && isSameAddress(shared.baseUrl, service.baseUrl);
  const apiKey = ownKey ?? (isShared ? shared.apiKey : undefined) ?? keyFor(service.baseUrl, value);
  if (apiKey && /[^\x20-\x7e]/.test(apiKey)) {
    throw new UserError('The API key holds a line break or a character outside ASCII. Copy it again.');
  }
  const wire = oneOf(Protocol.options, value, `LONGHAUL_WIRE${suffix}`);
  return { ...service, apiKey, ...(wire && { wire }) };
}

function namedService(value: Variables, suffix: string): Service | undefined {
  const variable = `LONGHAUL_BASE_URL${suffix}`;
  const provider = oneOf([...Object.keys(PROVIDERS), EDITOR], value, `LONGHAUL_PROVIDER${suffix}`);
  if (provider === EDITOR) {
    if (!value.bridge)
      throw new UserError("The editor's own models work only in what you start or resume from the editor.");
    return { baseUrl: value.bridge, provider };
  }
  const baseUrl = addressIn(value, variable) ?? (provider && PROVIDERS[provider]?.baseUrl);
  if (provider && !baseUrl) throw new UserError(`${provider} has no address that all share. Set ${variable} to yours.`);
  return baseUrl ? { baseUrl, ...(provider && { provider }) } : undefined;
}

function openAiService(value: Variables): Service | undefined {
  // Other tools read this older name, so the key is likely a gateway's and not OpenAI's.
  if (value('OPENAI_API_KEY') && value('OPENAI_API_BASE') && !value('OPENAI_BASE_URL'))
    throw new UserError('OPENAI_API_BASE is not read as the endpoint. Set OPENAI_BASE_URL to the one that you mean.');
  const baseUrl = addressIn(value, 'OPENAI_BASE_URL') ?? (value('OPENAI_API_KEY') && OPENAI_URL);
  return baseUrl ? { baseUrl } : undefined;
}

/**
 * Finds the key for an address. `NAME_API_KEY` is used only for `NAME_BASE_URL` (or the older `NAME_API_BASE`) if that
 * is set, and otherwise only for the provider's own addresses.
 */
function keyFor(baseUrl: string, value: Variables): string | undefined {
  for (const provider of Object.values(PROVIDERS)) {
    const { keyVariable } = provider;
    if (!keyVariable || !value(keyVariable)) continue;
    const own = value(keyVariable.replace('API_KEY', 'BASE_URL')) ?? value(keyVariable.replace('API_KEY', 'API_BASE'));
    if (own ? isSameAddress(own, baseUrl) : providerAt(baseUrl) === provider) return value(keyVariable);
  }
  return undefined;
}

function addressIn(value: Variables, name: string): string | undefined {
  const address = value(name);
  const problem = address && endpointProblem(address);
  if (problem) throw new UserError(`${name}: ${problem}`);
  return address;
}

/** Reads a variable as one of `choices`. Ignores case, spaces and dots, so "LM Studio" and "llama.cpp" both match. */
function oneOf<Choice extends string>(choices: readonly Choice[], value: Variables, name: string): Choice | undefined {
  const written = value(name);
  if (!written) return undefined;
  const choice = choices.find((each) => each === written.toLowerCase().replace(/[\s.]/g, ''));
  if (!choice) throw new UserError(`${name} must be one of ${choices.join(', ')}.`);
  return choice;
}

/** Reads a value for each role. Returns undefined if no role has one. */
function byRole<T>(read: (suffix: string, role: Role) => T | undefined): Partial<Record<Role, T>> | undefined {
  const found = Role.options
    .map((role) => [role, read(`_${role.toUpperCase()}`, role)] as const)
    .filter(([, each]) => each);
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

function isSameService(one: Service, other: Service): boolean {
  return (['baseUrl', 'apiKey', 'provider', 'wire'] as const).every((field) => one[field] === other[field]);
}

export function isSameAddress(one: string, other: string): boolean {
  const rootOf = (address: string): string => plainUrl(address).replace(/\/v1$/, '');
  return URL.canParse(one) && rootOf(one) === rootOf(other);
}

function notSetUp(what: string): UserError {
  return new UserError(
    `No ${what} is set up. Set OPENAI_BASE_URL to the endpoint (or LONGHAUL_PROVIDER to a provider's name), ` +
      "LONGHAUL_MODEL to the model's name, and OPENAI_API_KEY if the endpoint needs a key. " +
      'To use an installed agent instead, set LONGHAUL_AGENT to its name, such as opencode.',
  );
}
