import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { openFolders } from '../mission/repositories';

/** A file's path as the mission names it, or undefined when it lies outside the repository. */
export function pathIn(root: string, uri: vscode.Uri): string | undefined {
  return uri.scheme === 'file' ? below(root, real(uri.fsPath))?.replaceAll(sep, '/') : undefined;
}

/**
 * The address of a repository's file. `root` is a real path, while a folder may have been opened through a symbolic
 * link, and the editor would take the two spellings for two files.
 */
export function uriIn(root: string, path: string): vscode.Uri {
  const file = join(root, path);
  for (const { uri } of openFolders()) {
    const inside = below(real(uri.fsPath), file);
    if (inside) return vscode.Uri.file(join(uri.fsPath, inside));
  }
  return vscode.Uri.file(file);
}

function below(folder: string, file: string): string | undefined {
  const path = relative(folder, file);
  return path && path.split(sep)[0] !== '..' && !isAbsolute(path) ? path : undefined;
}

/** Also for a file that does not exist, yet or any more. */
function real(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
  }
}
