import { isTemporary, pathOf, type Place } from './paths';
import { afterOptions, isOption, setOf } from './words';

/** A git command, parsed into its subcommand (`verb`), its arguments and the effect of its global options. */
export interface GitCommand {
  verb: string;
  args: string[];
  /** True if a global option, such as `-c`, could make git run another program. */
  hasRiskyOptions: boolean;
  /** True if both the git directory and the work tree are in a temporary folder. */
  isTemporaryRepo: boolean;
}

const OPTIONS_WITH_VALUES = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env', '--attr-source'];
const HARMLESS_SETTING = /^(color\.[\w.]+|core\.quotepath|user\.(name|email))=|^core\.pager=(cat)?$/i;

const READ_ONLY_VERBS =
  setOf(`status diff log show blame annotate grep shortlog describe rev-parse rev-list ls-files ls-tree
  cat-file merge-base name-rev show-ref show-branch for-each-ref diff-tree diff-files diff-index range-diff cherry
  check-ignore check-attr check-ref-format count-objects whatchanged version var`);
const FILTERS = /^--(list|contains|no-contains|merged|no-merged|points-at)(=|$)|^-[arv]*l[arv]*$/;
const LIST_STYLES =
  /^--(all|remotes|verbose|show-current|(no-)?(color|column|abbrev)|sort|format)(=|$)|^-([arvi]+|n\d*)$/;

/** For each subcommand that can either read or write, a test for the arguments with which it only reads. */
const READ_ONLY_FORMS = new Map<string, (args: string[]) => boolean>([
  ['branch', isListing],
  ['tag', isListing],
  ['stash', ([action]) => action === 'list' || action === 'show'],
  ['worktree', ([action]) => action === 'list'],
  ['sparse-checkout', ([action]) => action === 'list'],
  ['bisect', ([action]) => action === 'log'],
  ['notes', ([action = 'list']) => action === 'list' || action === 'show'],
  ['submodule', ([action = 'status']) => action === 'status' || action === 'summary'],
  ['reflog', (args) => !args.some((arg) => /^(expire|delete|drop|write)$/.test(arg))],
  ['remote', (args) => args[0] === 'get-url' || args.every((arg) => arg === '-v' || arg === '--verbose')],
  ['symbolic-ref', (args) => args.filter((arg) => !/^(-q|--quiet|--short)$/.test(arg)).length === 1],
  ['config', isReadingConfig],
  ['apply', (args) => args.some((arg) => /^--(check|stat|numstat)$/.test(arg)) && !args.includes('--apply')],
  ['clean', isDryRun],
  ['add', isDryRun],
  ['rm', isDryRun],
]);

export function readGit(words: string[], place: Place, variables: ReadonlyMap<string, string>): GitCommand {
  const start = afterOptions(words, 1, OPTIONS_WITH_VALUES);
  const paths = new Map([
    ['--git-dir', variables.get('GIT_DIR')],
    ['--work-tree', variables.get('GIT_WORK_TREE')],
  ]);
  let { folder } = place;
  let hasRiskyOptions = false;
  for (let index = 1; index < start; index++) {
    const word = words[index] ?? '';
    const [option = ''] = word.split('=', 1);
    const value = (OPTIONS_WITH_VALUES.includes(word) ? words[++index] : word.slice(option.length + 1)) ?? '';
    if (option === '-C') folder = pathOf(folder, value);
    else if (paths.has(option)) paths.set(option, value);
    else if (option === '-c') hasRiskyOptions ||= !HARMLESS_SETTING.test(value);
    else hasRiskyOptions ||= !/^(-P|--no-[a-z-]+|--[a-z]+-pathspecs|--version)$/.test(option);
  }
  const isTemporaryRepo = [...paths.values()].every((path) => isTemporary({ ...place, folder }, path ?? '.'));
  return { verb: words[start] ?? 'version', args: words.slice(start + 1), hasRiskyOptions, isTemporaryRepo };
}

/** True if the command does not change the repository. It may still write a file or run a program. */
export function leavesRepoUnchanged({ verb, args }: GitCommand): boolean {
  return READ_ONLY_VERBS.has(verb) || (READ_ONLY_FORMS.get(verb)?.(args) ?? false);
}

export function isReadOnlyGit(command: GitCommand): boolean {
  const letters = command.verb === 'grep' ? 'O' : '';
  const isRisky = (arg: string): boolean => isOption(arg, letters, ['output', 'ext-diff', 'open-files-in-pager']);
  return leavesRepoUnchanged(command) && !command.hasRiskyOptions && !command.args.some(isRisky);
}

/** True if `git branch` or `git tag` only lists. Without a filter such as `--list`, a name argument creates a ref. */
function isListing(args: string[]): boolean {
  const isFiltered = args.some((arg) => FILTERS.test(arg));
  return args.every((arg, index) =>
    arg.startsWith('-')
      ? FILTERS.test(arg) || LIST_STYLES.test(arg)
      : isFiltered || /^--(sort|format)$/.test(args[index - 1] ?? ''),
  );
}

function isReadingConfig(args: string[]): boolean {
  const rest = args.filter((arg) => !/^--(global|local|system|show-origin|show-scope|bool|int)$/.test(arg));
  return (
    /^(--get(-all|-regexp)?|--list|-l|get|list)$/.test(rest[0] ?? '') ||
    (rest.length === 1 && /^\w+\./.test(rest[0] ?? ''))
  );
}

function isDryRun(args: string[]): boolean {
  const options = args.slice(0, afterOptions(args, 0));
  const isCancelled = args.some((arg) => arg === '-e' || isOption(arg, '', ['no-dry-run', 'exclude']));
  return !isCancelled && options.some((arg) => /^(--dry-run|-[dfxXrAq]{0,6}n[dfxXrAq]{0,6})$/.test(arg));
}
