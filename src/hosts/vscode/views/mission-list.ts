import * as vscode from 'vscode';
import { messageOf } from '../../../lib/user-error';
import { callCli } from '../../client/cli-process';
import { everyMission, isArchived, type Listed, listingOf, missionStamp, summaryOf } from '../../client/mission-list';
import type { MissionView } from '../../client/mission-view';
import type { Repository } from '../../../platform/workspace/repository';
import type { MissionFollower } from '../mission/follower';
import { plain } from '../ui/plain-text';
import { type MissionEntry, missionRows, needsOwner } from './mission-rows';
import { RowTree } from './row-tree';

const MIN_REST_MS = 1500;
/** After a read, the view waits this many times as long as the read took, so that it cannot keep a core busy. */
const REST_FACTOR = 5;
/** Windows limits a command line to 32,767 characters. */
const IDS_AT_ONCE = 200;

/**
 * Lists all missions of the open folders in the Missions view. Journals are read by a CLI process, so that a long one
 * does not block the editor, and are read again only when they change.
 */
export class MissionList implements vscode.Disposable {
  readonly tree = new RowTree('longhaul.missions');
  private readonly known = new Map<string, { stamp: string; listed: Listed }>();
  private readonly subscription: vscode.Disposable;
  private hasOthers = false;
  private restUntil = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly follower: MissionFollower,
    private readonly script: string,
  ) {
    this.subscription = vscode.Disposable.from(
      this.tree,
      follower.onDidPoll(
        () => void this.poll().catch((error) => this.tree.setHeader({ message: plain(messageOf(error)) })),
      ),
      follower.onDidChange(({ isSwitch }) => isSwitch && (this.restUntil = 0)),
      this.tree.view.onDidChangeVisibility(({ visible }) => visible && void follower.refresh()),
    );
  }

  /** Returns the missions, newest first. Reads are queued, so that the last of several quick clicks wins. */
  read(): Promise<MissionEntry[]> {
    const entries = this.queue.then(() => this.readNow());
    this.queue = entries.catch(() => undefined);
    return entries;
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private async readNow(): Promise<MissionEntry[]> {
    const repositories = await this.follower.repositories.list();
    const isOpen = (root: string | null): boolean => repositories.some((each) => each.root === root);
    const entries = (await Promise.all(repositories.map((each) => this.entriesOf(each))))
      .flat()
      .filter(({ listed }) => 'error' in listed || !isOpen(listed.elsewhere))
      .sort((a, b) => b.listed.id.localeCompare(a.listed.id));
    const waiting = entries.filter(({ listed, isShown }) => !isShown && needsOwner(listed)).length;
    this.tree.show(missionRows(entries, Date.now()));
    this.tree.setHeader({ description: waiting > 0 ? vscode.l10n.t('{0} more waiting for you', waiting) : undefined });
    return entries;
  }

  private async poll(): Promise<void> {
    const { view, repositories } = this.follower;
    const ids = (await repositories.list()).flatMap(everyMission);
    const hasOthers =
      ids.length > 1 || ids.some((id) => !view || id !== view.store.id || isArchived(view.repository, id));
    if (hasOthers !== this.hasOthers)
      void vscode.commands.executeCommand('setContext', 'longhaul.hasOtherMissions', hasOthers);
    this.hasOthers = hasOthers;
    const start = Date.now();
    if (!this.tree.view.visible || start < this.restUntil) return;
    this.restUntil = Infinity;
    await this.read().finally(() => {
      this.restUntil = Date.now() + Math.max(MIN_REST_MS, (Date.now() - start) * REST_FACTOR);
    });
  }

  private async entriesOf(repository: Repository): Promise<MissionEntry[]> {
    const keyOf = (id: string): string => `${repository.root}\n${id}`;
    // Captured now, so that this mission stays in the list if the window switches to another during the read.
    const { view: followed } = this.follower;
    const isViewOf = (view: MissionView | undefined, id: string): view is MissionView =>
      view?.repository.root === repository.root && view.store.id === id;
    const stale = new Map<string, string>();
    for (const id of everyMission(repository).filter((each) => !isViewOf(followed, each))) {
      const stamp = await missionStamp(repository, id);
      if (stamp !== this.known.get(keyOf(id))?.stamp) stale.set(id, stamp);
    }
    for (const ids = [...stale.keys()]; ids.length > 0;) {
      const args = ['list', '--json', '--all', '--', ...ids.splice(0, IDS_AT_ONCE)];
      for (const listed of JSON.parse(
        await callCli({ script: this.script, folder: repository.root }, args),
      ) as Listed[])
        this.known.set(keyOf(listed.id), { stamp: stale.get(listed.id) ?? '', listed });
    }
    return everyMission(repository).flatMap((id) => {
      const listed = isViewOf(followed, id)
        ? listingOf(repository, followed.store, summaryOf(followed))
        : this.known.get(keyOf(id))?.listed;
      return listed ? { repository, listed, isShown: isViewOf(this.follower.view, id) } : [];
    });
  }
}
