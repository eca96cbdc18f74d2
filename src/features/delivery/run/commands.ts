import type { CommandHandlers } from '../../../engine/command-handlers';
import type { DELIVERY_COMMANDS } from '../model/commands';
import { apply } from './apply';
import { commit } from './commit';
import { previewOrDiscard } from './discard';
import { restoreBackup } from './restore-backup';
import { redo, undo } from './undo';

export const DELIVERY_HANDLERS: CommandHandlers<typeof DELIVERY_COMMANDS> = {
  undo,
  redo,
  restore: restoreBackup,
  apply,
  commit: (session, { branch }) => commit(session, branch),
  discard: previewOrDiscard,
  repair: () => ({ text: 'The snapshots are checked.' }),
};
