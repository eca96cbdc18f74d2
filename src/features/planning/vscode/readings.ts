import { join } from 'node:path';
import * as vscode from 'vscode';
import { callCli } from '../../../hosts/client/cli-process';
import { MAX_FILE_BYTES } from '../../../lib/decode-text';
import type { Problem } from '../../../lib/source-file';
import { messageOf } from '../../../lib/user-error';
import { printable } from '../../../lib/write-markdown';
import { type PlanDocument, planDocumentAt, type Reading, type ReadingRequest } from '../model/plan-documents';

const DEBOUNCE_MS = 300;

/** Files that are checked together: one mission's plan, or the project's services and config files. */
interface Group extends Omit<PlanDocument, 'path'> {
  /** The latest result, with the versions of the documents that it was made from. */
  reading?: Reading & { versions: Map<string, number> };
  marked: vscode.Uri[];
  watcher: vscode.Disposable;
  timer?: NodeJS.Timeout;
  running?: AbortController;
}

export function planDocumentOf({ uri, isClosed }: vscode.TextDocument): PlanDocument | undefined {
  return uri.scheme === 'file' && !isClosed ? planDocumentAt(uri.fsPath) : undefined;
}

/**
 * Has the CLI parse the open plan files as they are typed, and shows the problems as diagnostics. Using the CLI makes
 * them match `longhaul check`, keeps a huge file from blocking the editor, and keeps the parsers out of the extension's
 * bundle.
 */
export class PlanReadings implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('longhaul-plan');
  private readonly groups = new Map<string, Group>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly script: string) {
    const { workspace } = vscode;
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.diagnostics,
      workspace.onDidOpenTextDocument(({ uri }) => this.touch(uri, 0)),
      workspace.onDidChangeTextDocument(({ document }) => this.touch(document.uri, DEBOUNCE_MS)),
      workspace.onDidCloseTextDocument(({ uri }) => this.touch(uri, DEBOUNCE_MS)),
    );
    for (const { uri } of workspace.textDocuments) this.touch(uri, 0);
  }

  /** Waits until the document's current text has been parsed. Undefined if it closes or `token` cancels first. */
  async of(document: vscode.TextDocument, token?: vscode.CancellationToken): Promise<Reading | undefined> {
    for (let place; (place = planDocumentOf(document)) && !token?.isCancellationRequested;) {
      const group = this.groups.get(keyOf(place));
      if (!group) break;
      if (group.reading?.versions.get(place.path) === document.version) return group.reading;
      await new Promise<void>((resolve) => {
        const once = this.onDidChange(() => resolve(void once.dispose()));
      });
    }
    return undefined;
  }

  dispose(): void {
    for (const group of this.groups.values()) this.drop(group);
    this.subscriptions.dispose();
  }

  private touch(uri: vscode.Uri, wait: number): void {
    const place = uri.scheme === 'file' ? planDocumentAt(uri.fsPath) : undefined;
    if (!place) return;
    const group = this.groups.get(keyOf(place)) ?? this.add(place);
    clearTimeout(group.timer);
    group.running?.abort();
    group.timer = setTimeout(() => void this.read(group), wait);
  }

  private add({ root, mission }: PlanDocument): Group {
    // Watch the group's closed files too, since Master or git may change them.
    const folder = vscode.Uri.file(join(root, '.agent', mission === undefined ? '' : `missions/${mission}`));
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '*'));
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
      on((uri) => this.touch(uri, DEBOUNCE_MS));
    const group = { root, mission, marked: [], watcher };
    this.groups.set(keyOf(group), group);
    return group;
  }

  private drop(group: Group): void {
    clearTimeout(group.timer);
    group.running?.abort();
    group.watcher.dispose();
    this.mark(group, []);
    this.groups.delete(keyOf(group));
    this.changed.fire();
  }

  private async read(group: Group): Promise<void> {
    const open = vscode.workspace.textDocuments.flatMap((document) => {
      const place = planDocumentOf(document);
      return place && keyOf(place) === keyOf(group) ? { path: place.path, document } : [];
    });
    if (open.length === 0) return this.drop(group);
    const versions = new Map(open.map(({ path, document }) => [path, document.version]));
    // Send only unsaved texts. The CLI reads saved files from disk, and detects their encoding better than the editor.
    const typed = open
      .filter(({ document }) => document.isDirty)
      .map(({ path, document }) => [path, document.getText().slice(0, MAX_FILE_BYTES + 1)] as const);
    const input = JSON.stringify({ mission: group.mission, typed: Object.fromEntries(typed) } satisfies ReadingRequest);
    const { signal } = (group.running = new AbortController());
    const reading = await callCli({ script: this.script, folder: group.root }, ['read-typed'], { input, signal })
      .then((output) => JSON.parse(output) as Reading)
      .catch((error: unknown): Reading => {
        const message = vscode.l10n.t('Longhaul could not read this file: {0}', messageOf(error));
        return { assertions: [], problems: open.map(({ path }) => ({ file: path, message })) };
      });
    if (signal.aborted) return;
    group.reading = { ...reading, versions };
    this.mark(group, reading.problems);
    this.changed.fire();
  }

  private mark(group: Group, problems: Problem[]): void {
    const entries = problems.map(({ file, line = 1, message }): [vscode.Uri, vscode.Diagnostic[]] => {
      const uri = vscode.Uri.file(join(group.root, file));
      return [
        uri,
        [Object.assign(new vscode.Diagnostic(rangeOf(uri, line), printable(message)), { source: 'Longhaul' })],
      ];
    });
    this.diagnostics.set([...group.marked.map((uri): [vscode.Uri, undefined] => [uri, undefined]), ...entries]);
    group.marked = entries.map(([uri]) => uri);
  }
}

function keyOf({ root, mission = '' }: Omit<PlanDocument, 'path'>): string {
  return `${root}\n${mission}`;
}

/** Returns the range of a line, counted from 1, without its indentation. */
function rangeOf(uri: vscode.Uri, line: number): vscode.Range {
  const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
  if (!document) return new vscode.Range(line - 1, 0, line - 1, 1000);
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(Math.min(line, document.lineCount) - 1);
  return range.with(range.start.translate(0, firstNonWhitespaceCharacterIndex));
}
