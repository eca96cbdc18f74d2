import * as vscode from 'vscode';
import type { MissionView } from '../client/mission-view';
import { tally } from '../domain/status';
import { describeProgress, describeSpending } from '../formats/record/figures';
import { COMMAND } from './actions';
import type { MissionFollower } from './follower';
import { tooltip } from './plain-text';
import { standingOf } from './standing';

const BACKGROUNDS = { 'needs-you': 'statusBarItem.warningBackground', failed: 'statusBarItem.errorBackground' };

/** The one status bar item. It is hidden where there is no mission. */
export class StatusBar implements vscode.Disposable {
  text: string | undefined;
  private readonly item = vscode.window.createStatusBarItem('mission', vscode.StatusBarAlignment.Left);
  private readonly subscription: vscode.Disposable;

  constructor(follower: MissionFollower) {
    this.item.name = 'Longhaul Mission';
    this.item.command = COMMAND.showProgress;
    this.subscription = follower.onDidChange(({ view }) => (view ? this.show(view) : this.hide()));
  }

  dispose(): void {
    this.subscription.dispose();
    this.item.dispose();
  }

  private show({ mission, runnerPid }: MissionView): void {
    const { state, label, icon, call, reason } = standingOf(mission, runnerPid);
    const { finished, total } = tally(mission).features;
    const words = `Longhaul: ${label}${state === 'running' ? ` ${finished}/${total}` : ''}`;
    const progress = state === 'done' ? undefined : describeProgress(mission);
    this.item.text = this.text = `$(${icon}) ${words}`;
    this.item.accessibilityInformation = { label: words };
    this.item.tooltip = tooltip(mission.plan.goal.title, reason, progress, `Spent ${describeSpending(mission)}`);
    this.item.backgroundColor = call && call !== 'finished' ? new vscode.ThemeColor(BACKGROUNDS[call]) : undefined;
    this.item.show();
  }

  private hide(): void {
    this.text = undefined;
    this.item.hide();
  }
}
