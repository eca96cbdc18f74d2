import * as vscode from 'vscode';
import type { PathAccess } from '../../../core/scope';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { pathIn } from '../../../hosts/vscode/documents/paths';
import { fenceIn, pathAccessIn } from '../model/fence/policy';
import { allowAction, isFenced } from './breaches';

const FORBIDDEN = vscode.l10n.t("Forbidden to the mission's agents");

/** Marks forbidden files in the Explorer and on tabs, and says so above their first line. */
export class ForbiddenMarks implements vscode.FileDecorationProvider, vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeFileDecorations = this.changed.event;
  readonly onDidChangeCodeLenses: vscode.Event<void> = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  private fence: { mission: string; root: string; accessOf(path: string): PathAccess } | undefined;

  constructor(follower: MissionFollower) {
    let shown: string | undefined;
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.window.registerFileDecorationProvider(this),
      vscode.languages.registerCodeLensProvider({ scheme: 'file' }, this),
      follower.onDidChange(({ view }) => {
        const fenced = view && isFenced(view.mission) ? view : undefined;
        const state = fenced && JSON.stringify([fenced.mission.id, fenced.workRoot, fenceIn(fenced.mission)]);
        if (state === shown) return;
        shown = state;
        this.fence = fenced && {
          mission: fenced.mission.id,
          root: fenced.workRoot,
          accessOf: pathAccessIn(fenced.mission),
        };
        this.changed.fire(undefined);
      }),
    );
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    if (!this.forbiddenPath(uri)) return undefined;
    return new vscode.FileDecoration('⊘', FORBIDDEN, new vscode.ThemeColor('longhaul.forbiddenForeground'));
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const path = this.forbiddenPath(uri);
    if (!path || !this.fence) return [];
    const { title, command, args } = allowAction(this.fence.mission, path);
    const top = new vscode.Range(0, 0, 0, 0);
    return [
      new vscode.CodeLens(top, { title: `$(lock)\u00a0${FORBIDDEN}`, command: '' }),
      new vscode.CodeLens(top, { title, command, arguments: args }),
    ];
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private forbiddenPath(uri: vscode.Uri): string | undefined {
    const path = this.fence && pathIn(this.fence.root, uri);
    return path && this.fence?.accessOf(path) === 'forbidden' ? path : undefined;
  }
}
