import type { CommandHandlers } from '../../../engine/command-handlers';
import type { DELIVERY_COMMANDS } from '../model/commands';
import { apply } from './apply';
import { commit } from './commit';
import { previewOrDiscard } from './discard';
import { trustHooks } from './git-hooks';
import { restoreBackup } from './restore-backup';
import { switchToBranch } from './switch';
import { redo, undo } from './undo';

export const DELIVERY_HANDLERS: CommandHandlers<typeof DELIVERY_COMMANDS> = {
  undo,
  redo,
  restore: restoreBackup,
  apply,
  async commit(session, { branch }) {
    const { text } = await commit(session, branch);
    const unproven = session.mission.proof ? '' : 'The mission is not done, so these commits are not proven.\n';
    return { text: `${text}\n${unproven}"longhaul switch" puts you on it, and "longhaul pr" opens a pull request.` };
  },
  switch: switchToBranch,
  trust_hooks: trustHooks,
  discard: previewOrDiscard,
  repair: () => ({ text: 'The snapshots are checked.' }),
};
