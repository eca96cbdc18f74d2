import * as vscode from 'vscode';
import { isProposed } from '../../../features/pitfalls/schema/pitfall';
import { pitfallRows } from '../../../features/pitfalls/vscode/pitfall-rows';
import type { ProjectPitfalls } from '../../../features/pitfalls/vscode/project-pitfalls';
import type { DraftComments } from '../../../features/review/vscode/draft-comments';
import { plural } from '../../../lib/text';
import type { MissionChange, MissionFollower } from '../mission/follower';
import { plain } from '../ui/plain-text';
import { MAX_REASON } from '../mission/status-summary';
import { EventRows } from './event-rows';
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
    private readonly project: ProjectPitfalls,
  ) {
    this.subscription = vscode.Disposable.from(
      follower.onDidChange((change) => this.update(change)),
      follower.onDidPoll(() => follower.summary?.state !== 'done' && this.showProgress()),
      comments.onDidChange(() => this.showProgress()),
      project.onDidChange(() => this.showPitfalls()),
      this.pitfalls.view.onDidChangeVisibility(({ visible }) => visible && void project.readShared()),
    );
  }

  shown(): Record<'progress' | 'events' | 'pitfalls', Row[]> & { message?: string } {
    const { progress, events, pitfalls } = this;
    return { progress: progress.rows, events: events.rows, pitfalls: pitfalls.rows, message: progress.view.message };
  }

  dispose(): void {
    vscode.Disposable.from(this.subscription, this.progress, this.events, this.pitfalls).dispose();
  }

  private update({ isSwitch, events }: MissionChange): void {
    if (isSwitch) this.eventRows = new EventRows();
    if (this.eventRows.take(events) || isSwitch) this.events.show(this.eventRows.rows());
    this.showPitfalls();
    this.showProgress();
  }

  private showProgress(): void {
    const { view, summary, damage } = this.follower;
    const drafts = view ? this.comments.of(view.mission.id) : [];
    this.progress.show(view && summary ? progressRows(view.mission, summary, drafts, Date.now()) : []);
    const needsAttention =
      summary?.alert === 'needs-you' ||
      summary?.alert === 'failed' ||
      (summary?.state === 'running' && view?.mission.patrol.parked.size !== 0);
    // Unlike a row, the view's message wraps, so a question can be read whole.
    const message = summary?.shortReason ?? summary?.reason ?? damage?.message;
    this.progress.setHeader({
      message: message && plain(message, MAX_REASON),
      description: summary?.label,
      badge: needsAttention ? { value: 1, tooltip: summary.label } : undefined,
    });
  }

  private showPitfalls(): void {
    const { project } = this;
    const proposed = project.own.filter(isProposed).length;
    this.pitfalls.show(pitfallRows(project, this.follower.view?.mission));
    this.pitfalls.setHeader({
      message: project.problems.length > 0 ? plain(project.problems.join(' '), MAX_REASON) : undefined,
      description: proposed > 0 ? vscode.l10n.t('{0} proposed', plural(proposed, 'rule', vscode.l10n.t)) : undefined,
    });
  }
}
