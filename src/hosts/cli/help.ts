import type { Command } from 'commander';
import { didYouMean } from '../../lib/suggestion';
import { UserError } from '../../lib/user-error';

/** The commands in the order of the help, under their headings, each with its examples. */
const GROUPS: Record<string, Record<string, string[]>> = {
  'Start a mission': {
    run: [
      '"Move checkout to the v2 client" --forbid src/payments',
      '--goal GOAL.md --yes --detach --max-minutes 240',
      '--goal GOAL.md --contract contract.md --features features.json --worktree',
    ],
    resume: ['--max-minutes 600'],
    doctor: [],
    init: [],
    check: ['--contract contract.md --features features.json'],
    import: ['.factory'],
    mcp: [],
  },
  'Follow it': {
    status: ['--json'],
    log: ['--follow', '--all'],
    report: [],
    evidence: ['E12'],
  },
  'Keep several': {
    list: ['--all'],
    archive: ['move-checkout'],
    unarchive: [],
    delete: ['move-checkout --dry-run'],
  },
  'Steer it': {
    approve: [],
    reject: ['"Split the second feature in two"'],
    say: ['"Keep the old export names"'],
    pause: [],
    stop: [],
  },
  'Review its work': {
    diff: ['S2', '--strays'],
    comment: ['"Round here, not in the caller" --at src/cart.js:12'],
    undo: ['S3 --dry-run'],
    rewind: ['S2'],
    redo: [],
    backups: ['.env'],
    restore: ['B3', '.env --as .env.old'],
    apply: ['--remove'],
    commit: ['checkout-v2'],
    merge: ['main'],
    push: [],
    discard: [],
  },
  'Scope and proof': {
    allow: ['src/payments/README.md'],
    forbid: ['"migrations/**"'],
    revert: ['legacy/cart.js'],
    accept: ['E12'],
    try: ['VAL-CART-001'],
    waive: ['VAL-CART-004 "The payment sandbox is down"'],
    exclude: ['"rounds a half up"'],
    amend: [],
    gate: [],
  },
  'On a server': {
    executor: ['~/shop'],
  },
  'Start missions from events': {
    serve: ['--yes --detach', '--stop'],
    inbox: ['"Totals must be in cents" --follow', '--to task-1 "Keep the old export names"'],
    router: ['T12', 'task-1 --json'],
  },
  'When it struggles': {
    context: ['--ask'],
    compact: ['--now'],
    restart: ['--dry-run'],
    advisor: ['"Why does the refund test hang?"'],
    committee: [],
    reassign: ['--role acceptance'],
    pitfalls: [
      'list',
      'add "Never parse a price as a float" --path src/money',
      'edit PF3 --fix "Convert each price with toCents"',
      'promote PF3 --pattern parseFloat --path src/money',
      'promote PF3 --as guidance',
    ],
    harness: [],
    'remove-rule': [],
  },
};

const ABOUT = `
Examples:
  longhaul run "Move checkout to the v2 client" --forbid src/payments
  longhaul log --follow
  longhaul help run

Commands act on the repository of the current folder, and [id] defaults to its
newest mission. Set the model with OPENAI_BASE_URL, OPENAI_API_KEY and
LONGHAUL_MODEL. Exit codes: 0 done, 1 not done, 2 bad usage, input or
configuration, 3 waiting for a person.`;

/** Call it once every command has been added. */
export function arrangeHelp(program: Command): void {
  const named = (name: string): Command[] => program.commands.filter((each) => each.name() === name);
  const entries = Object.entries(GROUPS).flatMap(([heading, commands]) =>
    Object.entries(commands).flatMap(([name, examples]) => named(name).map((each) => ({ each, heading, examples }))),
  );
  for (const { each, heading, examples } of entries) {
    each.helpGroup(`${heading}:`);
    addExamples(each, each.name(), examples);
    for (const inner of each.commands) {
      const own = examples.filter((example) => example.startsWith(`${inner.name()} `));
      addExamples(inner, each.name(), own);
    }
  }
  const order = entries.map(({ each }) => each);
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
