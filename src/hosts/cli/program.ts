import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import type { CliHelp } from '../../core/command-declaration';
import { printable } from '../../lib/write-markdown';

export type Json = { json?: boolean };

export const program = new Command('longhaul')
  .description('Runs long coding missions. Done means proven, whatever the model does.')
  .version(version)
  .configureOutput({ outputError: (text, write) => write(printable(text)) })
  .exitOverride();

/** Wraps an action whose result is the exit code. */
export function exits<Args extends unknown[]>(
  action: (...args: Args) => Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await action(...args);
  };
}

/** The help of each visible subcommand, in the order in which they were added. */
export const helpEntries = new Map<Command, CliHelp>();

/** Adds a subcommand that has no options yet. */
export function subcommand(help: CliHelp): Command {
  const added = program.command(help.usage).description(help.description);
  helpEntries.set(added, help);
  return added;
}

/** Adds a subcommand that takes `--json`. */
export function command(help: CliHelp): Command {
  return subcommand(help).option('--json', 'print JSON');
}

/** Adds a subcommand that takes `--json` and `--mission`, for when the operands leave no place for the mission's id. */
export function ofMission(help: CliHelp): Command {
  return command(help).option('-m, --mission <id>', 'by default the newest');
}

/** A repeatable option whose value is a list of absolute paths. */
export function filesOption(name: string, description?: string): Option {
  const collect = (file: string, earlier: string[] = []): string[] => [...earlier, resolve(file)];
  return new Option(`--${name} <file>`, description).argParser(collect);
}

/** A repeatable option that takes the number of an item. */
export function itemsOption(name: string, description?: string): Option {
  return new Option(`--${name} <n>`, description).argParser((typed: string, earlier: number[] = []) => {
    if (!/^\d+$/.test(typed)) throw new InvalidArgumentError('Give the number that "longhaul status" shows.');
    return [...earlier, Number(typed)];
  });
}
