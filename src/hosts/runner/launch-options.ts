import { pinServers } from '../../addons/mcp/run/choice';
import { ifOffline } from '../../addons/remote/schema/machine';
import { AGENT_FOLDER } from '../../core/agent-folder';
import { modelNames, type ModelSettings } from '../../core/models/settings';
import { DEFAULT_OPTIONS, type Options } from '../../core/options';
import { sandboxOf } from '../../engine/open-step-context';
import type { Session, SessionHost } from '../../engine/session';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import { configuredOptions } from '../../features/planning/run/plan-input';
import { UserError } from '../../lib/user-error';
import type { Workspace } from '../../platform/workspace/workspace';

/** What the owner gave, over the project's configuration, over the defaults. Refuses what could not work. */
export async function startingOptions(
  provider: WorkspaceProvider,
  given: Partial<Options>,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Options> {
  const workspace = provider.workspace();
  const options = withServers(
    { ...DEFAULT_OPTIONS, ...(await configuredOptions(workspace)), ...given },
    provider,
    host,
  );
  await refuseUnworkable(options, settings, workspace);
  return options;
}

/** What the owner gave, over the mission's own. Only prices are read again, since the models may be others now. */
export async function resumingOptions(
  { mission, provider, home, host }: Session,
  given: Partial<Options>,
  settings: ModelSettings,
): Promise<Options> {
  const configured = await configuredOptions(home).catch(ifOffline(undefined));
  const prices = { ...mission.options.prices, ...configured?.prices };
  const allowCommands = [...new Set([...mission.options.allowCommands, ...(given.allowCommands ?? [])])];
  const options = withServers({ ...mission.options, prices, ...given, allowCommands }, provider, host);
  await refuseUnworkable(options, settings, home).catch(ifOffline(undefined));
  return options;
}

/** The runner starts MCP servers itself, so on a server they would not find the code. */
function withServers(options: Options, { link, repository }: WorkspaceProvider, { secrets }: SessionHost): Options {
  if (link && options.mcp?.length)
    throw new UserError(`A mission on the machine ${link.name} cannot use MCP servers. Leave out --mcp.`);
  return pinServers(options, repository.root, secrets);
}

async function refuseUnworkable(options: Options, settings: ModelSettings, workspace: Workspace): Promise<void> {
  const unpriced = modelNames(settings).find((model) => !Object.hasOwn(options.prices, model));
  if (options.maxCost !== undefined && unpriced !== undefined) {
    throw new UserError(
      `A cost cap needs a price, and "${unpriced}" has none. Add it under prices in ${AGENT_FOLDER.config}, or ` +
        'limit the mission with --max-tokens.',
    );
  }
  if (options.sandbox === 'required') await sandboxOf(workspace, options);
}
