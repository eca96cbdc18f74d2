import type { GivenServer } from '../addons/mcp/schema/given-server';
import { isWorkDue } from '../app/status';
import type { Event, NewEvent } from '../core/events';
import type { Mission } from '../core/mission';
import { snapshotQuotaOf } from '../core/options';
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

/** What a session needs from the process that it runs in. */
export interface SessionHost {
  /** API keys and tokens. They are kept from commands, and out of everything that is recorded. */
  secrets: string[];
  /** The MCP servers of the ACP client that started this runner. */
  servers?: GivenServer[];
  now(): number;
  /** Shows the owner a message that is not recorded in the journal. */
  notice(text: string): void;
  /** Called with each event that this process records. */
  onEvent?(event: Event, mission: Mission): void;
}

/** What a session needs from features and add-ons. hosts/runner/open-session.ts supplies it. */
export interface SessionParts {
  /** Returns the local or the remote provider. The session closes it. */
  provider(mission: Mission): WorkspaceProvider;
  files(mission: Mission, history: Event[], store: MissionStore, host: MissionFilesHost): MissionFiles;
  /** Decides which of the files that changed while a hook or an install ran count as the mission's own changes, and records them. */
  claimCheckChanges(session: Session, change: Move & { command: string }): Promise<void>;
}

/** One mission, open for writing. A session holds the mission's lock until it is closed. */
export class Session {
  readonly mission: Mission;
  /** Access to the code, which may be on another machine than `repository` and its journal. */
  readonly provider: WorkspaceProvider;
  /** The work tree that the agents change. */
  readonly workspace: Workspace;
  /** The owner's folder, which has `.agent/`. It is `workspace` too, unless the mission has its own worktree. */
  readonly home: Workspace;
  readonly files: MissionFiles;
  readonly authorship = new Authorship();
  readonly exclusiveAccess = new ExclusiveAccess();
  /** Runs the owner's commands one at a time. */
  readonly inTurn = queue();
  /** The id of the owner's command in progress. Each event recorded meanwhile is stamped with it. */
  commandId: string | undefined;
  private readonly wasWorkDue: boolean;
  private readonly journal: Journal;
  private readonly listeners = new Set<(event: Event) => void>();

  /**
   * `lockSocket` must already hold the mission's lock. The session owns it from here, and closes it if opening fails.
   */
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
    const { mission, history, tornRecordFile } = this.journal;
    if (tornRecordFile) host.notice(`The journal's last record was cut short. It was moved to ${tornRecordFile}.`);
    this.mission = mission;
    this.wasWorkDue = isWorkDue(mission);
    this.provider = parts.provider(mission);
    const of = { mission: store.id, quotaBytes: snapshotQuotaOf(mission.options) };
    this.home = this.provider.workspace(of);
    this.workspace = mission.place ? this.provider.workspace({ ...of, place: mission.place }) : this.home;
    this.files = parts.files(mission, history, store, {
      home: this.home,
      notice: (text) => host.notice(text),
      record: (event) => this.record(event),
      isSavedSince: (path, time) => this.authorship.isSavedSince(path, performance.now() - (host.now() - time)),
    });
  }

  /** The root of the work tree, as a path on the machine that has the code. */
  get workRoot(): string {
    return (this.mission.place ?? this.provider.repository).root;
  }

  /** Appends an event to the journal, applies it to `mission`, and notifies the subscribers. */
  record(newEvent: NewEvent): void {
    const stamped = this.commandId === undefined ? newEvent : { ...newEvent, duringCommand: this.commandId };
    const event = withReserve(this.store, () => this.journal.append(stamped, this.host.now()));
    this.files.onEvent(event);
    this.host.onEvent?.(event, this.mission);
    for (const listener of this.listeners) listener(event);
  }

  /** Calls `listener` with each recorded event. Returns a function that unsubscribes. */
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
