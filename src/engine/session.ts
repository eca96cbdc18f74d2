import { isWorkDue } from '../app/status';
import type { Event, NewEvent } from '../core/events';
import type { Mission } from '../core/mission';
import type { Move } from '../core/slices';
import { UserError } from '../lib/user-error';
import { withReserve } from '../platform/store/disk-reserve';
import { Journal } from '../platform/store/journal';
import { type MissionStore, worktreeOf } from '../platform/store/layout';
import type { LockSocket } from '../platform/store/lock';
import { queue } from '../platform/workspace/queue';
import type { Repository } from '../platform/workspace/repository';
import type { Workspace } from '../platform/workspace/workspace';
import { Authorship } from './authorship';
import { ExclusiveAccess } from './exclusive-access';
import type { MissionFiles, MissionFilesHost } from './mission-files';
import type { WorkspaceProvider } from './workspace-provider/provider';

export interface SessionHost {
  /** Key values that must reach no command and no record. */
  secrets: string[];
  now(): number;
  /** Tells the owner of something that is no part of the mission's record. */
  notice(text: string): void;
  /** Hears each event that this process records. */
  onEvent?(event: Event, mission: Mission): void;
}

/** What a session needs from features and add-ons. hosts/runner/open-session.ts supplies it. */
export interface SessionParts {
  /** Returns the local or the remote provider. The session closes it. */
  provider(mission: Mission): WorkspaceProvider;
  files(mission: Mission, history: Event[], store: MissionStore, host: MissionFilesHost): MissionFiles;
  /** Decides which of the files that changed while a check ran count as the mission's own changes, and records them. */
  claimCheckChanges(session: Session, change: Move & { command: string }): Promise<void>;
}

/** The right to write one mission, for as long as its lock is held. */
export class Session {
  readonly mission: Mission;
  /** Where the code is. `repository` has the journal, and may be on another machine than the code. */
  readonly provider: WorkspaceProvider;
  /** Where the agents work. */
  readonly workspace: Workspace;
  /** The owner's folder, which has `.agent/`. It is the same, unless the mission has a worktree of its own. */
  readonly home: Workspace;
  readonly files: MissionFiles;
  readonly authorship = new Authorship();
  readonly exclusiveAccess = new ExclusiveAccess();
  /** Runs the owner's commands one at a time. */
  readonly inTurn = queue();
  /** The id of the owner's command that is being carried out. Each event is stamped with it. */
  commandId: string | undefined;
  private readonly wasWorkDue: boolean;
  private readonly journal: Journal;
  private readonly listeners = new Set<(event: Event) => void>();

  /** `beacon` holds the mission's lock already. The session takes it over, and closes it if it cannot open. It takes `site` over too. */
  constructor(
    readonly repository: Repository,
    readonly store: MissionStore,
    readonly lockSocket: LockSocket,
    readonly host: SessionHost,
    readonly parts: SessionParts,
  ) {
    try {
      this.journal = new Journal(store.journal);
      if (this.journal.mission.worktree !== worktreeOf(repository)) {
        throw new UserError(
          `Mission ${store.id} belongs to another work tree of this repository. Run the command there.`,
        );
      }
    } catch (error) {
      lockSocket.close();
      throw error;
    }
    const { mission, history, setAside } = this.journal;
    if (setAside) host.notice(`The journal's last record was cut short. It is set aside in ${setAside}.`);
    this.mission = mission;
    this.wasWorkDue = isWorkDue(mission);
    this.provider = parts.provider(mission);
    const of = { mission: store.id, quotaBytes: mission.options.snapshotMegabytes * 2 ** 20 };
    this.home = this.provider.workspace(of);
    this.workspace = mission.place ? this.provider.workspace({ ...of, place: mission.place }) : this.home;
    this.files = parts.files(mission, history, store, {
      home: this.home,
      notice: (text) => host.notice(text),
      record: (event) => this.record(event),
      isSavedSince: (path, time) => this.authorship.isSavedSince(path, performance.now() - (host.now() - time)),
    });
  }

  /** The root of the work tree, on its machine. */
  get workRoot(): string {
    return (this.mission.place ?? this.provider.repository).root;
  }

  record(newEvent: NewEvent): void {
    const stamped = this.commandId === undefined ? newEvent : { ...newEvent, duringCommand: this.commandId };
    const event = withReserve(this.store, () => this.journal.append(stamped, this.host.now()));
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
    await this.inTurn(() => {
      if (!this.wasWorkDue && !this.exclusiveAccess.hasRunner && isWorkDue(this.mission))
        this.record({ type: 'work_queued' });
      return this.files.close();
    });
    await this.provider.close();
    this.journal.close();
    this.lockSocket.close();
  }
}
