import type { Command } from 'commander';
import type { CommandOf } from '../../app/commands';
import { command, exits, itemsOption, type Json } from '../../hosts/cli/program';
import { steer } from '../../hosts/cli/steer';

interface ApprovalFlags {
  always?: boolean;
  provisional?: boolean;
  askCommands?: boolean;
  item?: number[];
}

export function addSteeringCommands(): void {
  withApprovalOptions(
    command({ usage: 'approve [id]', description: 'say yes to the open question', group: 'Steer it' }),
  ).action(exits((id: string | undefined, flags: ApprovalFlags & Json) => steer(id, approvalOf(flags), flags)));
}

export function withApprovalOptions(approve: Command): Command {
  return approve
    .option('--provisional', 'go on while the first slice waits for your review')
    .option('--ask-commands', 'with no sandbox, ask before a command outside the safe list')
    .option('--always', 'allow such commands for the rest of the mission')
    .addOption(itemsOption('item', 'accept only this item of the question; repeatable'));
}

export function approvalOf({ always, item, provisional, askCommands }: ApprovalFlags): CommandOf<'approve'> {
  const options = { ...(provisional && { provisional }), ...(askCommands && { askCommands }) };
  return { type: 'approve', always, item, options };
}
