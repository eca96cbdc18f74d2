import { Command } from 'commander';
import { version } from '../../../package.json';
import { printable } from '../../lib/write-markdown';

export type Json = { json?: boolean };

export const program = new Command('longhaul')
  .description('Runs long coding missions. Done means proven, whatever the model does.')
  .version(version)
  .configureOutput({ outputError: (text, write) => write(printable(text)) })
  .exitOverride();

/** An action's result is the exit code. */
export function exits<Args extends unknown[]>(
  action: (...args: Args) => Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await action(...args);
  };
}

export function command(usage: string, description: string): Command {
  return program.command(usage).description(description).option('--json', 'print JSON');
}

/** For a command whose arguments leave no place for the mission's id. */
export function ofMission(usage: string, description: string): Command {
  return command(usage, description).option('-m, --mission <id>', 'by default the newest');
}
