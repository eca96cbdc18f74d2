import * as vscode from 'vscode';
import { isInterrupted } from '../../../app/status';
import type { Event } from '../../../core/events';
import { messageOf, UserError } from '../../../lib/user-error';
import { isArchived } from '../../client/mission-list';
import { missionsIn, MissionView } from '../../client/mission-view';
import type { Repository } from '../../../platform/workspace/repository';
import { runningMission } from '../../client/running-mission';
import type { Crash } from './crash';
import { OpenRepositories } from './repositories';
import { type StatusSummary, statusSummaryOf } from './status-summary';

const BUSY_MS = 400;
const IDLE_MS = 1500;
const DAMAGED_MS = 10_000;
const LAST_ROOT = 'lastRoot';
const CHOICE = 'chosenMission';

export interface MissionChange {
  view: MissionView | undefined;
  /** True if the follower has switched to another mission, or to none. `events` is then the whole history. */
  isSwitch: boolean;
  events: Event[];
}

interface Target {
  repository: Repository;
  id: string;
}

/** The mission that the owner picked. It is restored after a reload, unless one newer than `newest` has appeared. */
interface Choice {
  root: string;
  id: string;
  newest: string | undefined;
}

/**
 * Polls the open folders, and follows one of their missions, whoever started it. It stays on a mission while its runner
 * is alive. Otherwise it switches to one that has just been created or resumed. It drops a mission that is archived or
 * deleted.
 */
export class MissionFollower implements vscode.Disposable {
  /** The followed mission. `view.mission` is updated in place. */
  view: MissionView | undefined;
  /** Set if the mission that should be followed cannot be read. */
  damage: (Target & { message: string }) | undefined;
  /** The latest crash that this window saw. Cleared when the mission continues or halts. */
  crash: Crash | undefined;
  private readonly changed = new vscode.EventEmitter<MissionChange>();
  /** Fires after the first poll, and then whenever there are new events or a runner starts or exits. */
  readonly onDidChange = this.changed.event;

  private readonly polled = new vscode.EventEmitter<void>();
  /** Fires after every poll, even if nothing changed, for listeners that show elapsed time or watch other files. */
  readonly onDidPoll = this.polled.event;

  readonly repositories = new OpenRepositories();
  /** The missions and runners that `newTargets` has already reported. */
  private readonly seen = new Set<string>();
  /** True if the mission was already archived when it was opened, in which case it stays shown. */
  private wasArchived = false;
  private runningCommands = 0;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private state: 'new' | 'following' | 'disposed' = 'new';

  constructor(private readonly memory: vscode.Memento) {}

  /** The followed mission's status at this moment. */
  get summary(): StatusSummary | undefined {
    const { view, crash } = this;
    return view && statusSummaryOf(view, crash?.mission === view.mission.id ? crash : undefined, Date.now());
  }

  get hasPolled(): boolean {
    return this.state !== 'new';
  }

  /** Notifies listeners of a change that is not in the journal, such as a crash. */
  notifyChanged(): void {
    this.changed.fire({ view: this.view, isSwitch: false, events: [] });
  }

  /** Polls now. */
  refresh(): Promise<void> {
    return this.pollAfter(() => Promise.resolve());
  }

  /** Polls, and returns the followed mission. Throws a `UserError` if there is none. */
  async current(): Promise<MissionView> {
    await this.refresh();
    if (this.view) return this.view;
    throw new UserError(
      this.damage?.message ?? vscode.l10n.t('There is no mission here yet. Begin with "Longhaul: Start Mission".'),
    );
  }

  /** Follows this mission until another starts. Returns false if it cannot be shown in this window. */
  follow(repository: Repository, id: string): Promise<boolean> {
    return this.pollAfter(async () => {
      await this.newTargets(await this.repositories.list());
      await this.open({ repository, id });
      return this.view?.store.id === id;
    });
  }

  /** Like `follow`, for the owner's own pick, which survives a reload and is not replaced by a worktree's mission. */
  async choose(repository: Repository, id: string): Promise<boolean> {
    const choice: Choice = { root: repository.root, id, newest: missionsIn(repository).at(-1) };
    const wasShown = await this.follow(repository, id);
    if (this.view?.store.id === id) await this.memory.update(CHOICE, choice);
    return wasShown;
  }

  /** Runs a command of the owner's. Until it ends, a mission that begins elsewhere does not replace the one shown. */
  async keepShownDuring(command: () => Promise<void> | void): Promise<void> {
    this.runningCommands++;
    try {
      await command();
    } finally {
      this.runningCommands--;
    }
  }

  /**
   * Runs `action` with polling suspended, and then polls, so that no view shows a state between two of its effects.
   * Calls are queued, so `action` must not wait for the follower or for a person.
   */
  pollAfter<Result>(action: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(action).finally(() => this.poll());
    this.queue = result.catch(() => undefined);
    return result;
  }

  dispose(): void {
    this.state = 'disposed';
    clearTimeout(this.timer);
    this.changed.dispose();
    this.polled.dispose();
  }

  private async poll(): Promise<void> {
    clearTimeout(this.timer);
    try {
      const repositories = await this.repositories.list();
      const followed = this.view?.repository ?? this.damage?.repository;
      if (followed && !repositories.some(({ root }) => root === followed.root)) this.show(undefined);
      if (!this.isInArchive()) this.wasArchived = false;
      else if (!this.wasArchived) this.show(undefined);
      if (this.view) await this.catchUp(this.view);
      else if (this.damage) await this.open(this.damage);
      const stays = this.view && (this.view.runnerPid !== null || this.runningCommands > 0);
      for (const target of stays ? [] : await this.newTargets(repositories)) {
        if (await this.open(target, this.isChosen())) break;
      }
    } catch (error) {
      // A folder can be moved or deleted during a poll. The next poll sees the result.
      console.error(error);
    } finally {
      if (this.state === 'new') this.show(undefined);
      this.polled.fire();
      const isBusy = this.view?.runnerPid || (this.crash && 'restartAt' in this.crash);
      const wait = this.damage ? DAMAGED_MS : isBusy ? BUSY_MS : IDLE_MS;
      if (this.state !== 'disposed') this.timer = setTimeout(() => void this.refresh(), wait);
    }
  }

  private isChosen(): boolean {
    return this.view !== undefined && this.memory.get<Choice>(CHOICE)?.id === this.view.store.id;
  }

  private isInArchive(): boolean {
    const { view, damage } = this;
    return view ? isArchived(view.repository, view.store.id) : !!damage && isArchived(damage.repository, damage.id);
  }

  private async catchUp(view: MissionView): Promise<void> {
    const pid = view.runnerPid;
    try {
      let events = await view.refresh();
      // A runner that started between the lock check and the journal read would look dead, so check again.
      if (isInterrupted(view.mission, view.runnerPid)) events = events.concat(await view.refresh());
      if (events.length > 0 || pid !== view.runnerPid) this.changed.fire({ view, isSwitch: false, events });
    } catch {
      await this.open({ repository: view.repository, id: view.store.id });
    }
  }

  /** Returns the missions that were created or got a runner since the last call, the best to follow first. */
  private async newTargets(repositories: Repository[]): Promise<Target[]> {
    const isUnseen = (...key: unknown[]): boolean => this.seen.size < this.seen.add(key.join('\n')).size;
    const isListed = ({ repository, id }: Target): boolean => !isArchived(repository, id);
    const appeared = repositories
      .flatMap((repository) => missionsIn(repository).map((id) => ({ repository, id })))
      // An unarchived mission counts as new only if the window shows no mission.
      .filter((target) => (this.view || isListed(target)) && isUnseen(target.repository.root, target.id))
      .filter(isListed)
      .sort((a, b) => b.id.localeCompare(a.id));
    const running: Target[] = [];
    for (const repository of repositories) {
      const runner = await runningMission(repository);
      // A runner takes its lock a moment before it writes a new mission's journal.
      if (runner && missionsIn(repository).includes(runner.id) && isUnseen(repository.root, runner.id, runner.pid)) {
        running.push({ repository, id: runner.id });
      }
    }
    // A reopened window prefers the folder whose mission it last followed.
    const lastRoot = this.state === 'new' ? this.memory.get(LAST_ROOT) : undefined;
    const isLast = ({ repository }: Target): boolean => repository.root === lastRoot;
    const choice = this.state === 'new' ? this.memory.get<Choice>(CHOICE) : undefined;
    const chosen = appeared.filter(
      ({ repository, id }) =>
        id === choice?.id && repository.root === choice.root && missionsIn(repository).at(-1) === choice.newest,
    );
    return [...chosen, ...running.filter(isLast), ...running, ...appeared.filter(isLast), ...appeared];
  }

  /**
   * Shows a mission, or its read error. Returns false, and changes nothing, if the mission belongs to another work
   * tree, or if `onlyInFolder` is set and it runs in a worktree of its own.
   */
  private async open({ repository, id }: Target, onlyInFolder = false): Promise<boolean> {
    try {
      const view = await MissionView.open(repository, id);
      if (!view.isHere || (onlyInFolder && view.mission.place)) return false;
      if (this.memory.get<Choice>(CHOICE)?.id !== id) void this.memory.update(CHOICE, undefined);
      void this.memory.update(LAST_ROOT, repository.root);
      this.show(view);
    } catch (error) {
      this.show(
        undefined,
        missionsIn(repository).includes(id) ? { repository, id, message: messageOf(error) } : undefined,
      );
    }
    return true;
  }

  private show(view: MissionView | undefined, damage?: MissionFollower['damage']): void {
    // With nothing to follow, every remaining mission becomes a candidate again.
    if (!view && !damage) this.seen.clear();
    if (this.state === 'new') this.state = 'following';
    this.view = view;
    this.damage = damage;
    this.wasArchived = this.isInArchive();
    this.changed.fire({ view, isSwitch: true, events: view?.history ?? [] });
  }
}
