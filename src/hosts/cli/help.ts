import type { Command } from 'commander';
import { HELP_GROUPS } from '../../core/command-declaration';
import { didYouMean } from '../../lib/suggestion';
import { UserError } from '../../lib/user-error';
import { helpEntries, program } from './program';

const ABOUT = `
Examples:
  longhaul run "Move checkout to the v2 client" --forbid src/payments
  longhaul log --follow
  longhaul help run

Commands act on the repository of the current folder, and [id] defaults to its
newest mission. Set the model with OPENAI_BASE_URL, OPENAI_API_KEY and
LONGHAUL_MODEL, or an installed agent with LONGHAUL_AGENT. Exit codes: 0 done,
1 not done, 2 bad usage, input or configuration, 3 waiting for a person.`;

/** Groups and orders the subcommands, and adds their examples. Call it after the last one has been added. */
export function arrangeHelp(): void {
  for (const [each, { group, examples = [] }] of helpEntries) {
    each.helpGroup(`${group}:`);
    addExamples(each, each.name(), examples);
    for (const inner of each.commands) {
      const own = examples.filter((example) => example.startsWith(`${inner.name()} `));
      addExamples(inner, each.name(), own);
    }
  }
  const order = helpOrder();
  (program.commands as Command[]).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  // Commander's own help command reads only the first word of "help pitfalls promote".
  program
    .commandsGroup('Help:')
    .command('help [command...]')
    .description("show a command's options and examples")
    .action((words: string[]) => words.reduce(commandIn, program).help());
  program
    .addHelpText('after', ABOUT)
    .configureHelp({ subcommandTerm: (each) => `${each.name()} ${each.usage().replace('[options]', '').trim()}` });
}

/** Orders the subcommands by group, and then as they were added, except where one sets `after`. */
function helpOrder(): Command[] {
  const entries = HELP_GROUPS.flatMap((group) => [...helpEntries].filter(([, help]) => help.group === group));
  const following = (name: string | undefined): Command[] =>
    entries.filter(([, { after }]) => after === name).flatMap(([each]) => [each, ...following(each.name())]);
  return following(undefined);
}

function addExamples(each: Command, name: string, examples: string[]): void {
  const lines = examples.map((example) => `  longhaul ${name} ${example}`);
  if (lines.length > 0) each.addHelpText('after', `\nExamples:\n${lines.join('\n')}`);
}

function commandIn(parent: Command, word: string): Command {
  const known = parent.createHelp().visibleCommands(parent);
  const found = known.find((each) => each.name() === word || each.aliases().includes(word));
  if (found) return found;
  const names = known.map((each) => each.name());
  throw new UserError(`There is no command "${word}".${didYouMean(word, names)}`);
}
