import * as vscode from 'vscode';
import { folderName } from '../../../core/agent-folder';
import { printable } from '../../../lib/write-markdown';
import { Detail } from './detail';
import type { MissionFollower } from '../mission/follower';

export const DETAIL_SCHEME = 'longhaul';

/** Returns the URI of a detail's document. `mission` may be undefined for a text that cites no evidence. */
export function detailUri(mission: string | undefined, detail: Detail): vscode.Uri {
  // package.json assigns paths under `.longhaul/` a language that has word wrap on.
  const paths: Partial<Record<Detail['kind'], string>> = {
    page: `/${detail.id}`,
    context: detail.id ? `/Context check ${detail.id}.md` : '/Context.md',
    patch: `/${detail.text} (${detail.id}).diff`,
  };
  const path = paths[detail.kind] ?? `/.longhaul/${folderName(detail.id)}`;
  return vscode.Uri.from({ scheme: DETAIL_SCHEME, path, query: JSON.stringify({ mission, ...detail }) });
}

/** Provides read-only documents about parts of the mission, and refreshes them as it changes. */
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
    // A tab restored by a reload requests its content before the follower's first poll has finished.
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
