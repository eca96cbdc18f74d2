import * as vscode from 'vscode';
import type { CommandOf } from '../../../app/commands';
import type { Outcome } from '../../../core/owner-command';
import { activeDiffTitle, onDidChangeActiveTab } from '../../../hosts/vscode/documents/diff-tabs';

export type RewriteCommand = CommandOf<'undo' | 'redo' | 'apply' | 'restore'>;

/** A previewed command that awaits the owner's confirmation. `title` is the title of its diff tab. */
export interface PendingPreview {
  id: number;
  mission: string;
  title: string;
  command: RewriteCommand;
  outcome: Outcome;
}

/** Holds the preview that awaits confirmation. There is no modal dialog, since one would block reading the diff. */
export class Previews implements vscode.Disposable {
  waiting: PendingPreview | undefined;
  private count = 0;
  private readonly subscription = onDidChangeActiveTab(() => this.setKey());

  hold(shown: Omit<PendingPreview, 'id'>): number {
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
