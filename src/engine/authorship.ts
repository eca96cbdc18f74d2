import { UNSAVED_LAPSE_MS } from '../core/owner-command';
import type { FileVersion, Snapshot, Version } from '../core/snapshot';
import { lineage } from '../platform/workspace/files/paths';
import type { Workspace } from '../platform/workspace/workspace';

/** The editor reports a save just before it happens. */
export const SAVE_MARGIN_MS = 2000;
const IN_USE_MS = 120_000;

export interface Save {
  path: string;
  /** When it was reported. */
  at: number;
  /** What was saved, if a command was running. */
  stored?: { version: Version; at: number };
}

/** What this process knows of the owner's own work in the tree. Times are those of `performance.now`. */
export class Authorship {
  private readonly saves = new Map<string, Save>();
  private readonly windows = new Map<string, { paths: string[]; at: number }>();
  private readonly inUse = new Map<string, number>();
  private readonly byTools = new Set<string>();
  private afterCommand?: Snapshot;

  reportSave(path: string): Save {
    const save = { path, at: performance.now() };
    this.saves.set(path, save);
    this.inUse.set(path, save.at);
    return save;
  }

  /** The files that the editor has saved since then. */
  savedSince(time: number): string[] {
    return [...this.saves.keys()].filter((path) => this.isSavedSince(path, time));
  }

  /** The latest saves whose content was stored before this time. Each is given once. */
  takeStoredSaves(time: number): FileVersion[] {
    return [...this.saves.values()].flatMap((save) => {
      const { path, stored } = save;
      if (!stored || stored.at > time) return [];
      save.stored = undefined;
      return [{ path, version: stored.version }];
    });
  }

  reportUnsaved(window: string, paths: string[]): void {
    this.windows.set(window, { paths, at: performance.now() });
  }

  /** A folder that the editor renames or deletes stands for its files. */
  isSavedSince(path: string, time: number): boolean {
    return lineage(path).some((each) => (this.saves.get(each)?.at ?? -Infinity) >= time - SAVE_MARGIN_MS);
  }

  /** The files with unsaved typing. A window that has fallen silent is taken to be closed. */
  unsaved(): string[] {
    return [...this.windows.values()].flatMap(({ paths, at }) =>
      performance.now() - at < UNSAVED_LAPSE_MS ? paths : [],
    );
  }

  /** Whether the owner has lately been seen to work on this file, in the editor or while no command ran. */
  isInUse(path: string, since: number): boolean {
    return (this.inUse.get(path) ?? -Infinity) >= since - IN_USE_MS;
  }

  toolChanged(path: string): void {
    this.byTools.add(path);
    this.inUse.delete(path);
    this.forgetStoredSave(path);
  }

  /** Whatever changed since the last command, other than by an agent's tool, is the owner's doing. */
  async beforeCommand(workspace: Workspace, tree: Snapshot): Promise<void> {
    const earlier = this.afterCommand ?? tree;
    const changes = earlier === tree ? [] : await workspace.changes(earlier, tree);
    for (const { path } of changes) if (!this.byTools.has(path)) this.inUse.set(path, performance.now());
    this.restartFrom(undefined);
    for (const path of this.saves.keys()) this.forgetStoredSave(path);
  }

  /** The tree as a command left it, or undefined when Longhaul itself has changed it since. */
  restartFrom(tree: Snapshot | undefined): void {
    this.afterCommand = tree;
    this.byTools.clear();
  }

  /** A new record also takes the place of one whose content is still to be stored. */
  private forgetStoredSave(path: string): void {
    const save = this.saves.get(path);
    if (save) this.saves.set(path, { path, at: save.at });
  }
}
