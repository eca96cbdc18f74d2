import { command, exits, itemsOption } from '../../hosts/cli/program';
import { steer } from '../../hosts/cli/steer';

export function addSteeringCommands(): void {
  command({ usage: 'approve [id]', description: 'say yes to the open question', group: 'Steer it' })
    .option('--provisional', 'go on while the first slice waits for your review')
    .option('--ask-commands', 'with no sandbox, ask before a command outside the safe list')
    .option('--always', 'allow such commands for the rest of the mission')
    .addOption(itemsOption('item', 'accept only this item of the question; repeatable'))
    .action(exits(approve));
}

function approve(
  id: string | undefined,
  flags: { json?: boolean; always?: boolean; provisional?: boolean; askCommands?: boolean; item?: number[] },
): Promise<number> {
  const { always, item, provisional, askCommands } = flags;
  const options = { ...(provisional && { provisional }), ...(askCommands && { askCommands }) };
  return steer(id, { type: 'approve', always, item, options }, flags);
}
