import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import { assertDefined } from '../../../core/mission';
import { fileAt } from '../../../hosts/client/diffs';
import type { MissionView } from '../../../hosts/client/mission-view';
import type { Action } from '../../../hosts/vscode/ui/actions';
import { detailUri } from '../../../hosts/vscode/documents/detail-documents';
import { pathIn, uriIn } from '../../../hosts/vscode/documents/paths';
import { snapshotUri } from '../../../hosts/vscode/documents/snapshot-files';
import { pathAccessIn } from '../model/fence/policy';
import { allowAction, type Breach, breachesOf, isFenced } from './breaches';
import { changedLines, type Lines } from './changed-lines';

const MAX_BYTES = 2 << 20;
const TOP: Lines[] = [{ first: 0, last: 0 }];

/** Something to mark in a document: a breach, or the owner's own unsaved edits to a forbidden file. */
export interface Flag {
  kind: Breach['kind'] | 'typing';
  uri: vscode.Uri;
  lines: Lines[];
  message: string;
  actions: Action[];
}

/** Finds one mission's flags. It caches what it reads from snapshots, since it runs as the owner types. */
export class FlagFinder {
  private readonly originals = new Map<string, Promise<string | undefined>>();

  constructor(readonly view: MissionView) {}

  async find(): Promise<Flag[]> {
    const { mission } = this.view;
    const breaches = breachesOf(mission).filter(({ kind }) => isFenced(mission) || kind === 'out-of-scope');
    const flags: Flag[] = [];
    for (const breach of breaches) flags.push(breach.patch ? this.attempt(breach) : await this.outOfScope(breach));
    return [...flags, ...(isFenced(mission) ? await this.typing() : [])];
  }

  /** A problem must open something when clicked, so if the file does not exist, the flag goes on the patch. */
  private attempt({ kind, path, patch, message, actions }: Breach): Flag {
    const file = uriIn(this.view.workRoot, path);
    const uri = patch && !existsSync(file.fsPath) ? detailUri(this.view.mission.id, patch) : file;
    return { kind, uri, lines: TOP, message, actions };
  }

  private async outOfScope({ kind, path, message, actions: [show, ...fixes] }: Breach): Promise<Flag> {
    const { mission, workRoot } = this.view;
    const snapshot = assertDefined(mission.fence.outOfScope.get(path), `out-of-scope change to ${path}`);
    const [uri, old] = [uriIn(workRoot, path), snapshotUri(workRoot, { mission: mission.id, snapshot, path })];
    const actions = [...fixes, show];
    if (!existsSync(uri.fsPath))
      return { kind, uri: old, lines: TOP, message: vscode.l10n.t('Deleted. {0}', message), actions };
    const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
    const [before, now] = [await this.original(old, snapshot, path), open?.getText() ?? (await textOnDisk(uri))];
    const lines = before === undefined || now === undefined ? [] : changedLines(before, now);
    return { kind, uri, lines: lines.length > 0 ? lines : TOP, message, actions };
  }

  private original(uri: vscode.Uri, snapshot: string, path: string): Promise<string | undefined> {
    const read = async (): Promise<string | undefined> => {
      const bytes = (await fileAt(this.view, snapshot, path)) ?? new Uint8Array();
      if (bytes.length > MAX_BYTES) return undefined;
      // If the file is not UTF-8, let the editor decode it according to its settings.
      return utf8(bytes) ?? (await vscode.workspace.openTextDocument(uri)).getText();
    };
    const text = this.originals.get(uri.query) ?? read().catch(() => undefined);
    this.originals.set(uri.query, text);
    return text;
  }

  private async typing(): Promise<Flag[]> {
    const { mission, workRoot } = this.view;
    const flags: Flag[] = [];
    for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
      const path = pathIn(workRoot, document.uri);
      if (!path || mission.fence.outOfScope.has(path) || pathAccessIn(mission)(path) !== 'forbidden') continue;
      const saved = await textOnDisk(document.uri);
      flags.push({
        kind: 'typing',
        uri: document.uri,
        lines: saved === undefined ? TOP : changedLines(saved, document.getText()),
        message: vscode.l10n.t(
          "You are editing a file that is forbidden to the mission's agents. What you save stays.",
        ),
        actions: [allowAction(mission.id, path)],
      });
    }
    return flags;
  }
}

/** Returns undefined if the file is missing, large or not UTF-8. */
async function textOnDisk({ fsPath }: vscode.Uri): Promise<string | undefined> {
  try {
    const stats = await stat(fsPath);
    return stats.isFile() && stats.size <= MAX_BYTES ? utf8(await readFile(fsPath)) : undefined;
  } catch {
    return undefined;
  }
}

function utf8(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
