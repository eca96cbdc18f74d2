import { ownerCommand } from '../../../core/command-declaration';

export const PLANNING_COMMANDS = [
  ownerCommand(
    'amend',
    {},
    {
      cli: {
        usage: 'amend [id]',
        description: "apply your edits to an approved plan's files",
        group: 'Scope and proof',
      },
    },
  ),
];
