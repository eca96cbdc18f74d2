import type { OwnerCommand } from '../../../app/commands';
import type { Mission } from '../../../core/mission';
import type { ModelSettings } from '../../../core/models/settings';
import type { Options } from '../../../core/options';
import type { Outcome } from '../../../core/owner-command';
import type { Scope } from '../../../core/plan';
import { hasEnded } from '../../../core/status';
import { routedGoal } from '../../../features/planning/model/files/routed-goal';
import { type Cli, commandMission, startRunner } from '../../../hosts/client/cli-process';
import { MissionView } from '../../../hosts/client/mission-view';
import type { Repository } from '../../../platform/workspace/repository';
import { UserError } from '../../../lib/user-error';
import { missionIds, routedSuffix } from '../../../platform/store/layout';
import { overlapBetween } from '../../threads/model/overlap';
import type { DeliveredEvent, Route } from '../../threads/schema/route';
import { targetCommit } from '../../threads/schema/state';
import { type MissionSummary, needsRunner } from '../model/router-input';
import { summarizeMission } from './mission-summary';
import { pullRequestText } from './pull-request-text';

const NO_SCOPE: Scope = { allow: [], forbid: [] };

/** What the router needs in order to start and command missions. */
export interface MissionHost {
  cli: Cli;
  repository: Repository;
  settings: ModelSettings;
}

export interface RoutedStart extends Route {
  title: string;
  /** The task, in the words of an allowed person or of a written rule. Anyone else's text belongs in `events`. */
  request?: string;
  scope?: Scope;
  /** The budget, `yes` and other options. They override the project's configuration. */
  options?: Partial<Options>;
  /** `contract` and `features` are the absolute paths of an existing plan. */
  contract?: string;
  features?: string;
  machine?: string;
}

export type Publication =
  { kind: 'reopened' } | { kind: 'unchanged' } | ({ kind: 'pushed' } & PullRequestText & { commit: string });

export interface PullRequestText {
  branch: string;
  base: string;
  title: string;
  body: string;
}

/** The router's handle on one mission. Its operations are idempotent, so they can be repeated after a crash. */
export class RoutedMission {
  /** Starts a detached mission on its own worktree and branch, or returns the existing mission for `start.key`. */
  static async start(host: MissionHost, start: RoutedStart): Promise<RoutedMission> {
    const { title, request, scope = NO_SCOPE, options = {}, contract, features, machine, ...route } = start;
    const known = await RoutedMission.find(host, route.key);
    if (known) return known;
    const goal = { text: routedGoal({ title, request, isAhead: route.isAhead }) };
    const launch = { type: 'start', goal, contract, features, worktree: true, machine, route, scope, options } as const;
    try {
      return await RoutedMission.open(host, (await startRunner(host.cli, { launch, settings: host.settings })).id);
    } catch (error) {
      // A start that a previous router began may have created the mission in the meantime.
      const other = await RoutedMission.find(host, route.key);
      if (!other) throw error;
      return other;
    }
  }

  static async find(host: MissionHost, key: string): Promise<RoutedMission | undefined> {
    const suffix = routedSuffix(key);
    const id = missionIds(host.repository.commonDir).find((each) => each.endsWith(suffix));
    return id === undefined ? undefined : RoutedMission.open(host, id);
  }

  static async open(host: MissionHost, id: string): Promise<RoutedMission> {
    return new RoutedMission(host, await MissionView.open(host.repository, id));
  }

  private constructor(
    private readonly host: MissionHost,
    readonly view: MissionView,
  ) {}

  get id(): string {
    return this.view.mission.id;
  }

  get mission(): Mission {
    return this.view.mission;
  }

  /** Returns an up-to-date summary. Only new journal entries are read, so this is cheap to call often. */
  async refresh(): Promise<MissionSummary> {
    await this.view.refresh();
    return summarizeMission(this.mission, this.view.runnerPid);
  }

  /** Records the event once per key, with or without a runner. If it reopens the mission, call `revive` next. */
  async deliver(event: DeliveredEvent): Promise<MissionSummary> {
    if (!this.mission.threads.arrivals.some(({ key }) => key === event.trigger.key))
      await this.command({ type: 'deliver', ...event });
    return this.refresh();
  }

  /** Starts a runner if work is due and none is alive. Never ends a pause, even one that begins during the call. */
  async revive(): Promise<void> {
    if (needsRunner(await this.refresh())) await this.startRunner({ revives: true });
  }

  /** Starts a runner, and ends a pause or a block. */
  async resume(): Promise<void> {
    await this.startRunner({});
  }

  private async startRunner(how: { revives?: boolean }): Promise<void> {
    const launch = { type: 'resume', id: this.id, options: {}, scope: NO_SCOPE, ...how } as const;
    try {
      await startRunner(this.host.cli, { launch, settings: this.host.settings });
    } catch (error) {
      await this.view.refresh();
      if (this.view.runnerPid === null || this.mission.halt) throw error;
    }
    await this.view.refresh();
  }

  /** Merges the current target branch. If that changes a file, the mission is no longer done. */
  async mergeTarget(): Promise<MissionSummary> {
    await this.command({ type: 'merge' });
    return this.refresh();
  }

  /** Commits the proven tree to the mission's branch, and returns the commit. */
  async commit(): Promise<string> {
    await this.command({ type: 'commit' });
    await this.view.refresh();
    return this.mission.threads.committed?.commit ?? refuse(`Mission ${this.id} has no branch of its own.`);
  }

  /** Commits the proven tree, and pushes the mission's branch without force. */
  async push(): Promise<PullRequestText & { commit: string }> {
    await this.command({ type: 'push' });
    await this.view.refresh();
    return { ...this.pullRequest(), commit: this.mission.threads.pushed?.commit ?? refuse('Nothing was pushed.') };
  }

  /**
   * Merges the target branch into a finished mission, and pushes. Returns `reopened` if the merge must be proven first
   * (call again when it is), and `unchanged` if the target already has all of the work.
   */
  async publish(): Promise<Publication> {
    const { status } = await this.mergeTarget();
    if (status !== 'done') return { kind: 'reopened' };
    if ((await this.commit()) === targetCommit(this.mission.threads)) return { kind: 'unchanged' };
    return { kind: 'pushed', ...(await this.push()) };
  }

  pullRequest(): PullRequestText {
    const { branch, target } = this.mission.threads.origin ?? refuse(`Mission ${this.id} has no branch of its own.`);
    return { branch, base: target, ...pullRequestText(this.mission) };
  }

  /** Stops the mission, and removes its worktree and its local branch. Its record stays. */
  async discard(reason: string): Promise<void> {
    await this.command({ type: 'discard', reason });
    await this.view.refresh();
  }

  /** Sends an owner's command, such as an answer that an allowed person gave in a thread. */
  command(command: OwnerCommand, commandId?: string): Promise<Outcome> {
    return commandMission(this.host.cli, this.view.store, command, commandId);
  }
}

/** Tells each unfinished mission, once, about each other one that overlaps it. Uses their last refreshed state. */
export async function notifyOverlaps(missions: RoutedMission[]): Promise<void> {
  const working = missions.filter(({ mission }) => !hasEnded(mission));
  for (const one of working) {
    for (const other of working.filter(({ id }) => id !== one.id && !one.mission.threads.overlaps.has(id))) {
      const paths = overlapBetween(one.mission, other.mission);
      if (paths.length === 0) continue;
      await one.command({ type: 'overlap', mission: other.id, paths });
      await one.view.refresh();
    }
  }
}

function refuse(message: string): never {
  throw new UserError(message);
}
