import type { CommandHandlers } from '../../../engine/command-handlers';
import type { PLANNING_COMMANDS } from '../model/commands';
import { amend } from './amend';

export const PLANNING_HANDLERS: CommandHandlers<typeof PLANNING_COMMANDS> = { amend };
