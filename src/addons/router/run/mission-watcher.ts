import { existsSync } from 'node:fs';
import { messageOf, UserError } from '../../../lib/user-error';
import { stampOf } from '../../../platform/store/journal-reader';
import { missionStore } from '../../../platform/store/layout';
import { summarizeMission } from '../client/mission-summary';
import { type MissionHost, RoutedMission } from '../client/routed-mission';
import type { MissionSummary } from '../model/router-input';
import type { Task } from '../schema/state';

/**
 * Keeps a summary of each task's mission up to date from its journal. A mission without a runner is not kept in memory,
 * and costs one `stat` for each refresh.
 */
export class MissionWatcher {
  readonly summaries = new Map<string, MissionSummary>();
  private readonly open = new Map<string, RoutedMission>();
  private readonly stamps = new Map<string, string>();

  constructor(
    private readonly host: MissionHost,
    private readonly warn: (text: string) => void,
  ) {}

  /** The missions that had a runner at the last refresh. */
  get missions(): RoutedMission[] {
    return [...this.open.values()];
  }

  async missionOf({ id, mission }: Task): Promise<RoutedMission> {
    if (mission === undefined) throw new UserError(`${id} has not begun.`);
    return this.open.get(id) ?? RoutedMission.open(this.host, mission);
  }

  /** Call this before recording the launch, because a task with a mission but no summary counts as lost. */
  adopt({ id }: Task, routed: RoutedMission): void {
    this.open.set(id, routed);
    this.summaries.set(id, summarizeMission(routed.mission, routed.view.runnerPid));
  }

  async refresh(tasks: Iterable<Task>): Promise<void> {
    await Promise.all([...tasks].map((task) => this.refreshTask(task)));
  }

  private async refreshTask(task: Task): Promise<void> {
    const { id, mission, dropped } = task;
    if (dropped !== undefined) return this.forget(id);
    if (mission === undefined) return;
    const { journal } = missionStore(this.host.repository.commonDir, mission);
    const stamp = stampOf(journal);
    if (stamp === this.stamps.get(id) && !this.open.has(id)) return;
    this.stamps.set(id, stamp);
    // The owner has deleted the mission.
    if (!existsSync(journal)) return this.forget(id);
    try {
      const routed = await this.missionOf(task);
      await routed.view.refresh();
      const summary = summarizeMission(routed.mission, routed.view.runnerPid);
      this.summaries.set(id, summary);
      if (summary.hasRunner) this.open.set(id, routed);
      else this.open.delete(id);
    } catch (error) {
      this.forget(id);
      this.warn(`The mission of ${id} cannot be read. ${messageOf(error)}`);
    }
  }

  private forget(id: string): void {
    this.open.delete(id);
    this.summaries.delete(id);
  }
}
