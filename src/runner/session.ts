import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Event, NewEvent } from '../domain/events';
import type { Mission } from '../domain/mission';
import { Refusal } from '../domain/refusal';
import { Journal } from '../store/journal';
import { type MissionStore, storeFolder, worktreeOf } from '../store/layout';
import { Beacon } from '../store/lock';
import type { Holder } from '../store/lock-holder';
import { openWorkspace } from '../workspace/local-workspace';
import type { Repository } from '../workspace/repository';
import type { Workspace } from '../workspace/workspace';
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
  readonly workspace: Workspace;
  readonly files: RecordKeeper;
  /** When the editor last reported saving each path. */
  readonly saves = new Map<string, number>();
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
    this.workspace = openWorkspace(repository, { snapshotDir: store.snapshots, secrets: host.secrets });
    this.files = new RecordKeeper(mission, history, store, this.workspace, (text) => host.notice(text));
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
    await this.files.flush();
    this.journal.close();
    this.beacon.close();
  }
}

/** Locks the mission for a moment, or gives the runner that has it. */
export async function lockForCommand(repository: Repository, store: MissionStore): Promise<Beacon | Holder> {
  const beacon = await Beacon.open(storeFolder(repository.commonDir));
  const holder = await claim(beacon, store.lock, { kind: 'command', mission: store.id });
  if (holder) beacon.close();
  return holder ?? beacon;
}

/** Locks the mission, and its work tree, which has one writing agent at a time. */
export async function lockForRunner(repository: Repository, store: MissionStore): Promise<Beacon> {
  const beacon = await Beacon.open(storeFolder(repository.commonDir));
  const who = { kind: 'runner', mission: store.id } as const;
  const holder =
    (await claim(beacon, join(storeFolder(repository.gitDir), 'tree-lock'), who)) ??
    (await claim(beacon, store.lock, who));
  if (!holder) return beacon;
  beacon.close();
  throw new Refusal(
    `Mission ${holder.mission} is already running in this folder (process ${holder.pid}), and a folder has one ` +
      'runner at a time. Follow it with "longhaul log --follow", or end it with "longhaul pause".',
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
