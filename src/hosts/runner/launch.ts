import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { prepareRouted, withStartLock } from '../../addons/threads/run/start';
import { AGENT_FOLDER } from '../../core/agent-folder';
import type { ModelSettings } from '../../core/models/settings';
import type { Launch } from '../../core/owner-command';
import type { Goal, Plan, Scope } from '../../core/plan';
import { joinScopes, newEntries, refuseBadScope } from '../../core/scope';
import { changeOptions } from '../../engine/change-options';
import { lockForRunner, refuseLostWorktree } from '../../engine/locks';
import { readOwnerImages } from '../../engine/owner-images';
import { sourceFile } from '../../engine/project-files';
import type { Session, SessionHost } from '../../engine/session';
import { localProvider } from '../../engine/workspace-provider/local-provider';
import type { WorkspaceProvider } from '../../engine/workspace-provider/provider';
import { rebuiltFrom } from '../../features/notes/model/rebuild';
import { archiveOldPages, createJournal } from '../../features/notes/run/rebuild';
import { updateRulesForMission } from '../../features/pitfalls/run/update-rules';
import { writeGoal } from '../../features/planning/model/files/goal';
import { readPlan, refuseProblems } from '../../features/planning/model/files/read-plan';
import { dropsIn } from '../../features/planning/model/files/terms';
import { unreadScopeWarnings } from '../../features/planning/model/files/unread-scope';
import { refuseUnknownDrops, withEarlier } from '../../features/planning/model/follow-up';
import { otherToolsPlan } from '../../features/planning/model/imported/recognise';
import { draftAgentFolder } from '../../features/planning/run/draft-agent-folder';
import { namedFile } from '../../features/planning/run/plan-input';
import { openReadyPlan, pagesFor } from '../../features/planning/run/start-from-plan';
import type { Inheritance } from '../../features/planning/schema/follow-up';
import { changeScope, lookUpEntries } from '../../features/scope/run/commands';
import { refuseAgent } from '../../features/scope/run/shell/agent-mark';
import { readTimings } from '../../features/validation/run/timings';
import type { SourceFile } from '../../lib/source-file';
import { UserError } from '../../lib/user-error';
import { saveAttachment } from '../../platform/store/attachment-files';
import { Journal } from '../../platform/store/journal';
import { JournalReader } from '../../platform/store/journal-reader';
import {
  filesOnlyIds,
  findMission,
  type MissionStore,
  missionStore,
  readRebuildSources,
  worktreeOf,
} from '../../platform/store/layout';
import { newMissionId } from '../../platform/store/mission-id';
import { pathIn } from '../../platform/workspace/files/paths';
import type { Repository } from '../../platform/workspace/repository';
import type { Workspace } from '../../platform/workspace/workspace';
import { copyImages, inheritFrom } from './inheritance';
import { resumingOptions, startingOptions } from './launch-options';
import { providerFor, reachProvider } from './open-provider';
import { openSession } from './open-session';

type Start = Extract<Launch, { type: 'start' }>;
type Resume = Extract<Launch, { type: 'resume' }>;

/** Starts or resumes a mission for this process to run. Bad input is refused before anything is recorded. */
export async function launch(
  repository: Repository,
  what: Launch,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  await refuseAgent(repository);
  const scope = refuseBadScope(what.scope);
  return what.type === 'start'
    ? closingOnFailure(await reachProvider(repository, what.machine, host.secrets), (provider) =>
        withStartLock(repository, what, () => start(repository, provider, { ...what, scope }, settings, host)),
      )
    : resume(repository, { ...what, scope }, settings, host);
}

/** Returns a local workspace that belongs to no mission, and so must not be used to take snapshots. */
export function plainWorkspace(repository: Repository): Workspace {
  return localProvider(repository, []).workspace();
}

async function start(
  repository: Repository,
  provider: WorkspaceProvider,
  what: Start,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  const machine = provider.link && { name: provider.link.name, repository: provider.repository };
  const earlier = what.after === undefined ? undefined : inheritFrom(repository, what.after, what.machine);
  const after = earlier?.inheritance;
  const imported = what.plan === undefined ? undefined : openReadyPlan(what.plan, ownGoal(what));
  const plan = await startingPlan(provider.workspace(), what, after, imported?.goal);
  const options = await startingOptions(provider, what.options, settings, host, what.route !== undefined);
  const { images, warnings } = readOwnerImages({
    files: what.images,
    // A routed goal comes from outside, so its links must not choose files of this machine.
    text: what.route ? '' : plan.goal.text,
    folder: what.goal.path === undefined ? (imported?.folder ?? process.cwd()) : dirname(what.goal.path),
    root: repository.root,
    secrets: options.secrets ?? [],
  });
  await updateRulesForMission(repository.commonDir, provider.workspace(), host);
  const hasCommits = await provider.hasCommits();
  const routed =
    what.route && (await prepareRouted(repository, provider, what.route, { plan, options, now: host.now() }));
  const id = routed?.id ?? newMissionId(repository, plan.goal.title, host.now());
  const store = missionStore(repository.commonDir, id);
  const pages = imported && pagesFor(imported, { id, goal: plan.goal, secrets: options.secrets ?? [] });
  const place = routed?.place ?? (what.worktree ? await provider.addWorktree({ id, copy: options.copy }) : undefined);
  const lockSocket = await lockForRunner(repository, store, provider, place);
  if (after) copyImages(repository, after, store);
  for (const [path, bytes] of pages?.copies ?? []) await provider.workspace().writeBytes(path, bytes);
  const started = Journal.create(
    store.journal,
    {
      type: 'mission_started',
      id,
      worktree: worktreeOf(repository),
      place,
      startFolder: machine ? undefined : startFolderOf(repository, what),
      machine,
      plan: { ...plan, goal: pages?.goal ?? plan.goal },
      images: images.length > 0 ? images.map((image) => saveAttachment(store, image)) : undefined,
      options,
      timings: readTimings(repository.commonDir),
      origin: routed?.origin,
      follows: after,
      session: what.session,
      imported:
        imported && !imported.prose ? { requirements: imported.requirements, tasks: imported.tasks } : undefined,
    },
    host.now(),
  );
  for (const warning of [...warnings, ...(earlier?.warnings ?? []), ...(imported?.warnings ?? [])])
    host.notice(warning);
  if (!hasCommits) {
    host.notice('This repository has no commits yet. Longhaul works from its own snapshots, and commits nothing.');
  }
  const session = openSession(repository, store, lockSocket, host, provider);
  host.onEvent?.(started, session.mission);
  return closingOnFailure(session, async () => {
    await lookUpStartingScope(session, imported?.stated.text);
    return session;
  });
}

function startFolderOf({ root }: Repository, { folder }: Start): string | undefined {
  return (folder && pathIn(root, realpathSync.native(folder), process.platform)) || undefined;
}

async function startingPlan(
  workspace: Workspace,
  what: Start,
  after: Inheritance | undefined,
  imported: Goal | undefined,
): Promise<Plan> {
  const given = {
    goal: imported ? { name: 'the plan', bytes: Buffer.from(writeGoal(imported)) } : goalFile(what),
    contract: what.contract === undefined ? undefined : namedFile(what.contract),
    features: what.features === undefined ? undefined : namedFile(what.features),
  };
  refuseProblems([given.contract, given.features].flatMap((file) => (file ? otherToolsPlan(file) : [])));
  // The owner's files are validated first, so that a mistake in them leaves the repository untouched.
  const { goal, contract: own } = readPlan(given);
  if (after) refuseUnknownDrops(dropsIn(`${goal.text}\n\n${own.text}`), after.assertions);
  const contract = after && given.contract ? withEarlier(own, goal, after.assertions) : own;
  await draftAgentFolder(workspace);
  const plan = readPlan({ ...given, services: await sourceFile(workspace, AGENT_FOLDER.services) });
  return { ...plan, contract, goal: { ...plan.goal, scope: joinScopes(plan.goal.scope, what.scope) } };
}

/** Returns the goal that the owner gave beside another tool's plan, which needs none. */
function ownGoal(what: Start): Goal | undefined {
  return (what.goal.text ?? what.goal.path) === undefined ? undefined : readPlan({ goal: goalFile(what) }).goal;
}

function goalFile({ goal: { path, text }, contract }: Start): SourceFile {
  if (text === undefined && path !== undefined) return namedFile(path);
  const words = text ?? (contract === undefined ? undefined : 'Make every assertion of the contract true.');
  if (!words?.trim()) throw new UserError('The mission needs a goal: longhaul run "your goal", or --goal FILE.');
  return { name: path ?? 'the goal', bytes: Buffer.from(words) };
}

async function resume(
  repository: Repository,
  what: Resume,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  const store = findMission(repository.commonDir, what.id, filesOnlyIds(repository));
  if (!existsSync(store.journal)) return rebuild(repository, store, what, settings, host);
  const session = await openForRunner(repository, store, host);
  if (session.mission.proof || (what.revives && session.mission.halt)) return session;
  return closingOnFailure(session, async () => {
    changeOptions(session, await resumingOptions(session, what.options, settings));
    await addToScope(session, what.scope);
    // Skipped for another machine, which may be offline.
    if (!session.provider.link) await updateRulesForMission(repository.commonDir, session.home, host);
    session.record({ type: 'mission_resumed', revived: what.revives });
    return session;
  });
}

/** Creates a journal for a mission that has only its files under `.agent/`. It gets a new mission's options. */
async function rebuild(
  repository: Repository,
  store: MissionStore,
  what: Resume,
  settings: ModelSettings,
  host: SessionHost,
): Promise<Session> {
  const provider = localProvider(repository, host.secrets);
  const sources = readRebuildSources(repository.root, store.id);
  const { plan, events } = rebuiltFrom(sources);
  const options = await startingOptions(provider, what.options, settings, host);
  const lockSocket = await lockForRunner(repository, store, provider, undefined);
  try {
    if (existsSync(store.journal)) throw new UserError(`Mission ${store.id} has just been rebuilt. Try again.`);
    const [worktree, timings] = [worktreeOf(repository), readTimings(repository.commonDir)];
    createJournal(
      store,
      { type: 'mission_started', id: store.id, worktree, plan, options, timings },
      events,
      host.now(),
    );
  } catch (error) {
    lockSocket.close();
    throw error;
  }
  const session = openSession(repository, store, lockSocket, host, provider);
  for (const event of new JournalReader(store.journal).history) host.onEvent?.(event, session.mission);
  return closingOnFailure(session, async () => {
    archiveOldPages(session, sources);
    await lookUpStartingScope(session);
    await addToScope(session, what.scope);
    return session;
  });
}

/** Adds the given entries to the scope. Repeating the flags that the mission started with changes nothing. */
async function addToScope(session: Session, given: Scope): Promise<void> {
  const change = newEntries(given, session.mission.plan.goal.scope);
  if (change.allow.length + change.forbid.length === 0) return;
  for (const warning of (await changeScope(session, change)).warnings ?? []) session.host.notice(warning);
}

async function lookUpStartingScope(session: Session, stated?: string): Promise<void> {
  const {
    plan,
    fence: { grants },
  } = session.mission;
  const entries = joinScopes(plan.goal.scope, { allow: grants, forbid: [] });
  const warnings = [
    ...unreadScopeWarnings({ ...plan.goal, text: stated ?? plan.goal.text }),
    ...(await lookUpEntries(session, entries)),
  ];
  for (const warning of warnings) session.host.notice(warning);
}

export async function openForRunner(repository: Repository, store: MissionStore, host: SessionHost): Promise<Session> {
  const { mission } = new JournalReader(store.journal);
  return closingOnFailure(providerFor(repository, mission, host.secrets), async (provider) => {
    // On another machine, the executor checks for the worktree when it locks it.
    if (!provider.link) await refuseLostWorktree(provider, mission);
    return openSession(
      repository,
      store,
      await lockForRunner(repository, store, provider, mission.place),
      host,
      provider,
    );
  });
}

/** Calls `open`, and closes `held` if that fails. */
async function closingOnFailure<Held extends WorkspaceProvider | Session>(
  held: Held,
  open: (held: Held) => Session | Promise<Session>,
): Promise<Session> {
  try {
    return await open(held);
  } catch (error) {
    await held.close();
    throw error;
  }
}
