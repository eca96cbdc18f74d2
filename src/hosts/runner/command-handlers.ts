import { THREADS_HANDLERS, withRoutedCommit } from '../../addons/threads/run/commands';
import type { OWNER_COMMANDS } from '../../app/commands';
import type { CommandHandlers } from '../../engine/command-handlers';
import { checkedText } from '../../engine/owner-text';
import { CONTEXT_HANDLERS } from '../../features/context/run/commands';
import { DELIVERY_HANDLERS } from '../../features/delivery/run/commands';
import { PLANNING_HANDLERS } from '../../features/planning/run/commands';
import { REVIEW_HANDLERS } from '../../features/review/run/commands';
import { SCOPE_HANDLERS } from '../../features/scope/run/commands';
import { STEERING_HANDLERS } from '../../features/steering/run/commands';
import { SUPERVISION_HANDLERS } from '../../features/supervision/run/commands';
import { VALIDATION_HANDLERS } from '../../features/validation/run/commands';
import { approve, reject } from './answers';

/** The type makes a declared command without a handler a compile error. */
export const COMMAND_HANDLERS: CommandHandlers<typeof OWNER_COMMANDS> = {
  ...STEERING_HANDLERS,
  ...SCOPE_HANDLERS,
  ...PLANNING_HANDLERS,
  ...VALIDATION_HANDLERS,
  ...CONTEXT_HANDLERS,
  ...SUPERVISION_HANDLERS,
  ...DELIVERY_HANDLERS,
  ...REVIEW_HANDLERS,
  ...THREADS_HANDLERS,

  // These three involve more than one feature.
  approve: (session, command) => approve(session, { ...command, unattended: command.unattended ?? false }),
  reject: (session, command) => reject(session, { ...command, text: checkedText(command.text) }),
  commit: withRoutedCommit(DELIVERY_HANDLERS.commit),
};
