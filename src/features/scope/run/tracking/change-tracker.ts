import { isDeepStrictEqual } from 'node:util';
import type { Actor } from '../../../../core/evidence';
import type { FileChange, Snapshot } from '../../../../core/snapshot';
import { DeferredToolCall } from '../../../../engine/agent/tool';
import type { Session } from '../../../../engine/session';
import { memoize } from '../../../../lib/memoize';
import { lineage } from '../../../../platform/workspace/files/paths';
import { queue } from '../../../../platform/workspace/queue';
import type { ReadOnly, Watch } from '../../../../platform/workspace/workspace';
import { fenceIn } from '../../model/fence/policy';
import { recordSkipped } from '../snapshots/slice-end';
import { BranchGuard } from './branch-guard';
import { backUpIgnored } from './ignored-backups';
import { type Moment, thisMoment } from './moment';
import { cleanUpOrphans } from './orphans';
import { changedSaves } from './owner-saves';
import { recordStart } from './record-start';
import { enforceScope } from './scope-check';

/** When commands overlap, a change is attributed to the first of these actors that has a command running. */
const BLAME_ORDER: Actor[] = ['acceptance', 'development', 'master', 'runner'];

/** A running command, and what the fence has found while it ran. */
export interface TrackedCommand {
  id: string;
  by: Actor;
  command: string;
  /** The project's services were running when the command started. */
  besideServices: boolean;
  /** The plain snapshot that the command started on. */
  tree: Snapshot;
  /** The changes that the fence has reverted while the command ran or, in a checkout, that it must not make. */
  undone: FileChange[];
  /** Messages from the fence that the command's agent has not received yet. */
  notices: string[];
  /** See `Evidence.disturbed`. */
  disturbed: boolean;
  /** From `performance.now`. */
  startedAt: number;
  /** The workspace's handle for the process. A call to an MCP server has none. */
  handle?: Promise<number>;
}

/** Changes to the paths that a checkpoint `covers` have been handled up to the snapshot `before`. */
interface Checkpoint {
  before: Snapshot;
  since: Moment;
  covers: (path: string) => boolean;
}

export const changeTrackerOf = memoize((session: Session) => new ChangeTracker(session));

/**
 * Works out who changed which file while commands run. There is one tracker for all commands, since they share a tree.
 *
 * The tracker scans the tree when a command begins or ends, around each edit by a file tool, and every few seconds
 * while jobs run. Each scan is compared with the previous one, so every change is handled exactly once: `enforceScope`
 * drops the changes that are the owner's, and keeps, flags or reverts the rest.
 *
 * Changes made while no command runs are the owner's, and are left alone. The journal records how far the scans have
 * come, so that `cleanUpOrphans` can finish the job after a crash.
 */
export class ChangeTracker {
  private readonly enqueue = queue();
  /** Newest first. */
  private running: TrackedCommand[] = [];
  /** `watch`, `checkpoints` and `tree` are valid only while a command is running. */
  private watch?: Watch;
  /** The latest scan, followed by an older checkpoint for each revert that no scan has confirmed yet. */
  private checkpoints: Checkpoint[] = [];
  /** The plain snapshot of the latest scan. Undefined if something has been reverted since. */
  private tree?: Snapshot;
  private readonly branch: BranchGuard;

  constructor(private readonly session: Session) {
    this.branch = new BranchGuard(session);
  }

  /** Starts tracking a command, and records its start. The caller must pass the result to `end`. */
  begin(what: Pick<TrackedCommand, 'by' | 'command' | 'besideServices'>, confined: boolean): Promise<TrackedCommand> {
    const { session } = this;
    const { workspace, authorship } = session;
    return this.enqueue(async () => {
      if (await this.branch.pausesMission()) throw new DeferredToolCall();
      const isFirst = this.running.length === 0;
      if (isFirst) this.watch = undefined;
      await (isFirst ? cleanUpOrphans(session) : this.handleChanges());
      const snapshot = await this.updateWatch(!confined);
      const tree = this.tree ?? (await workspace.snapshot());
      if (isFirst) await authorship.beforeCommand(workspace, tree);
      const { by, command } = what;
      await backUpIgnored(session, this.ranked(undefined)[0], false);
      if (by !== 'runner') await recordSkipped(session);
      const id = recordStart(session, { by, command, snapshot, confined: !this.watch?.reserved });
      const tracked = { ...what, id, tree, undone: [], notices: [], disturbed: false, startedAt: performance.now() };
      this.running.unshift(tracked);
      for (const each of isFirst ? [] : this.running) each.disturbed ||= each.by === 'runner';
      return tracked;
    });
  }

  /** Scans the tree, then calls `conclude` to record the outcome. With `goesOn`, the command stays tracked. */
  end<Result>(tracked: TrackedCommand, conclude: () => Result, goesOn = false): Promise<Result> {
    const { workspace, authorship } = this.session;
    return this.enqueue(async () => {
      const staying = this.running.filter((each) => goesOn || each !== tracked);
      try {
        await this.handleChanges({ ending: tracked, isLast: staying.length === 0 });
        await backUpIgnored(this.session, tracked, true);
        if (staying.length === 0) authorship.restartFrom(this.tree ?? (await workspace.snapshot()));
        await this.branch.pausesMission();
        return conclude();
      } finally {
        this.running = staying;
      }
    });
  }

  /** Handles the changes that the running commands have made so far. */
  scan(): Promise<void> {
    return this.enqueue(() => this.handleChanges());
  }

  /** Runs a file tool's change to one path between two scans, so that no running command is blamed for it. */
  runToolEdit<Result>(path: string, change: () => Promise<Result>): Promise<Result> {
    return this.enqueue(async () => {
      if (await this.branch.pausesMission()) throw new DeferredToolCall();
      await this.handleChanges();
      const result = await change();
      for (const each of this.running) each.disturbed = true;
      await this.handleChanges({ exempt: lineage(path) });
      return result;
    });
  }

  /** Pauses the mission and returns true if the owner's folder has been switched to another branch. */
  pausesForBranch(): Promise<boolean> {
    return this.enqueue(() => this.branch.pausesMission());
  }

  /** Recovers the commands that a dead runner left. If a command is running, `begin` has already done that. */
  recoverOrphans(): Promise<void> {
    return this.enqueue(async () => (this.running.length === 0 ? cleanUpOrphans(this.session) : undefined));
  }

  /**
   * Returns the snapshot that the next scan is compared with. Snapshots of different watches cannot be compared, so
   * this starts from a new one if the scope has changed, or reserved paths must now be watched too.
   */
  private async updateWatch(reserved: boolean): Promise<Snapshot> {
    const { mission, workspace } = this.session;
    const watch = { fence: fenceIn(mission), reserved: reserved || this.watch?.reserved === true };
    const earliest = this.checkpoints.at(-1);
    if (earliest && isDeepStrictEqual(watch, this.watch)) return earliest.before;
    const since = await thisMoment(this.session);
    const { plain, watched: before } = await workspace.look(watch);
    this.tree = plain;
    this.watch = watch;
    this.checkpoints = [{ before, since, covers: () => true }];
    return before;
  }

  /**
   * Handles all changes since the last scan. `ending` is the command that has just ended, `isLast` says that no other
   * is running, and the `exempt` paths were changed by a tool.
   */
  private async handleChanges({
    ending,
    isLast,
    exempt = [],
  }: { ending?: TrackedCommand; isLast?: boolean; exempt?: string[] } = {}): Promise<void> {
    const { watch, session } = this;
    if (!watch || this.running.length === 0) return;
    await this.scanOnce(watch, ending, exempt);
    if (isLast) return;
    // Something was reverted, so scan again to see whether the revert has lasted.
    if (this.checkpoints.length > 1) await this.scanOnce(watch, ending, []);
    const snapshot = await this.updateWatch(false);
    if (this.checkpoints.length === 1 && snapshot !== session.mission.jobs.window?.snapshot)
      session.record({ type: 'watch_moved', snapshot, confined: !watch.reserved });
  }

  /** Takes a snapshot, enforces the scope on what differs from each checkpoint, and moves the checkpoints forward. */
  private async scanOnce(watch: Watch, ending: TrackedCommand | undefined, exempt: string[]): Promise<void> {
    const { session } = this;
    const running = this.ranked(ending);
    const [blamed] = running;
    if (!blamed) return;
    const now = await thisMoment(session);
    if (this.checkpoints.some(({ since }) => since.head.logged !== now.head.logged))
      for (const each of running) each.disturbed = true;
    const { plain, watched: after } = await session.workspace.look(watch);
    this.tree = plain;
    const kind = running.some(({ besideServices }) => besideServices) ? 'beside services' : 'alone';
    const readOnlyAmong = (paths: string[]): Promise<ReadOnly> => this.readOnlyForAll(paths);
    const saves = await changedSaves(session, blamed.by, {
      before: this.checkpoints[0]?.before ?? after,
      after,
      beganAt: now.steady,
    });
    const retained: Checkpoint[] = [];
    for (const { before: start, since, covers } of this.checkpoints) {
      const saved = saves.filter(({ path }) => covers(path));
      // Compare with the version that the owner saved, so that only what came after it is blamed on the command.
      const before = saved.length > 0 ? await session.workspace.snapshotOf(saved, start) : start;
      if (before === after) continue;
      const changedAfterSave = saved.map(({ path }) => path);
      const { id, by, command } = blamed;
      const counts = (path: string): boolean => covers(path) && !exempt.includes(path);
      const watched = { id, by, command, kind, since, watch, before, counts, readOnlyAmong, changedAfterSave } as const;
      const { undone, notices } = await enforceScope(session, watched, after);
      if (undone.length > 0) this.tree = undefined;
      for (const each of running) {
        each.undone.push(...undone);
        if (each === blamed || !this.hasResult(each)) each.notices = [...new Set([...each.notices, ...notices])];
      }
      // `after` still has the reverted changes, and a command may make them again at any moment, so these paths keep
      // their old checkpoint.
      const paths = new Set(undone.map(({ path }) => path));
      if (paths.size > 0) retained.push({ before, since, covers: (path) => paths.has(path) });
    }
    const covers = (path: string): boolean => !retained.some((each) => each.covers(path));
    this.checkpoints = [{ before: after, since: now, covers }, ...retained];
  }

  /** Returns those of `paths` that the sandbox made read-only for every running command. */
  private async readOnlyForAll(paths: string[]): Promise<ReadOnly> {
    let left = paths;
    const replaced = new Set<string>();
    for (const { handle } of this.running) {
      const started = await handle?.catch(() => undefined);
      if (started === undefined || left.length === 0) return { held: [], replaced: [] };
      const found = await this.session.workspace.readOnlyAmong(started, left);
      left = [...found.held, ...found.replaced];
      for (const path of found.replaced) replaced.add(path);
    }
    return { held: left.filter((path) => !replaced.has(path)), replaced: left.filter((path) => replaced.has(path)) };
  }

  /**
   * Orders the running commands by how likely each is to have made a change, which cannot be known for certain. Among
   * one actor's commands, one that has just ended comes first, and one that only left a server running comes last.
   */
  private ranked(ending: TrackedCommand | undefined): TrackedCommand[] {
    const rank = (each: TrackedCommand): number =>
      BLAME_ORDER.indexOf(each.by) * 3 + (this.hasResult(each) ? 2 : each === ending ? 0 : 1);
    return this.running.toSorted((a, b) => rank(a) - rank(b));
  }

  private hasResult({ id }: TrackedCommand): boolean {
    return this.session.mission.evidence.has(id);
  }
}
