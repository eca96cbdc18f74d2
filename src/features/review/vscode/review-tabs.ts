import * as vscode from 'vscode';
import { activeSlices, type FinishedSlice, type Mission } from '../../../core/mission';
import {
  activeDiffTitle,
  closeDiffs,
  type FileDiff,
  onDidChangeActiveTab,
  showDiff,
} from '../../../hosts/vscode/documents/diff-tabs';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { waitingSlice } from './slice-files';

/** Manages the diff tabs in which slices are reviewed. Tabs survive a reload, so they are identified by title. */
export class ReviewTabs implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private key: string | undefined;

  constructor(
    private readonly follower: MissionFollower,
    private readonly memory: vscode.Memento,
  ) {
    const update = (): void => this.setKey();
    this.subscriptions = vscode.Disposable.from(follower.onDidChange(update), onDidChangeActiveTab(update));
  }

  async open(mission: Mission, slice: FinishedSlice, about: string, files: FileDiff[]): Promise<void> {
    await this.close(slice.id);
    await this.memory.update(`review tab ${slice.id}`, mission.id);
    await showDiff(titleOf(slice.id, plain(about, 50)), files);
  }

  close(slice: string): Promise<void> {
    return closeDiffs((title) => sliceIn(title) === slice);
  }

  /** Returns the slice in the active tab, unless that tab is left over from another mission. */
  activeSlice(mission: Mission): FinishedSlice | undefined {
    const id = sliceIn(activeDiffTitle());
    const isOurs = this.memory.get(`review tab ${id}`, mission.id) === mission.id;
    return isOurs ? activeSlices(mission).find((slice) => slice.id === id) : undefined;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private setKey(): void {
    const mission = this.follower.view?.mission;
    const slice = mission && this.activeSlice(mission);
    const isRevision = slice && (mission.review.calibration?.slices.indexOf(slice.id) ?? 0) > 0;
    const key = slice ? `${slice === waitingSlice(mission) ? 'waiting' : 'later'}${isRevision ? ' revision' : ''}` : '';
    if (key !== this.key) void vscode.commands.executeCommand('setContext', 'longhaul.reviewing', key);
    this.key = key;
  }
}

function titleOf(slice: string, about: string): string {
  return vscode.l10n.t('Review {0}: {1}', slice, about);
}

/** Extracts the slice's id from a tab's title. This relies on every translation of the title ending with `{1}`. */
function sliceIn(title: string): string | undefined {
  const id = /S\d+/.exec(title)?.[0];
  return id && title.startsWith(titleOf(id, '')) ? id : undefined;
}
