import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { findRepository, type Repository } from '../../../platform/workspace/repository';

/** A `.git` that git rejects is tried again after this long: it may be incomplete, or not yet trusted. */
const RETRY_MS = 10_000;

/** Caches the repository of each open folder. Git is asked again when a folder's `.git` appears or disappears. */
export class OpenRepositories {
  private readonly known = new Map<string, { hasGit: boolean; repository?: Repository; until: number }>();

  async list(): Promise<Repository[]> {
    const found = await Promise.all(openFolders().map(({ uri }) => this.of(uri.fsPath)));
    return [...new Map(found.flatMap((each) => (each ? [[each.root, each] as const] : []))).values()];
  }

  private async of(folder: string): Promise<Repository | undefined> {
    const hasGit = existsSync(join(folder, '.git'));
    const known = this.known.get(folder);
    if (known && known.hasGit === hasGit && Date.now() < known.until) return known.repository;
    // Problems with git are reported when the owner starts a mission.
    const repository = await findRepository(folder).catch(() => undefined);
    this.known.set(folder, { hasGit, repository, until: hasGit && !repository ? Date.now() + RETRY_MS : Infinity });
    return repository;
  }
}

export function openFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}
