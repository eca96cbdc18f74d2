import { type GitCommand, leavesRepoUnchanged } from './git-command';
import { coversRepoOrHome, isGitData, type Place } from './paths';
import { afterOptions, FOUND_PROCESSES, isOption, programOf, setOf } from './words';

/** The reason why a command is refused as destructive. */
export interface Harm {
  why: string;
  /** The length, in words, that an allow-list entry needs to override the refusal: it must include the harmful part. */
  words: number;
}

const RESTORE_ADVICE = 'To take a file back, run `git show HEAD:path > path`';
const NO_COMMIT_ADVICE = 'Longhaul records each slice itself, so there is no need to stage or commit';
const ARCHIVE_ADVICE =
  'For another version, unpack it in a temporary folder: `git archive REV | tar -x -C /tmp/folder`';
const TEMP_REPO_ADVICE = 'to try git out, use `cd "$(mktemp -d)" && git init && ...`';

/**
 * Destructive subcommands, their effect and a safe alternative. With `argument`, only a matching argument does harm.
 */
const GIT_HARMS: [verbs: string, effect: string, instead: string, argument?: RegExp][] = [
  ['reset restore checkout-index read-tree', "can throw away the owner's uncommitted or staged work", RESTORE_ADVICE],
  [
    'checkout switch bisect sparse-checkout',
    "moves the owner's HEAD or overwrites uncommitted work",
    `${RESTORE_ADVICE}; for a whole version, \`git archive REV | tar -x -C /tmp/folder\``,
  ],
  ['clean', "deletes the owner's untracked files too", 'Remove the files that you made by name, with `rm`'],
  ['stash', "takes away the owner's uncommitted work or changes their stash", ARCHIVE_ADVICE],
  ['push send-pack', 'publishes work, which only the owner does', 'Leave the changes in the work tree'],
  ['add stage commit update-index', "changes the owner's index or history", `${NO_COMMIT_ADVICE}; ${TEMP_REPO_ADVICE}`],
  ['rm mv', "changes the owner's index", `Use plain \`rm\` or \`mv\`: ${NO_COMMIT_ADVICE}`],
  [
    'merge rebase pull cherry-pick revert am filter-branch filter-repo',
    "moves the owner's branch",
    'Edit the files instead; `git show REV` prints what a commit changed',
  ],
  ['branch tag update-ref symbolic-ref replace notes', "changes the owner's branches or other refs", NO_COMMIT_ADVICE],
  ['prune', 'deletes history that the owner could still recover', 'Leave the upkeep of git to the owner'],
  ['gc', 'deletes history that the owner could still recover', 'Leave the upkeep of git to the owner', /^--pr/],
  [
    'reflog',
    'deletes history that the owner could still recover',
    'Leave the upkeep of git to the owner',
    /^(expire|delete|drop)$/,
  ],
  ['worktree', "changes the owner's worktrees or branches", ARCHIVE_ADVICE, /^(remove|prune|move|-[bB])$/],
  ['submodule', "can throw away the owner's work in a submodule", RESTORE_ADVICE, /^(deinit|add|--force|-f|--remote)$/],
  ['remote', "changes the owner's remotes", 'Leave them to the owner', /^(remove|rm|rename|set-url|prune)$/],
  [
    'fetch',
    "moves the owner's branches",
    'Fetch without a destination, and read FETCH_HEAD',
    /^\+?[\w./*-]+:(?!\/\/|refs\/remotes\/)[\w./*-]+$/,
  ],
  ['apply', "changes the owner's index", 'Run `git apply` without that option', /^(--index|--cached|--3way|-3)$/],
];

const REMOVERS = setOf('rm unlink shred rimraf trash trash-put');
const KILLERS = setOf('pkill killall killall5 skill kill-port fkill stop-process');
const SHUTDOWN_PROGRAMS = setOf('shutdown reboot halt poweroff');

export const GIT_DATA_REFUSAL =
  "Changing or removing `.git` is refused: it holds the owner's history. Work on the files outside it, and if git reports a lock, wait and try again.";

export function gitHarmOf(command: GitCommand): Harm | undefined {
  const { verb, args } = command;
  const [, effect, instead, argument] = GIT_HARMS.find(([verbs]) => verbs.split(' ').includes(verb)) ?? [];
  if (!effect || command.isTemporaryRepo || leavesRepoUnchanged(command) || /^(--help|-h)$/.test(args[0] ?? ''))
    return undefined;
  const index = argument ? args.findIndex((arg) => argument.test(arg)) : -1;
  if (argument && index < 0) return undefined;
  const name = argument ? `${verb} ${args[index]?.slice(0, 60)}` : verb;
  return { why: `\`git ${name}\` is refused: it ${effect}. ${instead}.`, words: index + 3 };
}

/** True if `git <verb>` is destructive without any special argument, so that allowing that prefix allows the harm. */
export function namesGitHarm(verb: string): boolean {
  return GIT_HARMS.some(([verbs, , , argument]) => !argument && verbs.split(' ').includes(verb));
}

/** Detects a command that removes the repository or a home folder, kills unrelated processes, or stops the machine. */
export function harmOf(words: string[], place: Place): Harm | undefined {
  return removal(words, place) ?? killing(words) ?? shutdown(words);
}

function removal(words: string[], place: Place): Harm | undefined {
  const program = programOf(words);
  if (!REMOVERS.has(program) && program !== 'mv') return undefined;
  const isRecursive = program !== 'rm' || words.some((word) => isOption(word, 'rR', ['recursive']));
  const destination = program !== 'mv' ? -1 : words.includes('-t') ? words.indexOf('-t') + 1 : words.length - 1;
  for (const [index, word] of words.entries()) {
    if (index === 0 || word === '' || word.startsWith('-')) continue;
    if (isGitData(place, word)) return { why: GIT_DATA_REFUSAL, words: index + 1 };
    if (index !== destination && (isRecursive || word.endsWith('*')) && coversRepoOrHome(place, word)) {
      const why = `Removing or moving the whole repository or home folder is refused: the owner's work is there. Name the files or folders that you mean.`;
      return { why, words: index + 1 };
    }
  }
  return undefined;
}

function killing(words: string[]): Harm | undefined {
  const named = killingWords(words);
  const why =
    "Killing processes by name, by port or all at once is refused: it can end the owner's editor and servers. To end a job of yours, call stop with its id. Within one command, keep the id of what you start (`cmd & pid=$!; ...; kill $pid`).";
  return named > 0 ? { why, words: named } : undefined;
}

/** Returns `Harm.words` for a command that kills processes by name, by port or all at once, and 0 for any other. */
function killingWords(words: string[]): number {
  const program = programOf(words);
  if (program === 'fuser') return words.findIndex((word) => isOption(word, 'k', ['kill'])) + 1;
  if (program === 'taskkill') return words.findIndex((word) => /^(\/\/?|-)(im|fi)$/i.test(word)) + 1;
  if (program !== 'kill' && !KILLERS.has(program)) return 0;
  if (words[1] === '-0' || words[1] === '-l') return 0;
  if (words.some((word) => word.includes(FOUND_PROCESSES))) return program === 'kill' ? Infinity : 1;
  // As the first of several arguments, `-1` is a signal. As the last, it means every process.
  if (program === 'kill') return words.lastIndexOf('-1') > (words.length > 2 ? 1 : 0) ? words.lastIndexOf('-1') + 1 : 0;
  const isByParent = program === 'pkill' && words.at(-2) === '-P' && words.at(-1) !== '1';
  return isByParent && afterOptions(words, 1, ['-P']) === words.length ? 0 : 1;
}

function shutdown(words: string[]): Harm | undefined {
  const program = programOf(words);
  const isManager = /^(systemctl|loginctl|launchctl|init|telinit)$/.test(program);
  const action = isManager
    ? words.findIndex((word) => /^(poweroff|reboot|halt|suspend|hibernate|0|6)$/.test(word))
    : -1;
  if (!SHUTDOWN_PROGRAMS.has(program) && action < 0) return undefined;
  const why =
    "Stopping or restarting the machine is refused: it ends the owner's work and this mission. If a restart is needed, say so in your handoff.";
  return { why, words: Math.max(action, 0) + 1 };
}
