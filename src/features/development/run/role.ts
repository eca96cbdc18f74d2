import type { RoleSpec } from '../../../engine/role-turn';
import { read } from '../../../engine/tools/read';
import { recall } from '../../../engine/tools/recall';
import { search } from '../../../engine/tools/search';
import { note } from '../../notes/run/note-tool';
import { edit } from '../../scope/run/tools/edit';
import type { FileToolContext } from '../../scope/run/tools/file-context';
import { revert } from '../../scope/run/tools/revert';
import { shell, type ShellContext } from '../../scope/run/tools/shell';
import { stop } from '../../scope/run/tools/stop';
import { write } from '../../scope/run/tools/write';
import { delegate, type DelegateContext } from '../../supervision/run/tools/delegate';
import development from './development.md';
import { handoff, type HandoffContext } from './handoff-tool';

export const DEVELOPMENT: RoleSpec<ShellContext & FileToolContext & HandoffContext & DelegateContext> = {
  role: 'development',
  prompt: development,
  tools: [read, search, write, edit, revert, shell, stop, note, recall, delegate, handoff],
  reminder: 'Go on with a tool, or call handoff if the assignment is finished.',
};
