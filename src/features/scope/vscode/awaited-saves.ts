import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Mission } from '../../../core/mission';
import type { Action } from '../../../hosts/vscode/ui/actions';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { describeAwaitedSaves } from '../model/fence/policy';

const MAX_BUTTONS = 3;

interface SaveRequest {
  label: string;
  icon: string;
  alert: 'needs-you';
  reason: string;
  actions: Action[];
}

/** Returns what the status bar, the Progress view and a notification show while unsaved files hold an agent up. */
export function awaitedSaves({ fence: { awaitedSaves: paths } }: Mission, root: string): SaveRequest | undefined {
  const reason = describeAwaitedSaves(paths, vscode.l10n.t);
  if (reason === undefined) return undefined;
  return {
    label: vscode.l10n.t('Unsaved {0}', plain(posix.basename(paths[0] ?? ''), 30)),
    icon: 'save',
    alert: 'needs-you',
    reason,
    actions: paths.slice(0, MAX_BUTTONS).map((path) => ({
      title: vscode.l10n.t('Open {0}', plain(path)),
      icon: 'go-to-file',
      command: 'vscode.open',
      args: [uriIn(root, path)],
    })),
  };
}
