import { existsSync } from 'node:fs';
import { AGENT_FOLDER } from '../domain/agent-folder';
import { ifOffline } from '../domain/machine/machine';
import type { Mission } from '../domain/mission';
import { modelNames, type ModelSettings } from '../domain/model-settings';
import { DEFAULT_OPTIONS, type Options } from '../domain/options';
import type { Launch } from '../domain/owner-command';
import type { Plan, Scope } from '../domain/plan';
import { Refusal } from '../domain/refusal';
import { joinScopes, refuseBadScope } from '../domain/scope';
import type { SourceFile } from '../formats/plan/plan-files';
import { rebuiltFrom } from '../formats/record/rebuild';
import { Journal } from '../store/journal';
import { JournalReader } from '../store/journal-reader';
import {
  filedIds,
  filedSources,
  findMission,
  type MissionStore,
  missionStore,
  newMissionId,
  worktreeOf,
} from '../store/layout';
import { readTimings } from '../store/timings';
import type { Repository } from '../workspace/repository';
import type { Workspace } from '../workspace/workspace';
import { draftAgentFolder, sourceFile } from './agent-folder';
import { refuseAgent } from './fence/agent-mark';
import { lockForRunner, refuseLostWorktree } from './locks';
import { pinServers } from './mcp/choice';
import { createJournal, shelveRecord } from './notes/rebuild';
import { changeOptions } from './owner/change-options';
import { changeScope } from './owner/scope-commands';
import { configuredOptions, namedFile, readPlan } from './plan-input';
import { sandboxOf } from './run';
import { Session, type SessionHost } from './session';
import { localSite } from './site/local-site';
import { reachSite, siteOf } from './site/open-site';
import type { Site } from './site/site';
import { inTurnToStart, prepareRouted } from './threads/start';

type Start = Extract<Launch, { type: 'start' }>;
type Resume = Extract<Launch, { type: 'resume' }>;

/** Opens a new or an older mission for this process to run. Bad input is refused before anything is recorded. */
export async function launch(
  repository: Repository,
  what: Launch,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  await refuseAgent(repository);
  const scope = refuseBadScope(what.scope);
  return what.type === 'start'
    ? closingOnFailure(await reachSite(repository, what.machine, host.secrets), (site) =>
        inTurnToStart(repository, what.route, () => start(repository, site, { ...what, scope }, settings, host)),
      )
    : resume(repository, { ...what, scope }, settings, host);
}

/** The workspace for what takes no snapshots. */
export function plainWorkspace(repository: Repository): Workspace {
  return localSite(repository, []).workspace();
}

async function start(
  repository: Repository,
  site: Site,
  what: Start,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  const workspace = site.workspace();
  const machine = site.link && { name: site.link.name, repository: site.repository };
  const plan = await startingPlan(workspace, what);
  const wanted = { ...DEFAULT_OPTIONS, ...(await configuredOptions(workspace)), ...what.options };
  const options = withServers(wanted, site, host);
  await refuseUnworkable(options, settings, workspace);
  const hasCommits = await site.hasCommits();
  const routed = what.route && (await prepareRouted(repository, site, what.route, { plan, options, now: host.now() }));
  const id = routed?.id ?? newMissionId(repository.commonDir, plan.goal.title, host.now());
  const store = missionStore(repository.commonDir, id);
  const place = routed?.place ?? (what.worktree ? await site.addWorktree({ id, copy: options.copy }) : undefined);
  const beacon = await lockForRunner(repository, store, site, place);
  const started = Journal.create(
    store.journal,
    {
      type: 'mission_started',
      id,
      worktree: worktreeOf(repository),
      place,
      machine,
      plan,
      options,
      timings: readTimings(repository.commonDir),
      origin: routed?.origin,
    },
    host.now(),
  );
  if (!hasCommits) {
    host.notice('This repository has no commits yet. Longhaul works from its own snapshots, and commits nothing.');
  }
  const session = new Session(repository, store, beacon, host, site);
  host.onEvent?.(started, session.mission);
  return session;
}

async function startingPlan(workspace: Workspace, what: Start): Promise<Plan> {
  const given = {
    goal: goalFile(what),
    contract: what.contract === undefined ? undefined : namedFile(what.contract),
    features: what.features === undefined ? undefined : namedFile(what.features),
  };
  // What the owner named is looked at first, so that a mistake in it leaves the repository as it was.
  readPlan(given);
  await draftAgentFolder(workspace);
  const plan = readPlan({ ...given, services: await sourceFile(workspace, AGENT_FOLDER.services) });
  return { ...plan, goal: { ...plan.goal, scope: joinScopes(plan.goal.scope, what.scope) } };
}

function goalFile({ goal: { path, text }, contract }: Start): SourceFile {
  if (text === undefined && path !== undefined) return namedFile(path);
  const words = text ?? (contract === undefined ? undefined : 'Make every assertion of the contract true.');
  if (!words?.trim()) throw new Refusal('The mission needs a goal: longhaul run "your goal", or --goal FILE.');
  return { name: path ?? 'the goal', bytes: Buffer.from(words) };
}

async function resume(
  repository: Repository,
  what: Resume,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  const store = findMission(repository.commonDir, what.id, filedIds(repository));
  if (!existsSync(store.journal)) return rebuild(repository, store, what, settings, host);
  const session = await openForRunner(repository, store, host);
  const { mission, home: workspace } = session;
  if (mission.proof || (what.revives && mission.halt)) return session;
  try {
    // Prices describe the models, which may be others now. Every other setting is the mission's own.
    const configured = await configuredOptions(workspace).catch(ifOffline(undefined));
    const prices = { ...mission.options.prices, ...configured?.prices };
    const allowCommands = [...new Set([...mission.options.allowCommands, ...(what.options.allowCommands ?? [])])];
    const wanted = { ...mission.options, prices, ...what.options, allowCommands };
    const options = withServers(wanted, session.site, host);
    await refuseUnworkable(options, settings, workspace).catch(ifOffline(undefined));
    const change = newTo(mission, what.scope);
    changeOptions(session, options);
    if (change.allow.length + change.forbid.length > 0) changeScope(session, change);
    session.record({ type: 'mission_resumed', revived: what.revives });
    return session;
  } catch (error) {
    await session.close();
    throw error;
  }
}

/** Begins a journal for a mission that has only its files, with the options that a new mission would get. */
async function rebuild(
  repository: Repository,
  store: MissionStore,
  what: Resume,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  const site = localSite(repository, host.secrets);
  const workspace = site.workspace();
  const sources = filedSources(repository.root, store.id);
  const { plan, events } = rebuiltFrom(sources);
  const wanted = { ...DEFAULT_OPTIONS, ...(await configuredOptions(workspace)), ...what.options };
  const options = withServers(wanted, site, host);
  await refuseUnworkable(options, settings, workspace);
  const beacon = await lockForRunner(repository, store, site, undefined);
  try {
    if (existsSync(store.journal)) throw new Refusal(`Mission ${store.id} has just been rebuilt. Try again.`);
    const [worktree, timings] = [worktreeOf(repository), readTimings(repository.commonDir)];
    createJournal(
      store,
      { type: 'mission_started', id: store.id, worktree, plan, options, timings },
      events,
      host.now(),
    );
  } catch (error) {
    beacon.close();
    throw error;
  }
  const session = new Session(repository, store, beacon, host, site);
  for (const event of new JournalReader(store.journal).history) host.onEvent?.(event, session.mission);
  try {
    shelveRecord(session, sources);
    const change = newTo(session.mission, what.scope);
    if (change.allow.length + change.forbid.length > 0) changeScope(session, change);
    return session;
  } catch (error) {
    await session.close();
    throw error;
  }
}

/** The same flags as at the start change nothing. */
function newTo({ plan }: Mission, { allow, forbid }: Scope): Scope {
  const { scope } = plan.goal;
  return {
    allow: allow.filter((glob) => !scope.allow.includes(glob)),
    forbid: forbid.filter((glob) => !scope.forbid.includes(glob)),
  };
}

export async function openForRunner(repository: Repository, store: MissionStore, host: SessionHost): Promise<Session> {
  const { mission } = new JournalReader(store.journal);
  return closingOnFailure(siteOf(repository, mission, host.secrets), async (site) => {
    // An executor looks for the worktree when it locks it.
    if (!site.link) await refuseLostWorktree(site, mission);
    return new Session(repository, store, await lockForRunner(repository, store, site, mission.place), host, site);
  });
}

/** A session that opens takes the site over. */
async function closingOnFailure(site: Site, open: (site: Site) => Promise<Session>): Promise<Session> {
  try {
    return await open(site);
  } catch (error) {
    await site.close();
    throw error;
  }
}

/** The runner starts MCP servers itself, so on a server they would not find the code. */
function withServers(options: Options, { link, repository }: Site, { secrets }: SessionHost): Options {
  if (link && options.mcp?.length)
    throw new Refusal(`A mission on the machine ${link.name} cannot use MCP servers. Leave out --mcp.`);
  return pinServers(options, repository.root, secrets);
}

async function refuseUnworkable(options: Options, settings: ModelSettings, workspace: Workspace): Promise<void> {
  const unpriced = modelNames(settings).find((model) => !Object.hasOwn(options.prices, model));
  if (options.maxCost !== undefined && unpriced !== undefined) {
    throw new Refusal(
      `A cost cap needs a price, and "${unpriced}" has none. Add it under prices in ${AGENT_FOLDER.config}, or ` +
        'limit the mission with --max-tokens.',
    );
  }
  if (options.sandbox === 'required') await sandboxOf(workspace, options);
}
