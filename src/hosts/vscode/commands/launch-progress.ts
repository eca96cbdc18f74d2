import * as vscode from 'vscode';
import { showMessage } from '../ui/messages';
import { withOpenFileButton } from './file-problems';

/** Shows progress while a mission starts or resumes, and then the runner's notices. */
export async function showLaunch(root: string, launch: Promise<string[]>): Promise<void> {
  const notices = await vscode.window.withProgress({ location: { viewId: 'longhaul.progress' } }, () =>
    withOpenFileButton(root, launch),
  );
  for (const notice of notices) showMessage('info', notice);
}
