import { pinServers } from '../../addons/mcp/run/choice';
import { ifOffline } from '../../addons/remote/schema/machine';
import { modelNames, type ModelSettings, servedModel } from '../../core/models/settings';
import { reliesOnSandbox } from '../../core/no-sandbox';
import { DEFAULT_MAX_COST, DEFAULT_OPTIONS, type Options, UNPRICED_MAX_TOKENS } from '../../core/options';
import { refuseUnpriced, totalUsage } from '../../core/spending/budget';
import { sandboxOf } from '../../engine/choose-sandbox';
import type { Session, SessionHost } from '../../engine/session';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import { configuredOptions } from '../../features/planning/run/plan-input';
import { UserError } from '../../lib/user-error';
import { chargesUnknownPrice, listingsOf } from '../../platform/models/catalogue/look-up';

/** The lists that `resume` adds to, and does not replace. */
const ADDED_TO = ['allowCommands', 'allowWrite', 'allowSecrets', 'allowHosts', 'agentHosts'] as const;

/**
 * Returns a new mission's options. Those given override the project's configuration, which overrides the defaults.
 * Throws a UserError if they cannot work.
 */
export async function startingOptions(
  provider: WorkspaceProvider,
  given: Partial<Options>,
  settings: ModelSettings,
  host: SessionHost,
  isRouted = false,
): Promise<Options> {
  const workspace = provider.workspace();
  const chosen = { ...(await configuredOptions(workspace)), ...given };
  const defaults = {
    ...DEFAULT_OPTIONS,
    defaultMaxCost: DEFAULT_MAX_COST,
    ...(unpricedModels(settings, chosen.prices).length > 0 && { maxTokens: UNPRICED_MAX_TOKENS }),
  };
  const options = withServers({ ...defaults, ...chosen }, provider, host);
  await refuseUnworkable(options, settings, provider, isRouted || reliesOnSandbox(options));
  return options;
}

/**
 * Returns a resumed mission's options: those given override its own. Only prices are reread from the configuration,
 * since the models may have changed.
 */
export async function resumingOptions(
  { mission, provider, home, host }: Session,
  given: Partial<Options>,
  settings: ModelSettings,
): Promise<Options> {
  const configured = await configuredOptions(home).catch(ifOffline(undefined));
  const prices = { ...mission.options.prices, ...configured?.prices };
  const added = ADDED_TO.flatMap((key): [string, string[]][] =>
    given[key] ? [[key, [...new Set([...(mission.options[key] ?? []), ...given[key]])]]] : [],
  );
  const { inputTokens, outputTokens } = totalUsage(mission);
  const known = mission.runner?.listings;
  const isNewlyUnpriced = known && unpricedModels(settings, prices).some((name) => !Object.hasOwn(known, name));
  const maxTokens =
    isNewlyUnpriced && mission.options.maxTokens === DEFAULT_OPTIONS.maxTokens
      ? Math.min(inputTokens + outputTokens + UNPRICED_MAX_TOKENS, DEFAULT_OPTIONS.maxTokens)
      : mission.options.maxTokens;
  const options = withServers(
    { ...mission.options, prices, maxTokens, ...given, ...Object.fromEntries(added) },
    provider,
    host,
  );
  await refuseUnworkable(options, settings, provider, reliesOnSandbox(options, mission)).catch(ifOffline(undefined));
  return options;
}

/** Returns the models that may cost money which the cap on cost cannot count. */
function unpricedModels(settings: ModelSettings, prices: Options['prices'] = {}): string[] {
  return modelNames(settings).filter(
    (name) => !Object.hasOwn(prices, name) && chargesUnknownPrice(servedModel(settings, name)),
  );
}

/**
 * Pins the chosen MCP servers. They run on the runner's machine, so a mission whose code is elsewhere cannot use them.
 */
function withServers(options: Options, { link, repository }: WorkspaceProvider, { secrets }: SessionHost): Options {
  if (link && options.mcp?.length)
    throw new UserError(`A mission on the machine ${link.name} cannot use MCP servers. Leave out --mcp.`);
  return pinServers(options, repository.root, secrets);
}

async function refuseUnworkable(
  options: Options,
  settings: ModelSettings,
  provider: WorkspaceProvider,
  isReliedOn: boolean,
): Promise<void> {
  if (options.maxCost !== undefined) refuseUnpriced(options.prices, listingsOf(settings));
  const workspace = provider.workspace();
  await sandboxOf(workspace, options, { isReliedOn, machine: provider.link?.name });
  // This throws if the owner's `sandbox.yaml` has a mistake.
  await workspace.withheld(options.allowSecrets);
}
