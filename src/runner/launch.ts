import { existsSync } from 'node:fs';
import { AGENT_FOLDER } from '../domain/agent-folder';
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
import { openWorkspace } from '../workspace/local-workspace';
import { addWorktree } from '../workspace/branches/worktree';
import { hasCommits, type Repository } from '../workspace/repository';
import type { Workspace } from '../workspace/workspace';
import { draftAgentFolder, sourceFile } from './agent-folder';
import { refuseAgent } from './fence/agent-mark';
import { pinServers } from './mcp/choice';
import { createJournal, shelveRecord } from './notes/rebuild';
import { changeOptions } from './owner/change-options';
import { changeScope } from './owner/scope-commands';
import { configuredOptions, namedFile, readPlan } from './plan-input';
import { lockForRunner, refuseLostWorktree, Session, type SessionHost } from './session';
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
    ? inTurnToStart(repository, what.route, () => start(repository, { ...what, scope }, settings, host))
    : resume(repository, { ...what, scope }, settings, host);
}

/** The workspace for what takes no snapshots. */
export function plainWorkspace(repository: Repository): Workspace {
  return openWorkspace(repository, { snapshotDir: missionStore(repository.commonDir, '-').snapshots, secrets: [] });
}

async function start(
  repository: Repository,
  what: Start,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  const workspace = plainWorkspace(repository);
  const plan = await startingPlan(workspace, what);
  const wanted = { ...DEFAULT_OPTIONS, ...(await configuredOptions(workspace)), ...what.options };
  const options = pinServers(wanted, repository.root, host.secrets);
  await refuseUnworkable(options, settings, workspace);
  const routed = what.route && (await prepareRouted(repository, what.route, { plan, options, now: host.now() }));
  const id = routed?.id ?? newMissionId(repository.commonDir, plan.goal.title, host.now());
  const store = missionStore(repository.commonDir, id);
  const place =
    routed?.place ?? (what.worktree ? await addWorktree(repository, { id, copy: options.copy }) : undefined);
  const beacon = await lockForRunner(repository, store, place);
  const started = Journal.create(
    store.journal,
    {
      type: 'mission_started',
      id,
      worktree: worktreeOf(repository),
      place,
      plan,
      options,
      timings: readTimings(repository.commonDir),
      origin: routed?.origin,
    },
    host.now(),
  );
  if (!(await hasCommits(repository))) {
    host.notice('This repository has no commits yet. Longhaul works from its own snapshots, and commits nothing.');
  }
  const session = new Session(repository, store, beacon, host);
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
  if (mission.proof) return session;
  try {
    // Prices describe the models, which may be others now. Every other setting is the mission's own.
    const prices = { ...mission.options.prices, ...(await configuredOptions(workspace)).prices };
    const allowCommands = [...new Set([...mission.options.allowCommands, ...(what.options.allowCommands ?? [])])];
    const wanted = { ...mission.options, prices, ...what.options, allowCommands };
    const options = pinServers(wanted, repository.root, host.secrets);
    await refuseUnworkable(options, settings, workspace);
    const change = newTo(mission, what.scope);
    changeOptions(session, options);
    if (change.allow.length + change.forbid.length > 0) changeScope(session, change);
    session.record({ type: 'mission_resumed' });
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
  const workspace = plainWorkspace(repository);
  const sources = filedSources(repository.root, store.id);
  const { plan, events } = rebuiltFrom(sources);
  const wanted = { ...DEFAULT_OPTIONS, ...(await configuredOptions(workspace)), ...what.options };
  const options = pinServers(wanted, repository.root, host.secrets);
  await refuseUnworkable(options, settings, workspace);
  const beacon = await lockForRunner(repository, store, undefined);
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
  const session = new Session(repository, store, beacon, host);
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
  refuseLostWorktree(mission);
  return new Session(repository, store, await lockForRunner(repository, store, mission.place), host);
}

async function refuseUnworkable(options: Options, settings: ModelSettings, workspace: Workspace): Promise<void> {
  const unpriced = modelNames(settings).find((model) => !Object.hasOwn(options.prices, model));
  if (options.maxCost !== undefined && unpriced !== undefined) {
    throw new Refusal(
      `A cost cap needs a price, and "${unpriced}" has none. Add it under prices in ${AGENT_FOLDER.config}, or ` +
        'limit the mission with --max-tokens.',
    );
  }
  const sandbox = options.sandbox === 'required' ? await workspace.sandbox() : undefined;
  if (sandbox && 'missing' in sandbox)
    throw new Refusal(`A sandbox is required, and there is none: ${sandbox.missing}`);
}
