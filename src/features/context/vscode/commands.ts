import { WHEN } from '../../../core/command-declaration';
import { preview } from '../../../hosts/vscode/commands/documents';
import type { EditorCommands } from '../../../hosts/vscode/commands/editor-command';
import { detailUri } from '../../../hosts/vscode/documents/detail-documents';
import type { Longhaul } from '../../../hosts/vscode/longhaul';

export const CONTEXT_EDITOR_COMMANDS: EditorCommands = {
  showContext: { title: 'Show Context', when: WHEN.hasMission, run: showContext },
};

/** Shows the latest context checks, or the one with this index. */
async function showContext({ follower }: Longhaul, index: unknown): Promise<void> {
  const { mission } = await follower.current();
  await preview(detailUri(mission.id, { kind: 'context', id: typeof index === 'number' ? String(index + 1) : '' }));
}
