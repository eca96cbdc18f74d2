import { UNSAVED_LAPSE_MS } from '../core/owner-command';
import type { FileVersion, Snapshot, Version } from '../core/snapshot';
import { lineage } from '../platform/workspace/files/paths';
import type { Workspace } from '../platform/workspace/workspace';

/** The editor reports a save just before it writes the file. This allows for the gap. */
export const SAVE_MARGIN_MS = 2000;
const IN_USE_MS = 120_000;

export interface Save {
  path: string;
  /** When the editor reported the save. */
  at: number;
  /** The saved content and when it was stored. Present only if a command was running. */
  stored?: { version: Version; at: number };
}

/**
 * Tracks the owner's own activity in the work tree, to tell their changes from an agent's. It is kept in memory only,
 * and its times come from `performance.now`.
 */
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

  /** Returns the files that the editor has saved since `time`. */
  savedSince(time: number): string[] {
    return [...this.saves.keys()].filter((path) => this.isSavedSince(path, time));
  }

  /** Returns each file's latest save whose content was stored before `time`. A save is returned only once. */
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

  /** A file also counts as saved if the editor has renamed or deleted a folder that contains it. */
  isSavedSince(path: string, time: number): boolean {
    return lineage(path).some((each) => (this.saves.get(each)?.at ?? -Infinity) >= time - SAVE_MARGIN_MS);
  }

  /** Returns the files with unsaved edits. An editor window that has stopped reporting is assumed to be closed. */
  unsaved(): string[] {
    return [...this.windows.values()].flatMap(({ paths, at }) =>
      performance.now() - at < UNSAVED_LAPSE_MS ? paths : [],
    );
  }

  /** True if the owner worked on this file shortly before `since` or later, in the editor or while no command ran. */
  isInUse(path: string, since: number): boolean {
    return (this.inUse.get(path) ?? -Infinity) >= since - IN_USE_MS;
  }

  toolChanged(path: string): void {
    this.byTools.add(path);
    this.inUse.delete(path);
    this.forgetStoredSave(path);
  }

  /** Attributes to the owner each change since the last command that no agent's tool made. */
  async beforeCommand(workspace: Workspace, tree: Snapshot): Promise<void> {
    const earlier = this.afterCommand ?? tree;
    const changes = earlier === tree ? [] : await workspace.changes(earlier, tree);
    for (const { path } of changes) if (!this.byTools.has(path)) this.inUse.set(path, performance.now());
    this.restartFrom(undefined);
    for (const path of this.saves.keys()) this.forgetStoredSave(path);
  }

  /** Sets the tree from which `beforeCommand` looks for changes. Pass undefined after Longhaul itself has changed files. */
  restartFrom(tree: Snapshot | undefined): void {
    this.afterCommand = tree;
    this.byTools.clear();
  }

  /** Replaces the entry, so that content which is still being stored for the old one is dropped too. */
  private forgetStoredSave(path: string): void {
    const save = this.saves.get(path);
    if (save) this.saves.set(path, { path, at: save.at });
  }
}
