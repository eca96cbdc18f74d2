import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import { describeProgress, describeSpending } from '../../../core/figures';
import type { Mission } from '../../../core/mission';
import { tally } from '../../../core/status';
import type { MissionFollower } from '../mission/follower';
import { tooltip } from '../ui/plain-text';
import type { StatusSummary } from '../mission/status-summary';

const BACKGROUNDS = { 'needs-you': 'statusBarItem.warningBackground', failed: 'statusBarItem.errorBackground' };

/** Shows the followed mission's status in the status bar. The item is hidden if there is no mission. */
export class StatusBar implements vscode.Disposable {
  text: string | undefined;
  private readonly item = vscode.window.createStatusBarItem('mission', vscode.StatusBarAlignment.Left);
  private readonly subscription: vscode.Disposable;

  constructor(follower: MissionFollower) {
    this.item.name = vscode.l10n.t('Longhaul Mission');
    this.item.command = COMMAND.openDashboard;
    const update = (): void => {
      const { view, summary } = follower;
      if (view && summary) this.show(view.mission, summary);
      else this.hide();
    };
    this.subscription = vscode.Disposable.from(follower.onDidChange(update), follower.onDidPoll(update));
  }

  dispose(): void {
    this.subscription.dispose();
    this.item.dispose();
  }

  private show(mission: Mission, { state, label, icon, alert, reason, until }: StatusSummary): void {
    const { finished, total } = tally(mission).features;
    const words = `Longhaul: ${label}${state === 'running' && !until ? ` ${finished}/${total}` : ''}`;
    const progress = state === 'done' ? undefined : describeProgress(mission, vscode.l10n.t);
    const text = `$(${icon}) ${words}`;
    const hover = tooltip(
      mission.plan.goal.title,
      reason,
      progress,
      vscode.l10n.t('Spent {0}', describeSpending(mission, vscode.l10n.t)),
    );
    // Updating the item closes its hover, even if the values are the same.
    if (text === this.text && hover === this.item.tooltip) return;
    this.item.text = this.text = text;
    this.item.accessibilityInformation = { label: words };
    this.item.tooltip = hover;
    this.item.backgroundColor = alert && alert !== 'finished' ? new vscode.ThemeColor(BACKGROUNDS[alert]) : undefined;
    this.item.show();
  }

  private hide(): void {
    this.text = undefined;
    this.item.hide();
  }
}
