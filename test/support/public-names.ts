// Prints, as JSON, the names that people's scripts, key bindings and settings files depend on.
// It is a program of its own, because importing the CLI's entry point runs the CLI.
import type { Command } from 'commander';
import config from '../../media/schemas/config.json';
import manifest from '../../package.json';
import { program } from '../../src/hosts/cli/program';

/** Each way to spell a visible command, alone and with each of its options, such as `run --allow <value>`. */
function usagesUnder(parent: Command, prefix = ''): string[] {
  const help = parent.createHelp();
  return help.visibleCommands(parent).flatMap((command) => {
    const path = `${prefix}${command.name()}`;
    const options = help.visibleOptions(command).flatMap(({ short, long, required, argChoices }) => {
      const values = argChoices?.map((choice) => ` ${choice}`) ?? [required ? ' <value>' : ''];
      const flags = [short, long].filter((flag) => flag && !['-h', '--help'].includes(flag));
      return flags.flatMap((flag) => values.map((value) => `${path} ${flag}${value}`));
    });
    const aliases = command.aliases().map((alias) => `${prefix}${alias}`);
    return [path, ...aliases, ...options, ...usagesUnder(command, `${path} `)];
  });
}

function keysUnder({ properties = {} }: { properties?: object }, prefix = ''): string[] {
  return Object.entries(properties).flatMap(([key, inner]) => [prefix + key, ...keysUnder(inner, `${prefix}${key}.`)]);
}

// The build inlines the prompts, and none is needed here.
require.extensions['.md'] = (module) => (module.exports = '');
program.configureOutput({ writeOut: () => undefined });
process.argv = [process.execPath, 'longhaul', '--version'];
void import('../../src/hosts/cli/main').then(() => {
  const names = {
    cli: usagesUnder(program),
    palette: manifest.contributes.commands.map(({ command }) => command),
    settings: [manifest.contributes.configuration].flat().flatMap((section) => keysUnder(section)),
    config: keysUnder(config),
  };
  console.log(JSON.stringify(names, null, 2));
});
