import * as vscode from 'vscode';
import { DETAIL_SCHEME } from '../../../hosts/vscode/documents/detail-documents';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { SNAPSHOT_SCHEME } from '../../../hosts/vscode/documents/snapshot-files';
import { printable } from '../../../lib/write-markdown';
import type { Lines } from './changed-lines';
import { type Flag, FlagFinder } from './flags';

const UPDATE_DELAY_MS = 150;
const MAX_PROBLEMS_PER_FILE = 50;
/** Stands for the end of any line, since the editor clamps a range to the line's length. */
const LINE_END = 10_000;

const { Warning, Information } = vscode.DiagnosticSeverity;
const SEVERITIES = { 'out-of-scope': Warning, typing: Warning, undone: Warning, refused: Information };

/** Shows the fence's flags as highlighted lines and as problems, with their quick fixes. */
export class FenceProblems implements vscode.CodeActionProvider, vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection('longhaul');
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('longhaul.outOfScopeBackground'),
    borderColor: new vscode.ThemeColor('editorWarning.foreground'),
    borderStyle: 'solid',
    borderWidth: '0 0 0 2px',
    overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.warningForeground'),
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });
  private readonly subscriptions: vscode.Disposable;
  private flags: Flag[] = [];
  private finder: FlagFinder | undefined;
  private timer: NodeJS.Timeout | undefined;
  private turn = Promise.resolve();

  constructor(private readonly follower: MissionFollower) {
    const { workspace, window, languages } = vscode;
    const touched = ({ uri }: vscode.TextDocument): void => {
      if (uri.scheme === 'file' && follower.view) this.schedule();
    };
    this.subscriptions = vscode.Disposable.from(
      this.problems,
      this.highlight,
      languages.registerCodeActionsProvider(
        ['file', SNAPSHOT_SCHEME, DETAIL_SCHEME].map((scheme) => ({ scheme })),
        this,
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      ),
      follower.onDidChange(() => this.schedule()),
      workspace.onDidChangeTextDocument(({ document }) => touched(document)),
      workspace.onDidOpenTextDocument(touched),
      workspace.onDidSaveTextDocument(touched),
      workspace.onDidCloseTextDocument(touched),
      window.onDidChangeVisibleTextEditors(() => this.paint()),
    );
  }

  provideCodeActions({ uri }: vscode.TextDocument, { start, end }: vscode.Range): vscode.CodeAction[] {
    const isHere = ({ first, last }: Lines): boolean => first <= end.line && last >= start.line;
    const fixes = this.flagsOn(uri)
      .filter(({ lines }) => lines.some(isHere))
      .flatMap((flag) =>
        flag.actions.map(({ title, command, args }) => ({
          title,
          kind: vscode.CodeActionKind.QuickFix,
          diagnostics: flag.lines.filter(isHere).map((lines) => problemOf(flag, lines)),
          command: { title, command, arguments: args },
        })),
      );
    return [...new Map(fixes.map((fix) => [fix.title, fix])).values()];
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.turn = this.turn.then(() => this.update()).catch(console.error);
    }, UPDATE_DELAY_MS);
  }

  private async update(): Promise<void> {
    this.timer = undefined;
    const { view } = this.follower;
    if (this.finder?.view !== view) this.finder = view && new FlagFinder(view);
    const flags = (await this.finder?.find()) ?? [];
    // Setting the problems closes an open quick fix menu, so do it only when they have changed.
    if (JSON.stringify(flags) !== JSON.stringify(this.flags)) {
      const cleared = this.flags.map(({ uri }): [vscode.Uri, undefined] => [uri, undefined]);
      const found = flags.map((flag): [vscode.Uri, vscode.Diagnostic[]] => [
        flag.uri,
        flag.lines.slice(0, MAX_PROBLEMS_PER_FILE).map((lines) => problemOf(flag, lines)),
      ]);
      this.problems.set([...cleared, ...found]);
      this.flags = flags;
    }
    this.paint();
  }

  private paint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const changed = this.flagsOn(editor.document.uri).filter(
        ({ kind }) => kind === 'out-of-scope' || kind === 'typing',
      );
      editor.setDecorations(this.highlight, changed.flatMap(({ lines }) => lines).map(rangeOf));
    }
  }

  private flagsOn(uri: vscode.Uri): Flag[] {
    return this.flags.filter((flag) => flag.uri.toString() === uri.toString());
  }
}

function problemOf({ kind, message }: Flag, lines: Lines): vscode.Diagnostic {
  const problem = new vscode.Diagnostic(rangeOf(lines), printable(message), SEVERITIES[kind]);
  return Object.assign(problem, { source: 'Longhaul' });
}

function rangeOf({ first, last }: Lines): vscode.Range {
  return new vscode.Range(first, 0, last, LINE_END);
}
