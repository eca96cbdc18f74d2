import * as vscode from 'vscode';
import { inEditorWords } from '../../../app/editor-wording';
import { oneLine } from '../../../lib/text';
import { printable } from '../../../lib/write-markdown';
import { tooltip } from '../ui/plain-text';
import type { Row } from './row';
import { RowCommands } from './row-commands';

/** Shows rows in a tree view. Only changed rows are redrawn, so that hovers and clicks survive an update. */
export class RowTree implements vscode.TreeDataProvider<string>, vscode.Disposable {
  readonly view: vscode.TreeView<string>;
  rows: Row[] = [];
  private byId = new Map<string, Row>();
  /**
   * The rows that were reported as changed and that VS Code has not fetched yet. Undefined is the root. VS Code queues
   * every report, so repeating one over a slow connection would only put it further behind.
   */
  private readonly unread = new Set<string | undefined>();
  private readonly changed = new vscode.EventEmitter<string[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly commands: RowCommands;

  constructor(viewId: string) {
    this.commands = new RowCommands(viewId);
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
  }

  show(rows: Row[]): void {
    const [oldRows, oldById] = [this.rows, this.byId];
    const flat = (each: Row): Row[] => [each, ...(each.children ?? []).flatMap(flat)];
    this.rows = rows;
    this.byId = new Map(rows.flatMap(flat).map((row) => [row.id, row]));
    this.commands.keepOnly(this.byId);
    if (this.unread.has(undefined)) return;
    if (rows.map(keyOf).join('\n') !== oldRows.map(keyOf).join('\n')) {
      this.unread.clear();
      this.unread.add(undefined);
      return this.changed.fire(undefined);
    }
    // Refreshing a row also refreshes its descendants, and VS Code could not find one whose key has changed.
    const staleIn = (row: Row): Row[] =>
      fingerprint(row) === fingerprint(oldById.get(row.id) ?? row) ? (row.children ?? []).flatMap(staleIn) : [row];
    const stale = idsOf(rows.flatMap(staleIn)).filter((id) => !this.unread.has(id));
    for (const id of stale) this.unread.add(id);
    if (stale.length > 0) this.changed.fire(stale);
  }

  /** Sets the text and badge above the rows. Unchanged values are skipped, which preserves a text selection. */
  setHeader({ message, description, badge }: Pick<vscode.TreeView<string>, 'message' | 'description' | 'badge'>): void {
    const { view } = this;
    if (view.message !== message) view.message = message;
    if (view.description !== description) view.description = description;
    if (view.badge?.tooltip !== badge?.tooltip) view.badge = badge;
  }

  getChildren(id?: string): string[] {
    if (id === undefined) this.unread.delete(id);
    return idsOf(id === undefined ? this.rows : this.byId.get(id)?.children);
  }

  getTreeItem(id: string): vscode.TreeItem {
    this.unread.delete(id);
    const row = this.byId.get(id);
    if (!row) return { id, label: '' };
    const { look, click } = row;
    const [label, description] = [row.label, row.description ?? ''].map((text) =>
      printable(oneLine(inEditorWords(text), 200)),
    );
    return {
      id: keyOf(row),
      label,
      description,
      tooltip: tooltip(row.tooltip ?? row.label),
      accessibilityInformation: { label: [label, description].filter(Boolean).join(', ') },
      iconPath: new vscode.ThemeIcon(look.icon, look.colour ? new vscode.ThemeColor(look.colour) : undefined),
      command: click && { title: vscode.l10n.t('Open'), command: this.commands.idFor(id, click) },
      contextValue: row.context,
      collapsibleState: foldingOf(row),
    };
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
    this.commands.dispose();
  }
}

function idsOf(rows: Row[] = []): string[] {
  return rows.map(({ id }) => id);
}

function foldingOf({ children, isFolded }: Row): vscode.TreeItemCollapsibleState {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return !children?.length ? None : isFolded ? Collapsed : Expanded;
}

/** VS Code remembers a row's collapsed state by this key, so the key changes when the row should fold or unfold. */
function keyOf(row: Row): string {
  return `${foldingOf(row)} ${row.id}`;
}

function fingerprint(row: Row): string {
  return JSON.stringify({ ...row, children: row.children?.map(keyOf) });
}
