import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { findRepository, type Repository } from '../../../platform/workspace/repository';

/** A `.git` that git does not accept may be half made, or the owner may be about to trust it. */
const RETRY_MS = 10_000;

/** The repositories of the open folders. Git is asked once a folder, and again when its `.git` comes or goes. */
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
    // What is wrong with git is said when the owner starts a mission.
    const repository = await findRepository(folder).catch(() => undefined);
    this.known.set(folder, { hasGit, repository, until: hasGit && !repository ? Date.now() + RETRY_MS : Infinity });
    return repository;
  }
}

export function openFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}
