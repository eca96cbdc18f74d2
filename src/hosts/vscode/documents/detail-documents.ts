import * as vscode from 'vscode';
import { folderName } from '../../../core/agent-folder';
import { printable } from '../../../lib/write-markdown';
import { Detail } from './detail';
import type { MissionFollower } from '../mission/follower';

export const DETAIL_SCHEME = 'longhaul';

/** A text that cites no evidence needs no mission. */
export function detailUri(mission: string | undefined, detail: Detail): vscode.Uri {
  // The manifest gives what is in `.longhaul/` a language that wraps its lines.
  const paths: Partial<Record<Detail['kind'], string>> = {
    page: `/${detail.id}`,
    context: detail.id ? `/Asking ${detail.id}.md` : '/Context.md',
    patch: `/${detail.text} (${detail.id}).diff`,
  };
  const path = paths[detail.kind] ?? `/.longhaul/${folderName(detail.id)}`;
  return vscode.Uri.from({ scheme: DETAIL_SCHEME, path, query: JSON.stringify({ mission, ...detail }) });
}

/** Read-only documents about one part of the mission, which keep up with it. */
export class DetailDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly follower: MissionFollower) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(DETAIL_SCHEME, this),
      follower.onDidChange(({ view }) => {
        for (const { uri } of vscode.workspace.textDocuments) {
          if (uri.scheme === DETAIL_SCHEME && view && queryOf(uri).mission === view.mission.id) this.changed.fire(uri);
        }
      }),
    );
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const query = queryOf(uri);
    if (!query.mission) return printable(`${Detail.parse(query).text}\n`);
    // A tab that a reload brings back asks before the first look is over.
    if (!this.follower.view) await this.follower.refresh();
    const { view } = this.follower;
    if (!view || view.mission.id !== query.mission)
      return `${vscode.l10n.t('This belongs to a mission that is not shown any more.')}\n`;
    const { detailText } = await import('./detail-text');
    return printable(await detailText(view, Detail.parse(query)));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

function queryOf(uri: vscode.Uri): { mission?: string } {
  return JSON.parse(uri.query) as { mission?: string };
}
