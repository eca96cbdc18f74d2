import { WHEN } from '../../core/command-declaration';
import { openPage } from '../../hosts/vscode/commands/documents';
import type { EditorCommands } from '../../hosts/vscode/commands/editor-command';

export const NOTES_EDITOR_COMMANDS: EditorCommands = {
  openNotes: {
    title: 'Open Notes',
    icon: 'notebook',
    when: WHEN.hasMission,
    run: (longhaul) => openPage(longhaul, 'NOTES.md'),
  },
};
