import * as vscode from 'vscode';
import type { MissionChange, MissionFollower } from '../follower';
import { plain } from '../plain-text';
import type { DraftComments } from '../review/draft-comments';
import { MAX_REASON, standingOf } from '../standing';
import { EventRows } from './event-rows';
import { pitfallRows } from './pitfall-rows';
import { progressRows } from './progress-rows';
import type { Row } from './row';
import { RowTree } from './row-tree';

/** The three views of the Longhaul container. */
export class Sidebar implements vscode.Disposable {
  private readonly progress = new RowTree('longhaul.progress');
  private readonly events = new RowTree('longhaul.events');
  private readonly pitfalls = new RowTree('longhaul.pitfalls');
  private readonly subscription: vscode.Disposable;
  private eventRows = new EventRows();

  constructor(
    private readonly follower: MissionFollower,
    private readonly comments: DraftComments,
  ) {
    this.subscription = vscode.Disposable.from(
      follower.onDidChange((change) => this.update(change)),
      comments.onDidChange(() => this.update({ view: follower.view, isSwitch: false, events: [] })),
    );
  }

  shown(): Record<'progress' | 'events' | 'pitfalls', Row[]> & { message?: string } {
    const { progress, events, pitfalls } = this;
    return { progress: progress.rows, events: events.rows, pitfalls: pitfalls.rows, message: progress.view.message };
  }

  dispose(): void {
    vscode.Disposable.from(this.subscription, this.progress, this.events, this.pitfalls).dispose();
  }

  private update({ view, isSwitch, events }: MissionChange): void {
    if (isSwitch) this.eventRows = new EventRows();
    if (this.eventRows.take(events) || isSwitch) this.events.show(this.eventRows.rows());
    this.pitfalls.show(view ? pitfallRows(view.mission) : []);

    const standing = view && standingOf(view.mission, view.runnerPid);
    const isCalling = standing?.call === 'needs-you' || standing?.call === 'failed';
    // Unlike a row, the view's message wraps, so a question can be read whole.
    const message = standing?.reason ?? this.follower.damage?.message;
    this.progress.show(view && standing ? progressRows(view.mission, standing, this.comments.of(view.mission.id)) : []);
    this.progress.view.message = message && plain(message, MAX_REASON);
    this.progress.view.description = standing?.label;
    this.progress.view.badge = isCalling ? { value: 1, tooltip: standing.label } : undefined;
  }
}
