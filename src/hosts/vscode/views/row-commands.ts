import * as vscode from 'vscode';
import type { Invocation } from '../ui/actions';
import { perform } from '../ui/messages';
import type { Row } from './row';

/**
 * Gives each clickable row a command of its own, with no arguments. VS Code forgets the arguments of a tree item's
 * command whenever the item is drawn again, so a click at that moment would fail with "Actual command not found".
 */
export class RowCommands implements vscode.Disposable {
  private readonly byRow = new Map<string, { id: string; click: string; registration: vscode.Disposable }>();
  private count = 0;

  constructor(private readonly viewId: string) {}

  /** The id of the command that performs this row's click. */
  idFor(rowId: string, click: Invocation): string {
    const known = this.byRow.get(rowId);
    if (known) return known.id;
    const id = `${this.viewId}.click${++this.count}`;
    const registration = vscode.commands.registerCommand(id, () => perform(click));
    this.byRow.set(rowId, { id, click: JSON.stringify(click), registration });
    return id;
  }

  /** Drops the commands of rows that are gone, or whose click now does something else. */
  keepOnly(rows: ReadonlyMap<string, Row>): void {
    for (const [rowId, { click, registration }] of this.byRow) {
      if (click === JSON.stringify(rows.get(rowId)?.click)) continue;
      registration.dispose();
      this.byRow.delete(rowId);
    }
  }

  dispose(): void {
    this.keepOnly(new Map());
  }
}
