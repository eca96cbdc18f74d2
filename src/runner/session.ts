import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Event, NewEvent, WorkPlace } from '../domain/events';
import type { Mission } from '../domain/mission';
import { Refusal } from '../domain/refusal';
import { Journal } from '../store/journal';
import { type MissionStore, storeFolder, worktreeOf } from '../store/layout';
import { Beacon } from '../store/lock';
import type { Holder } from '../store/lock-holder';
import { setArchived } from '../store/shelf';
import { openWorkspace } from '../workspace/local-workspace';
import { queue } from '../workspace/queue';
import type { Repository } from '../workspace/repository';
import type { Workspace } from '../workspace/workspace';
import { Brake } from './brake';
import { Authorship } from './fence/authorship';
import { RecordKeeper } from './record-keeper';

export interface SessionHost {
  /** Key values that must reach no command and no record. */
  secrets: string[];
  now(): number;
  /** Tells the owner of something that is no part of the mission's record. */
  notice(text: string): void;
  /** Hears each event that this process records. */
  onEvent?(event: Event, mission: Mission): void;
}

/** The right to write one mission, for as long as its lock is held. */
export class Session {
  readonly mission: Mission;
  /** Where the agents work. */
  readonly workspace: Workspace;
  /** The owner's folder, which has `.agent/`. It is the same, unless the mission has a worktree of its own. */
  readonly home: Workspace;
  readonly files: RecordKeeper;
  readonly authorship = new Authorship(() => this.host.now());
  readonly brake = new Brake();
  /** Runs the owner's commands one at a time. */
  readonly inTurn = queue();
  private readonly journal: Journal;
  private readonly listeners = new Set<(event: Event) => void>();

  /** `beacon` holds the mission's lock already. The session takes it over, and closes it if it cannot open. */
  constructor(
    readonly repository: Repository,
    readonly store: MissionStore,
    readonly beacon: Beacon,
    readonly host: SessionHost,
  ) {
    try {
      this.journal = new Journal(store.journal);
      if (this.journal.mission.worktree !== worktreeOf(repository)) {
        throw new Refusal(
          `Mission ${store.id} belongs to another work tree of this repository. Run the command there.`,
        );
      }
    } catch (error) {
      beacon.close();
      throw error;
    }
    const { mission, history, setAside } = this.journal;
    if (setAside) host.notice(`The journal's last record was cut short. It is set aside in ${setAside}.`);
    this.mission = mission;
    const options = {
      snapshotDir: store.snapshots,
      secrets: host.secrets,
      quotaBytes: mission.options.snapshotMegabytes * 2 ** 20,
    };
    this.home = openWorkspace(repository, options);
    this.workspace = mission.place ? openWorkspace({ ...repository, ...mission.place }, options) : this.home;
    this.files = new RecordKeeper(mission, history, store, {
      root: repository.root,
      home: this.home,
      notice: (text) => host.notice(text),
      record: (event) => this.record(event),
      isSavedSince: (path, time) => this.authorship.isSavedSince(path, time),
    });
  }

  record(newEvent: NewEvent): void {
    const event = this.journal.append(newEvent, this.host.now());
    this.files.take(event);
    this.host.onEvent?.(event, this.mission);
    for (const listener of this.listeners) listener(event);
  }

  /** Gives the function that ends the subscription. */
  subscribe(listener: (event: Event) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async close(): Promise<void> {
    await this.inTurn(() => this.files.close());
    this.journal.close();
    this.beacon.close();
  }
}

export function isWorktreeLost({ place }: Mission): boolean {
  return place !== undefined && !(existsSync(place.root) && existsSync(place.gitDir));
}

export function refuseLostWorktree(mission: Mission): void {
  if (!isWorktreeLost(mission)) return;
  throw new Refusal(
    `The worktree of mission ${mission.id} is gone from ${mission.place?.root}. "longhaul commit" can still save its slices.`,
  );
}

/** Locks the mission for a moment, or gives the runner that has it. */
export async function lockForCommand(repository: Repository, store: MissionStore): Promise<Beacon | Holder> {
  const beacon = await Beacon.open(storeFolder(repository.commonDir));
  const holder = await claim(beacon, store.lock, { kind: 'command', mission: store.id });
  if (holder) beacon.close();
  return holder ?? beacon;
}

/** Locks the mission, and its work tree, which has one writing agent at a time. */
export async function lockForRunner(
  repository: Repository,
  store: MissionStore,
  place: WorkPlace | undefined,
): Promise<Beacon> {
  const beacon = await Beacon.open(storeFolder(repository.commonDir));
  const who = { kind: 'runner', mission: store.id } as const;
  const holder =
    (await claim(beacon, join(storeFolder((place ?? repository).gitDir), 'tree-lock'), who)) ??
    (await claim(beacon, store.lock, who));
  if (!holder) {
    // A mission that is at work must not be out of sight.
    setArchived(store, false);
    return beacon;
  }
  beacon.close();
  throw new Refusal(
    `Mission ${holder.mission} is already running in this folder (process ${holder.pid}), and a folder has one ` +
      'runner at a time. Follow it with "longhaul log --follow", end it with "longhaul pause", or give a new ' +
      'mission a worktree of its own with --worktree.',
  );
}

/** A command lets go within moments, so it is waited for. */
async function claim(beacon: Beacon, lock: string, who: Pick<Holder, 'kind' | 'mission'>): Promise<Holder | undefined> {
  for (let attempt = 0; attempt < 200; attempt++) {
    const holder = await beacon.claim(lock, who);
    if (holder?.kind !== 'command') return holder;
    await sleep(50);
  }
  beacon.close();
  throw new Refusal(`Another longhaul command has held mission ${who.mission} for ten seconds. Try again.`);
}
