import * as vscode from 'vscode';
import { inEditorWords } from '../../../app/editor-wording';
import { oneLine } from '../../../lib/text';
import { printable } from '../../../lib/write-markdown';
import { tooltip } from '../ui/plain-text';
import type { Row } from './row';
import { RowCommands } from './row-commands';

/** Shows rows in a view. Only those that changed are drawn again, so that hovers and clicks survive an update. */
export class RowTree implements vscode.TreeDataProvider<string>, vscode.Disposable {
  readonly view: vscode.TreeView<string>;
  rows: Row[] = [];
  private byId = new Map<string, Row>();
  /**
   * The rows whose change the editor has been told of and has yet to ask for; undefined is the root. It queues each
   * telling, so over a slow link a second one would only put it further behind.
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
    // A row brings all below it along, and the editor would not find one of those whose key has changed.
    const staleIn = (row: Row): Row[] =>
      fingerprint(row) === fingerprint(oldById.get(row.id) ?? row) ? (row.children ?? []).flatMap(staleIn) : [row];
    const stale = idsOf(rows.flatMap(staleIn)).filter((id) => !this.unread.has(id));
    for (const id of stale) this.unread.add(id);
    if (stale.length > 0) this.changed.fire(stale);
  }

  /** What stands above the rows. It is set only when it changes, which keeps a selection of its text. */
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

/** The editor remembers by this whether a row is folded, so a row that is to fold or unfold gets another. */
function keyOf(row: Row): string {
  return `${foldingOf(row)} ${row.id}`;
}

function fingerprint(row: Row): string {
  return JSON.stringify({ ...row, children: row.children?.map(keyOf) });
}
