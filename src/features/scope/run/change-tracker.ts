import { isDeepStrictEqual } from 'node:util';
import type { Actor } from '../../../core/evidence';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import { DeferredToolCall } from '../../../engine/agent/tool';
import type { Session } from '../../../engine/session';
import { lineage } from '../../../platform/workspace/files/paths';
import { queue } from '../../../platform/workspace/queue';
import type { ReadOnly, Watch } from '../../../platform/workspace/workspace';
import { fenceIn } from '../model/fence/policy';
import { BranchGuard } from './branch-guard';
import { backUpIgnored } from './ignored-backups';
import { type Moment, thisMoment } from './moment';
import { settleOrphans } from './orphans';
import { changedSaves } from './owner-saves';
import { holdToScope } from './scope-check';
import { recordSkipped } from './slice-end';

/** When commands overlap, a change is ruled on as that of the first of these who has one running. */
const BLAME: Actor[] = ['acceptance', 'development', 'master', 'runner'];

/** A command under watch, and what the fence has found while it ran. */
export interface Suspect {
  id: string;
  by: Actor;
  command: string;
  besideServices: boolean;
  /** The plain snapshot that it started on. */
  tree: Snapshot;
  undone: FileChange[];
  /** What its agent has yet to be told. */
  notices: string[];
  /** As in `Evidence`. */
  disturbed: boolean;
  /** By `performance.now`. */
  startedAt: number;
  /** Of its process in the workspace. A call to an MCP server has none. */
  handle?: Promise<number>;
}

/** The paths that it `covers` are accounted for up to `before`. */
interface Stretch {
  before: Snapshot;
  since: Moment;
  covers: (path: string) => boolean;
}

const trackers = new WeakMap<Session, ChangeTracker>();

export function changeTrackerOf(session: Session): ChangeTracker {
  const tracker = trackers.get(session) ?? new ChangeTracker(session);
  trackers.set(session, tracker);
  return tracker;
}

/**
 * One watch over all the commands that run. It looks at the tree whenever one of them begins or ends, and around
 * each change by a tool. Each look takes up where the last one ended, so a change is ruled on exactly once.
 */
export class ChangeTracker {
  private readonly inTurn = queue();
  /** Newest first. */
  private suspects: Suspect[] = [];
  /** This, the stretches and the tree hold only while there are suspects. */
  private watch?: Watch;
  /** One, and one more for each undoing that no look has yet seen to have lasted. */
  private stretches: Stretch[] = [];
  /** The plain snapshot of the latest look, unless something has been undone since. */
  private tree?: Snapshot;
  private readonly branch: BranchGuard;

  constructor(private readonly session: Session) {
    this.branch = new BranchGuard(session);
  }

  /** Records the command's start. It must be given to `end`. */
  begin(what: Pick<Suspect, 'by' | 'command' | 'besideServices'>, confined: boolean): Promise<Suspect> {
    const { session } = this;
    const { mission, workspace, authorship } = session;
    return this.inTurn(async () => {
      if (await this.branch.pausesMission()) throw new DeferredToolCall();
      const isFirst = this.suspects.length === 0;
      if (isFirst) this.watch = undefined;
      await (isFirst ? settleOrphans(session) : this.account());
      const snapshot = await this.aim(!confined);
      const tree = this.tree ?? (await workspace.snapshot());
      if (isFirst) await authorship.beforeCommand(workspace, tree);
      const { by, command } = what;
      await backUpIgnored(session, this.ranked(undefined)[0], false);
      if (by !== 'runner') await recordSkipped(session);
      const id = `E${mission.jobs.commandsStarted + 1}`;
      session.record({ type: 'command_started', id, by, command, snapshot, confined: !this.watch?.reserved });
      const suspect = { ...what, id, tree, undone: [], notices: [], disturbed: false, startedAt: performance.now() };
      this.suspects.unshift(suspect);
      for (const each of isFirst ? [] : this.suspects) each.disturbed ||= each.by === 'runner';
      return suspect;
    });
  }

  /** Looks, and has `conclude` record the outcome. A command that `goesOn` stays under watch. */
  end<Result>(suspect: Suspect, conclude: () => Result, goesOn = false): Promise<Result> {
    const { workspace, authorship } = this.session;
    return this.inTurn(async () => {
      const staying = this.suspects.filter((each) => goesOn || each !== suspect);
      try {
        await this.account({ ending: suspect, isLast: staying.length === 0 });
        await backUpIgnored(this.session, suspect, true);
        if (staying.length === 0) authorship.restartFrom(this.tree ?? (await workspace.snapshot()));
        await this.branch.pausesMission();
        return conclude();
      } finally {
        this.suspects = staying;
      }
    });
  }

  look(): Promise<void> {
    return this.inTurn(() => this.account());
  }

  /** Makes a tool's change to one path, for which no command is blamed. */
  around<Result>(path: string, change: () => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      if (await this.branch.pausesMission()) throw new DeferredToolCall();
      await this.account();
      const result = await change();
      for (const each of this.suspects) each.disturbed = true;
      await this.account({ exempt: lineage(path) });
      return result;
    });
  }

  /** Whether the owner's folder is on another branch than the mission has worked on, for which it is then paused. */
  pausesForBranch(): Promise<boolean> {
    return this.inTurn(() => this.branch.pausesMission());
  }

  /** Accounts for the commands of a process that died. While any of ours runs, that has been done. */
  settle(): Promise<void> {
    return this.inTurn(async () => (this.suspects.length === 0 ? settleOrphans(this.session) : undefined));
  }

  /** Follows a change of scope, and gives the tree that the next look starts from. */
  private async aim(reserved: boolean): Promise<Snapshot> {
    const { mission, workspace } = this.session;
    const watch = { fence: fenceIn(mission), reserved: reserved || this.watch?.reserved === true };
    const earliest = this.stretches.at(-1);
    if (earliest && isDeepStrictEqual(watch, this.watch)) return earliest.before;
    const since = await thisMoment(this.session);
    const { plain, watched: before } = await workspace.look(watch);
    this.tree = plain;
    this.watch = watch;
    this.stretches = [{ before, since, covers: () => true }];
    return before;
  }

  private async account({
    ending,
    isLast,
    exempt = [],
  }: { ending?: Suspect; isLast?: boolean; exempt?: string[] } = {}): Promise<void> {
    const { watch, session } = this;
    if (!watch || this.suspects.length === 0) return;
    await this.rule(watch, ending, exempt);
    if (isLast) return;
    if (this.stretches.length > 1) await this.rule(watch, ending, []);
    const snapshot = await this.aim(false);
    if (this.stretches.length === 1 && snapshot !== session.mission.jobs.window?.snapshot)
      session.record({ type: 'watch_moved', snapshot, confined: !watch.reserved });
  }

  private async rule(watch: Watch, ending: Suspect | undefined, exempt: string[]): Promise<void> {
    const { session } = this;
    const suspects = this.ranked(ending);
    const [blamed] = suspects;
    if (!blamed) return;
    const now = await thisMoment(session);
    if (this.stretches.some(({ since }) => since.head.logged !== now.head.logged))
      for (const each of suspects) each.disturbed = true;
    const { plain, watched: after } = await session.workspace.look(watch);
    this.tree = plain;
    const kind = suspects.some(({ besideServices }) => besideServices) ? 'beside services' : 'alone';
    const readOnlyAmong = (paths: string[]): Promise<ReadOnly> => this.readOnlyForAll(paths);
    const saves = await changedSaves(session, blamed.by, {
      before: this.stretches[0]?.before ?? after,
      after,
      beganAt: now.steady,
    });
    const owed: Stretch[] = [];
    for (const { before: start, since, covers } of this.stretches) {
      const saved = saves.filter(({ path }) => covers(path));
      const before = saved.length > 0 ? await session.workspace.snapshotOf(saved, start) : start;
      if (before === after) continue;
      const changedAfterSave = saved.map(({ path }) => path);
      const { id, by, command } = blamed;
      const counts = (path: string): boolean => covers(path) && !exempt.includes(path);
      const watched = { id, by, command, kind, since, watch, before, counts, readOnlyAmong, changedAfterSave } as const;
      const { undone, notices } = await holdToScope(session, watched, after);
      if (undone.length > 0) this.tree = undefined;
      for (const each of suspects) {
        each.undone.push(...undone);
        if (each === blamed || !this.hasResult(each)) each.notices = [...new Set([...each.notices, ...notices])];
      }
      // `after` has these as they must not be, and a command may write them again at any moment.
      const paths = new Set(undone.map(({ path }) => path));
      if (paths.size > 0) owed.push({ before, since, covers: (path) => paths.has(path) });
    }
    const covers = (path: string): boolean => !owed.some((each) => each.covers(path));
    this.stretches = [{ before: after, since: now, covers }, ...owed];
  }

  /** Of these paths, those that the sandbox made read-only for every command that runs. */
  private async readOnlyForAll(paths: string[]): Promise<ReadOnly> {
    let left = paths;
    const replaced = new Set<string>();
    for (const { handle } of this.suspects) {
      const started = await handle?.catch(() => undefined);
      if (started === undefined || left.length === 0) return { held: [], replaced: [] };
      const found = await this.session.workspace.readOnlyAmong(started, left);
      left = [...found.held, ...found.replaced];
      for (const path of found.replaced) replaced.add(path);
    }
    return { held: left.filter((path) => !replaced.has(path)), replaced: left.filter((path) => replaced.has(path)) };
  }

  /** Nothing tells which of them made a change. The likeliest has just ended, and the least likely is a server. */
  private ranked(ending: Suspect | undefined): Suspect[] {
    const rank = (each: Suspect): number =>
      BLAME.indexOf(each.by) * 3 + (this.hasResult(each) ? 2 : each === ending ? 0 : 1);
    return this.suspects.toSorted((a, b) => rank(a) - rank(b));
  }

  private hasResult({ id }: Suspect): boolean {
    return this.session.mission.evidence.has(id);
  }
}
