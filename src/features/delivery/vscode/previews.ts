import * as vscode from 'vscode';
import type { CommandOf } from '../../../app/commands';
import type { Outcome } from '../../../core/owner-command';
import { activeDiffTitle, onDidChangeActiveTab } from '../../../hosts/vscode/diff-tabs';

export type Rewriting = CommandOf<'undo' | 'redo' | 'apply' | 'restore'>;

/** A change of the owner's files that they have been shown. `title` is its diff's. */
export interface Shown {
  id: number;
  mission: string;
  title: string;
  command: Rewriting;
  outcome: Outcome;
}

/** Holds the preview that waits for a yes. No dialog asks for that, since it would keep the owner from the diff. */
export class Previews implements vscode.Disposable {
  waiting: Shown | undefined;
  private count = 0;
  private readonly subscription = onDidChangeActiveTab(() => this.setKey());

  hold(shown: Omit<Shown, 'id'>): number {
    this.waiting = { ...shown, id: ++this.count };
    this.setKey();
    return this.count;
  }

  drop(): void {
    this.waiting = undefined;
    this.setKey();
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private setKey(): void {
    void vscode.commands.executeCommand('setContext', 'longhaul.previewing', this.waiting?.title === activeDiffTitle());
  }
}
