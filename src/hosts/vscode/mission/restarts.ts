import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { isInterrupted } from '../../../app/status';
import { UserError } from '../../../lib/user-error';
import { MissionView } from '../../client/mission-view';
import { hasCrashed } from '../../client/running-mission';
import type { MissionControl } from './control';
import { BackOff, MAX_CRASHES } from './crash';
import type { MissionChange, MissionFollower } from './follower';
import { matchesTerminalRunner } from '../models/model-choice';
import type { ModelStore } from '../models/model-store';

const STARTS = ['mission_started', 'mission_resumed', 'gate_requested'];
/** A restart can fail because another window got there first. This is how long to wait for its runner to appear. */
const OTHER_WINDOW_MS = 500;

/**
 * Restarts a runner that crashes while this window is following it. Every such window tries, and the mission's lock
 * lets one succeed. Create this before the views, or they would report the crash as needing the owner.
 */
export class Restarts implements vscode.Disposable {
  private readonly backOff = new BackOff();
  private readonly subscription: vscode.Disposable;
  private seenPid: number | null = null;
  /** True if the last process only ran the gate, which leaves nothing to resume. */
  private isGate = false;
  private waiting = new AbortController();

  constructor(
    private readonly follower: MissionFollower,
    private readonly control: MissionControl,
    private readonly models: ModelStore,
  ) {
    this.subscription = follower.onDidChange((change) => this.watch(change));
  }

  dispose(): void {
    this.waiting.abort();
    this.subscription.dispose();
  }

  private watch({ view, isSwitch, events }: MissionChange): void {
    const pid = isSwitch ? null : this.seenPid;
    this.seenPid = view?.runnerPid ?? null;
    if (!view) return;
    const start = events.findLast(({ type }) => STARTS.includes(type));
    if (start) this.isGate = start.type === 'gate_requested';
    if (isInterrupted(view.mission, view.runnerPid)) {
      if (pid !== null && !this.isGate && hasCrashed(view.store))
        this.schedule(view, this.control.hasStarted(view.store.id, pid));
    } else if (this.follower.crash?.mission === view.mission.id) {
      this.waiting.abort();
      this.follower.crash = undefined;
    }
  }

  private schedule(view: MissionView, isEditors: boolean): void {
    const { id: mission } = view.mission;
    const seconds = this.backOff.next(view.mission);
    this.waiting.abort();
    this.waiting = new AbortController();
    if (seconds === undefined)
      return void (this.follower.crash = {
        mission,
        whyNotRestarted: vscode.l10n.t('It has crashed {0} times with no progress in between.', MAX_CRASHES),
      });
    this.follower.crash = { mission, restartAt: Date.now() + seconds * 1000 };
    void this.attempt(view, isEditors, seconds, this.waiting.signal);
  }

  /** Restarts the runner after `seconds`. `signal` aborts once the mission continues or halts, for any reason. */
  private async attempt(view: MissionView, isEditors: boolean, seconds: number, signal: AbortSignal): Promise<void> {
    const { follower } = this;
    const { repository, store, mission } = view;
    let failure: unknown;
    try {
      const settings = isEditors ? undefined : await this.models.settings().catch(() => undefined);
      if (!isEditors && !matchesTerminalRunner(settings, mission.runner, process.env))
        throw new UserError(
          vscode.l10n.t("It was started from a terminal, whose model or key may not be this window's."),
        );
      await sleep(seconds * 1000, undefined, { signal });
      const present = await MissionView.open(repository, store.id);
      if (!signal.aborted && isInterrupted(present.mission, present.runnerPid)) await this.control.resume(present);
    } catch (error) {
      failure = error;
      await sleep(OTHER_WINDOW_MS);
    }
    if (!signal.aborted) await follower.refresh();
    if (signal.aborted) return;
    if (failure instanceof UserError) follower.crash = { mission: store.id, whyNotRestarted: failure.message };
    else if (follower.view === view && hasCrashed(store)) this.schedule(view, true);
    else follower.crash = undefined;
    follower.notifyChanged();
  }
}
