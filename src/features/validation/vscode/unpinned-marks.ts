import * as vscode from 'vscode';
import { pathIn } from '../../../hosts/vscode/documents/paths';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { lineOfHunk, splitLines } from '../../proof/model/hunks/place';
import { unpinnedHunks } from '../model/hunks';
import type { TriedHunk } from '../schema/hunks';

const SETTING = 'longhaul.markUnpinnedChanges';
const DELAY_MS = 100;

/** Marks each change that no test pins, in the gutter. A mark is placed by its text, so it follows the owner's edits. */
export function markUnpinnedChanges(follower: MissionFollower): vscode.Disposable {
  const color = new vscode.ThemeColor('editorWarning.foreground');
  // A gutter icon is an image, which cannot take a theme's colour. These are the default themes' colours of a warning.
  const mark = vscode.window.createTextEditorDecorationType({
    light: { gutterIconPath: diamondOf('#bf8803') },
    dark: { gutterIconPath: diamondOf('#cca700') },
    overviewRulerColor: color,
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
  const draw = (): void => {
    for (const editor of vscode.window.visibleTextEditors)
      editor.setDecorations(mark, marksIn(editor.document, follower));
  };
  let timer: NodeJS.Timeout | undefined;
  const drawSoon = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      draw();
    }, DELAY_MS);
  };
  drawSoon();
  return vscode.Disposable.from(
    mark,
    follower.onDidChange(drawSoon),
    vscode.window.onDidChangeVisibleTextEditors(drawSoon),
    vscode.workspace.onDidChangeTextDocument(drawSoon),
    vscode.workspace.onDidChangeConfiguration(drawSoon),
    { dispose: () => clearTimeout(timer) },
  );
}

function marksIn(document: vscode.TextDocument, { view }: MissionFollower): vscode.DecorationOptions[] {
  const unpinned = view ? unpinnedHunks(view.mission) : [];
  if (!view || unpinned.length === 0 || !vscode.workspace.getConfiguration().get(SETTING, true)) return [];
  const path = pathIn(view.workRoot, document.uri);
  const hunks = unpinned.filter((hunk) => hunk.path === path);
  const file = hunks.length > 0 ? splitLines(document.getText()) : [];
  return hunks.flatMap((hunk) => {
    const line = lineOfHunk(file, hunk);
    if (line === undefined) return [];
    const range = document.lineAt(line - 1).range.union(document.lineAt(line + hunk.lines.length - 2).range);
    return [{ range, hoverMessage: new vscode.MarkdownString().appendText(hoverOf(hunk)) }];
  });
}

function hoverOf({ kind, onlyRan }: TriedHunk): string {
  const { t } = vscode.l10n;
  const what = {
    edit: t('Longhaul took this change back, and no test failed.'),
    function: t('Longhaul disabled this new function, and no test failed.'),
    removal: t('Longhaul put back the code that was removed above this line, and no test failed.'),
  }[kind];
  return onlyRan ? `${what} ${t('Only these ran: {0}', onlyRan.join(', '))}` : what;
}

function diamondOf(color: string): vscode.Uri {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="M8 3.5 12.5 8 8 12.5 3.5 8Z" fill="none" stroke="${color}" stroke-width="1.5"/></svg>`;
  return vscode.Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`);
}
