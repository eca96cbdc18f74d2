import { existsSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Event } from '../../core/events';
import type { Mission } from '../../core/mission';
import { UserError } from '../../lib/user-error';
import { JournalReader } from '../../platform/store/journal-reader';
import {
  evidenceFile,
  type EvidenceKind,
  filesOnlyIds,
  findMission,
  missionIds,
  type MissionStore,
  worktreeOf,
} from '../../platform/store/layout';
import { runnerPid } from '../../platform/store/lock-holder';
import type { Repository } from '../../platform/workspace/repository';

/** How many events are read before yielding to the event loop. */
const BATCH_SIZE = 500;

/** Returns the ids of the missions that have a journal, oldest first. */
export function missionsIn(repository: Repository): string[] {
  return missionIds(repository.commonDir);
}

export type MissionReader = Pick<JournalReader, 'mission' | 'history' | 'readNew'>;

/** A read-only view of a mission, built from its journal. `refresh` brings it up to date. */
export class MissionView {
  readonly store: MissionStore;
  readonly mission: Mission;
  /** Every event read so far. `refresh` appends to this array. */
  readonly history: Event[];
  runnerPid: number | null = null;

  /** Opens the mission with this id or, without one, the newest. */
  static async open(repository: Repository, id?: string): Promise<MissionView> {
    const store = findMission(repository.commonDir, id, filesOnlyIds(repository));
    if (!existsSync(store.journal)) throw new UserError(notRebuilt(store.id));
    return MissionView.of(repository, store);
  }

  static async of(repository: Repository, store: MissionStore): Promise<MissionView> {
    const pid = await runnerPid(store.lock);
    const view = new MissionView(repository, store, new JournalReader(store.journal, 1));
    await view.read();
    return Object.assign(view, { runnerPid: pid });
  }

  constructor(
    readonly repository: Repository,
    store: MissionStore,
    private readonly reader: MissionReader,
  ) {
    this.store = store;
    this.mission = this.reader.mission;
    this.history = [...this.reader.history];
  }

  /** Whether the mission was started in this work tree. Linked work trees share one store of missions. */
  get isHere(): boolean {
    return this.mission.worktree === worktreeOf(this.repository);
  }

  /** The folder that the agents work in, which paths are relative to. */
  get workRoot(): string {
    return (this.mission.place ?? this.repository).root;
  }

  /** Returns the new events. Checks for the runner first, so that the last events of one that exits are not missed. */
  async refresh(): Promise<Event[]> {
    this.runnerPid = await runnerPid(this.store.lock);
    return this.read();
  }

  evidenceFile(id: string, kind: EvidenceKind = 'txt'): string {
    return evidenceFile(this.store, id, kind);
  }

  private async read(): Promise<Event[]> {
    const batches: Event[][] = [];
    for (;;) {
      const events = this.reader.readNew(BATCH_SIZE);
      this.history.push(...events);
      batches.push(events);
      if (events.length < BATCH_SIZE) return batches.flat();
      await nextTurn();
    }
  }
}

export function notRebuilt(id: string): string {
  return `Mission ${id} has its files here, but no journal. Resuming it rebuilds it from them: longhaul resume ${id}`;
}
