import { escapeRegExp } from '../lib/text';

/**
 * The runner's messages are worded for the terminal, and journals store them that way. Each entry is a phrase that
 * names a flag or a command, with the editor's wording for it. `{}` stands for an id or a name. Only whole phrases are
 * replaced, so a command that the owner is asked to approve is shown unchanged.
 */
const PHRASES: [terminal: string, editor: string][] = [
  // Budgets and starting
  ['Resume with a higher one (--max-{}).', 'Resume with a higher one.'],
  ['limit the mission with --max-tokens', 'give the mission a budget of tokens'],
  [', and pass {} when you start a mission', '. Only the person who starts a mission may choose that'],
  ['needs a goal: longhaul run "your goal", or --goal FILE', 'needs a goal'],
  ['Start one with: longhaul run "your goal"', 'Begin with "Longhaul: Start Mission".'],
  ['start from it with "longhaul run --goal"', 'open it and run "Start Longhaul Mission from This File"'],
  ['Give it with --plan instead', 'Use "Longhaul: Start Mission from Another Tool\'s Plan" instead'],
  ['Carry it on with: longhaul resume {}', 'Carry it on from the Missions view.'],
  ['rebuilds it from them: longhaul resume {}', 'rebuilds it from them.'],
  [
    'Follow it with "longhaul log --follow", end it with "longhaul pause", or give a new mission a worktree of its own with --worktree',
    'Let it finish, pause it, or use "Longhaul: Start Mission in a Worktree"',
  ],

  // Where to look
  ['"longhaul list --all" shows their ids', 'The Missions view lists them'],
  ['"longhaul status" lists them', 'The Progress view lists them'],
  ['"longhaul pitfalls" lists them', 'The Pitfalls view lists them'],
  ['"longhaul harness" lists them', 'The Pitfalls view lists them'],
  ['"longhaul evidence {}" shows why', 'The Events view has its output'],
  ['"longhaul diff" shows its changes', '"longhaul diff" in a terminal shows its changes'],

  // Steering and results
  [', as --yes allows', ', since the mission runs unattended'],
  [', as --yes does', ', since the mission runs unattended'],
  ['as they stand with "longhaul amend"', 'as they stand with "Longhaul: Amend Plan from Its Files"'],
  ['"longhaul gate" proves the present one', '"Longhaul: Run the Gate" proves the present one'],
  ['"longhaul restart" gives it', '"Longhaul: Restart from Notes" gives it'],
  ['End it first with "longhaul stop {}"', 'Stop it first'],
  ['"longhaul commit" can still save', '"Longhaul: Commit Slices to a Branch" can still save'],
  ['with "longhaul apply --mission {}" first', 'with "Longhaul: Apply to My Folder" first'],
  ['run "longhaul apply" first', 'run "Longhaul: Apply to My Folder" first'],
  [
    '"longhaul switch" puts you on it, and "longhaul pr" opens a pull request.',
    'You can now switch to it, or create a pull request.',
  ],
  ['run "longhaul trust-hooks"', 'run "Longhaul: Let Git Hooks Run the Mission\'s Files"'],
  ['Name one with --remote.', 'Name one with "longhaul push --remote" in a terminal.'],
  ['Make one with "longhaul commit"', 'Make one with "Longhaul: Commit Slices to a Branch"'],
  [
    'Save that with "longhaul commit -m {}", or give it up with --discard-work',
    'Save that with "Longhaul: Commit Slices to a Branch", or delete it again and discard the work too',
  ],
  ['"longhaul discard" gives that up', '"Longhaul: Delete Mission" can give that up'],
  ['"longhaul merge" brings them in', '"longhaul merge" in a terminal brings them in'],
  ['Name one: longhaul merge BRANCH', 'Check one out first.'],
  ['`longhaul accept ID`', '"Accept the Undone Change"'],
  ['"longhaul accept {}" puts back', '"Accept the Undone Change" puts back'],
  ['`longhaul backups`', '"Longhaul: Restore a File from a Backup"'],
  ['`longhaul restore ID`', '"Longhaul: Restore a File from a Backup"'],
  ['"longhaul restore {}" brings', '"Longhaul: Restore a File from a Backup" brings'],
  ['"longhaul backups" lists them', '"Longhaul: Restore a File from a Backup" lists them'],

  // Pitfalls
  ['Make it a rule with: longhaul pitfalls promote {}', 'The Pitfalls view can make it a rule.'],
  ['Remove it first: longhaul remove-rule {}', 'Remove it first, with "Longhaul: Remove Rule".'],
  ['Choose another --name', 'Choose another name'],
  ['needs a --pattern or a --command', 'needs a pattern or a command'],

  // MCP servers, which only a terminal can change once a mission has begun
  ['cannot use MCP servers. Leave out --mcp', 'cannot use MCP servers. Choose none'],
  ['"longhaul mcp" lists those that are, and', '"longhaul mcp" in a terminal lists those that are, and'],
  ['See it with "longhaul mcp" and', 'In a terminal, see it with "longhaul mcp" and'],
  ['which "longhaul mcp" names', 'which "longhaul mcp" in a terminal names'],
  ['or resume with --no-mcp', 'or resume in a terminal with --no-mcp'],
  ['and resume with --mcp', 'and resume in a terminal with --mcp'],

  // The router
  ['Serve with --yes', 'Start the router as Unattended'],
  ['"longhaul serve --stop" ends it', '"Longhaul: Stop Router" ends it'],
  ['Give it to "longhaul serve" as a variable', 'Give it with "Longhaul: Set Channel Secrets"'],
  ['lies in a folder of --allow', "lies in one of the router's allowed folders"],
  ['Details: longhaul status {}', 'The Progress view has the details.'],
  ['Details: longhaul router {}', 'The Inbox has the details.'],
  ['See why: longhaul router {}', 'The Inbox says why.'],
  ['See why: longhaul router', 'The Inbox says why.'],
];

export const REWORDINGS: [RegExp, string][] = PHRASES.map(([terminal, editor]) => {
  return [new RegExp(terminal.split('{}').map(escapeRegExp).join('[\\p{L}\\p{N}_-]+'), 'gu'), editor];
});

/**
 * Rewords a message from the runner, the router or the CLI, replacing flags and commands with the editor's equivalents.
 */
export function inEditorWords(text: string): string {
  if (!text.includes('longhaul ') && !text.includes('--')) return text;
  return REWORDINGS.reduce((reworded, [pattern, editor]) => reworded.replace(pattern, editor), text);
}
