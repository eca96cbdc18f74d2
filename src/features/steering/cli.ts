import type { Command } from 'commander';
import type { CommandOf } from '../../app/commands';
import { command, exits, itemsOption, type Json } from '../../hosts/cli/program';
import { numberOption } from '../../hosts/cli/run-options';
import { steer } from '../../hosts/cli/steer';

interface ApprovalFlags {
  always?: boolean;
  provisional?: boolean;
  askCommands?: boolean;
  maxCost?: number;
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
    .addOption(
      numberOption('--max-cost <n>', 'maxCost', 'pause at this cost in US dollars, in place of the present cap'),
    )
    .option('--always', 'allow such commands for the rest of the mission')
    .addOption(itemsOption('item', 'accept only this item of the question; repeatable'));
}

export function approvalOf({ always, item, provisional, askCommands, maxCost }: ApprovalFlags): CommandOf<'approve'> {
  const options = {
    ...(provisional && { provisional }),
    ...(askCommands && { askCommands }),
    ...(maxCost && { maxCost }),
  };
  return { type: 'approve', always, item, options };
}
