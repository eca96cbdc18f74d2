import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { openFolders } from '../mission/repositories';

/** Returns a file's path relative to `root`, with forward slashes, or undefined if it is outside. */
export function pathIn(root: string, uri: vscode.Uri): string | undefined {
  return uri.scheme === 'file' ? below(root, real(uri.fsPath))?.replaceAll(sep, '/') : undefined;
}

/**
 * Returns the URI of a file in the repository. `root` is a real path, but the folder may have been opened through a
 * symbolic link, and VS Code would treat the two spellings as different files.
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

/** Resolves symbolic links, even in the path of a file that does not exist. */
function real(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
  }
}
