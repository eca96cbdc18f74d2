import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { uriIn } from '../../../hosts/vscode/documents/paths';
import { UserError } from '../../../lib/user-error';
import { removeRule, reviewHarness } from './harness';
import { addPitfall, deletePitfall, editPitfall, sharePitfall } from './pitfalls';
import { promotePitfall } from './promote';

export const PITFALLS_EDITOR_COMMANDS: EditorCommands = {
  openProjectPitfalls: { title: 'Open Project Pitfalls', icon: 'go-to-file', run: openProjectPitfalls },
  addPitfall: { title: 'Add Pitfall', icon: 'add', run: addPitfall },
  editPitfall: { title: 'Edit Pitfall', icon: 'edit', run: editPitfall },
  deletePitfall: { title: 'Delete Pitfall', icon: 'trash', run: deletePitfall },
  promotePitfall: { title: 'Promote Pitfall to a Rule', icon: 'arrow-up', run: promotePitfall },
  sharePitfall: { title: 'Share Pitfall Across Projects', run: sharePitfall },
  removeRule: { title: 'Remove Rule', icon: 'trash', run: removeRule },
  reviewHarness: { title: 'Review Harness', icon: 'checklist', run: reviewHarness },
};

async function openProjectPitfalls({ pitfalls }: Longhaul): Promise<void> {
  const file = uriIn((await pitfalls.current()).root, AGENT_FOLDER.pitfalls);
  if (!existsSync(file.fsPath))
    throw new UserError(
      vscode.l10n.t('There is no {0}. The first pitfall or mission makes one.', AGENT_FOLDER.pitfalls),
    );
  await vscode.window.showTextDocument(file);
}
