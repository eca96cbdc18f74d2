import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { agentBehind } from '../../../addons/acp/schema/agents';
import { Effort, Role } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import { EDITOR, OPENAI_URL, Protocol, PROVIDERS } from '../../../core/models/providers';
import {
  endpointProblem,
  type Environment,
  isSameAddress,
  modelNames,
  type ModelSettings,
  readModelSettings,
  servedModel,
} from '../../../core/models/settings';
import { english, type Translate } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';

/** The keys of the setting `longhaul.models`. Each corresponds to a suffix of the `LONGHAUL_*` variables. */
export const ModelSlot = z.enum([
  ...Role.options,
  'router',
  'spare',
  'fallback',
  ...Role.options.map((role) => `${role}Fallback` as const),
]);
export type ModelSlot = z.infer<typeof ModelSlot>;

/** Makes a setting's schema treat a blank value as unset. */
function setting<Value extends z.ZodType<string>>(value: Value): z.ZodOptional<z.ZodType<z.infer<Value> | undefined>> {
  return z
    .preprocess((text) => (typeof text === 'string' ? text.trim() || undefined : (text ?? undefined)), value.optional())
    .optional();
}

const SlotChoice = z.strictObject({
  model: setting(z.string()),
  /** An outside agent, which takes the model's place. Only a role can have one. */
  agent: setting(z.string()),
  provider: setting(z.enum([...Object.keys(PROVIDERS), EDITOR])),
  baseUrl: setting(
    z.string().check((context) => {
      const message = endpointProblem(context.value);
      if (message) context.issues.push({ code: 'custom', message, input: context.value });
    }),
  ),
  wire: setting(Protocol),
  effort: setting(Effort),
});
export type SlotChoice = z.infer<typeof SlotChoice>;

/** The user's model settings. Environment variables supply whatever they leave out. */
export const ModelChoice = SlotChoice.extend({
  spareModel: setting(z.string()),
  models: z.partialRecord(ModelSlot, SlotChoice).optional(),
});
export type ModelChoice = z.infer<typeof ModelChoice>;

/** Where a model is served. `wire` is the setting that names the API protocol. */
export type ModelLocation = Pick<SlotChoice, 'provider' | 'baseUrl' | 'wire'>;

const SERVICE = ['PROVIDER', 'BASE_URL', 'API_KEY', 'WIRE'];

/**
 * Resolves the user's settings and the environment by the same rules as the CLI. `bridge` is the address at which the
 * editor's own models are served.
 */
export function settingsFor(written: unknown, environment: Environment, bridge?: string, t = english): ModelSettings {
  const choice = readChoice(written, t);
  if (!namesModels(choice, environment))
    throw new UserError(t('No model is set up. A mission needs an endpoint, a model and, for most services, a key.'));
  return readModelSettings(variablesFor(choice, environment), bridge);
}

/** Whether every role has an agent, or a model with an endpoint. */
export function namesModels(choice: ModelChoice, environment: Environment): boolean {
  const variables = variablesFor(choice, environment);
  const has = (name: string): boolean => Boolean(variables[name]?.trim());
  const hasEndpoint = (suffix: string): boolean =>
    ['', '_DEVELOPMENT', suffix].some((each) => addressIn(variables, each));
  return Role.options.map(suffixOf).every((suffix) => {
    const hasOwnModel = has(`LONGHAUL_MODEL${suffix}`);
    if (has(`LONGHAUL_AGENT${suffix}`) || (has('LONGHAUL_AGENT') && !hasOwnModel)) return true;
    return (hasOwnModel || has('LONGHAUL_MODEL')) && hasEndpoint(suffix);
  });
}

/**
 * Adds the stored API keys. Each applies only to the endpoint that it was stored for, and overrides the environment's.
 */
export async function withStoredKeys(
  settings: ModelSettings,
  keyFor: (baseUrl: string) => Promise<string | undefined>,
): Promise<ModelSettings> {
  const keyed = structuredClone(settings);
  for (const service of [keyed, ...Object.values(keyed.elsewhere ?? {})])
    service.apiKey = (await keyFor(service.baseUrl)) ?? service.apiKey;
  return keyed;
}

/** Completes a location with the key, provider and protocol that the environment has for it. */
export function serviceAt(location: ModelLocation, environment: Environment): ModelLocation & { apiKey?: string } {
  const main = Object.entries(environment).filter(
    ([name]) => !/^LONGHAUL_(?!(PROVIDER|BASE_URL|API_KEY|WIRE)$)/.test(name),
  );
  try {
    const { baseUrl, provider, wire, apiKey } = settingsFor({ ...location, model: 'any' }, Object.fromEntries(main));
    return { baseUrl, provider, wire, apiKey };
  } catch {
    // Problems with the environment are reported when a mission starts.
    return location;
  }
}

/** Returns where the main model is served, if that is configured. */
export function mainLocation(choice: ModelChoice, environment: Environment): ModelLocation | undefined {
  if (choice.provider ?? choice.baseUrl)
    return { provider: choice.provider, baseUrl: choice.baseUrl, wire: choice.wire };
  const baseUrl = addressIn(environment, '');
  return baseUrl && !endpointProblem(baseUrl) ? { baseUrl } : undefined;
}

export function addressOf({ provider = '', baseUrl }: ModelLocation): string | undefined {
  return baseUrl ?? PROVIDERS[provider]?.baseUrl;
}

/**
 * Whether restarting a terminal's runner with these settings would change nothing. The journal records only its models,
 * so the endpoints and keys are compared with the environment, which a terminal inherits.
 */
export function matchesTerminalRunner(
  settings: ModelSettings | undefined,
  runner: Mission['runner'],
  environment: Environment,
): boolean {
  if (!settings || !isDeepStrictEqual([settings.models, settings.spare], [runner?.models, runner?.spare])) return false;
  const [model] = modelNames(settings);
  if (!model) return true;
  try {
    const own = agentBehind(settings.models.development) ? model : settings.models.development;
    const theirs = readModelSettings({ LONGHAUL_MODEL: own, ...environment });
    return modelNames(settings).every((name) => {
      const [one, other] = [servedModel(settings, name), servedModel(theirs, name)];
      return storageName(one.baseUrl) === storageName(other.baseUrl) && one.apiKey === other.apiKey;
    });
  } catch {
    return false;
  }
}

/** Returns the SecretStorage name for an endpoint's key. Equivalent spellings of an address get the same name. */
export function storageName(baseUrl: string): string {
  return `apiKey ${(URL.canParse(baseUrl) ? new URL(baseUrl).href : baseUrl).replace(/\/+$/, '')}`;
}

function readChoice(written: unknown, t: Translate): ModelChoice {
  const { data, error } = ModelChoice.safeParse(written);
  if (!data)
    throw new UserError(
      t('The setting longhaul.{0}: {1}', error.issues[0]?.path.join('.') ?? '', error.issues[0]?.message ?? ''),
    );
  const locations = [
    ['', data] as const,
    ...Object.entries(data.models ?? {}).map(([slot, each]) => [`models.${slot}.`, each] as const),
  ];
  for (const [path, location] of locations) {
    if (location.agent && path && !Role.options.some((role) => path === `models.${role}.`))
      throw new UserError(t('Only a role can have an agent. Clear longhaul.{0}agent.', path));
    if (location.provider === EDITOR && location.baseUrl)
      throw new UserError(
        t("The editor's own models have no address. Clear longhaul.{0}baseUrl or longhaul.{1}provider.", path, path),
      );
    if (location.provider && location.provider !== EDITOR && !addressOf(location))
      throw new UserError(
        t('{0} has no address that all share. Set longhaul.{1}baseUrl to yours.', location.provider, path),
      );
  }
  return data;
}

/** Translates the settings into `LONGHAUL_*` variables, and returns the environment with those applied over it. */
function variablesFor({ models = {}, spareModel, ...main }: ModelChoice, environment: Environment): Environment {
  const variables = { ...environment };
  const unset = (suffix: string, names = ['MODEL', 'AGENT', ...SERVICE]): void => {
    for (const name of names) delete variables[`LONGHAUL_${name}${suffix}`];
  };
  const isElsewhere = (location: ModelLocation, suffix: string): boolean => {
    const [own, theirs] = [addressOf(location), addressIn(environment, suffix)];
    return Boolean(location.provider ?? own) && !(own && theirs && isSameAddress(theirs, own));
  };

  for (const slot of ModelSlot.options) {
    const suffix = suffixOf(slot);
    const isRole = Role.safeParse(slot).success;
    // If the settings move the main model to another endpoint, the environment's other models may not exist there.
    const isStranded = isElsewhere(main, '') && !addressIn(environment, suffix);
    if (main.model && (isRole || isStranded)) unset(suffix);
    if (main.agent && isRole) unset(suffix, ['MODEL', 'AGENT']);
    if (main.effort) unset(suffix, ['EFFORT']);
    if (models.fallback?.model && slot.endsWith('Fallback')) unset(suffix);
  }

  const slots = Object.entries({ ...models, spare: models.spare ?? { model: spareModel } });
  for (const [suffix, choice] of [
    ['', main] as const,
    ...slots.map(([slot, each]) => [suffixOf(slot), each] as const),
  ]) {
    const { model, agent, provider, baseUrl, wire, effort } = choice;
    if (model) unset(suffix, ['AGENT']);
    if (isElsewhere(choice, suffix) || (suffix && model && !provider && !baseUrl)) unset(suffix, SERVICE);
    const given = {
      MODEL: model,
      AGENT: agent,
      PROVIDER: provider,
      BASE_URL: addressOf(choice),
      WIRE: wire,
      EFFORT: effort,
    };
    for (const [name, value] of Object.entries(given)) if (value) variables[`LONGHAUL_${name}${suffix}`] = value;
  }
  return variables;
}

/** Returns the address in the variables with this suffix or, if they have none, their provider's address or name. */
function addressIn(environment: Environment, suffix: string): string | undefined {
  const value = (name: string): string | undefined => environment[name]?.trim() || undefined;
  const provider = value(`LONGHAUL_PROVIDER${suffix}`)?.toLowerCase().replace(/[\s.]/g, '');
  const named = addressOf({ provider, baseUrl: value(`LONGHAUL_BASE_URL${suffix}`) }) ?? provider;
  return named ?? (suffix ? undefined : (value('OPENAI_BASE_URL') ?? (value('OPENAI_API_KEY') && OPENAI_URL)));
}

function suffixOf(slot: string): string {
  return `_${slot.replace('Fallback', '_fallback').toUpperCase()}`;
}
