import { oneLine, someOf } from '../../../lib/text';
import { messageOf, UserError } from '../../../lib/user-error';
import { commandEnvironment } from '../commands/environment';
import { inputOf, type RawPath, readableOf } from '../files/raw-paths';
import { fieldsOf, git } from '../git';
import type { Repository } from '../repository';
import { headOf, hooklessGit, lineOf } from './linked-worktree';
import { currentBranch, tipOf } from './mission-branch';

export interface SwitchRequest {
  branch: string;
  /** True if the folder has the branch's changes already, as uncommitted work. */
  hasResult: boolean;
  /** See `Committed`. */
  beforeHooks?: string;
}

/** A file in which the index differs from a tree. `index` and `tree` are records for `update-index --index-info`. */
interface IndexDifference {
  path: RawPath;
  index: string;
  tree: string;
}

/**
 * Switches the owner's folder to a branch, and returns the paths that are then uncommitted. Git refuses to switch over
 * uncommitted files, even if the branch has the same content, unless the index has the branch's version. So that version
 * is staged first, and git then leaves those files as they are on disk. For all other files, git's own checks apply.
 */
export async function switchBranch(
  home: Repository,
  { branch, hasResult, beforeHooks }: SwitchRequest,
): Promise<string[]> {
  const tip = await tipOf(home, branch);
  if (!tip) throw new UserError(`The branch ${branch} is gone. Make one with "longhaul commit".`);
  if ((await currentBranch(home)) !== branch) {
    await refuseOrphaning(home);
    const present = hasResult ? await presentChanges(home, branch, tip) : [];
    const stage = (records: string[]): Promise<Buffer> =>
      hooklessGit(['update-index', '--add', '--replace', '-z', '--index-info'], {
        cwd: home.root,
        input: inputOf(records),
      });
    try {
      await stage(present.map(({ tree }) => tree));
      const env = { ...commandEnvironment(process.env, []), LC_ALL: 'C', GIT_LITERAL_PATHSPECS: '0' };
      await git(['switch', '--quiet', '--no-guess', '--no-overwrite-ignore', branch], { cwd: home.root, env });
    } catch (error) {
      // A failing post-checkout hook makes git fail after it has switched.
      if ((await currentBranch(home)) !== branch) {
        await stage(present.map(({ index }) => index)).catch(() => undefined);
        const advice = hasResult ? '' : ' To merge the result with your edits, run "longhaul apply" first.';
        throw new UserError(`Nothing was changed, because git refused: ${oneLine(messageOf(error), 600)}.${advice}`);
      }
    }
    if (beforeHooks) await takeHooksChanges(home, present, beforeHooks);
  }
  return [...(await statusOf(home)).keys()].map(readableOf);
}

/** Throws if HEAD is detached at a commit that no ref holds, since only the reflog would still lead to it. */
async function refuseOrphaning(home: Repository): Promise<void> {
  if ((await currentBranch(home)) !== undefined) return;
  const args = ['rev-list', '--max-count=1', 'HEAD', '--not', '--branches', '--tags', '--remotes'];
  if ((await git(args, { cwd: home.root })).length > 0)
    throw new UserError(
      'Nothing was changed, because your HEAD has commits that are on no branch. Keep them with "git branch NAME", and try again.',
    );
}

/**
 * Gives the branch's version to each file that a commit hook rewrote, as a formatter does. A file is replaced only if it
 * is exactly what was handed to the hook, which the snapshots hold too.
 */
async function takeHooksChanges(home: Repository, present: IndexDifference[], beforeHooks: string): Promise<void> {
  const call = { cwd: home.root };
  // Git may have pruned the tree, since no ref holds it.
  const output = await hooklessGit(['diff', '-z', '--name-only', '--no-renames', beforeHooks, '--'], call).catch(
    () => undefined,
  );
  if (!output) return;
  const [edited, status] = [new Set(fieldsOf(output, 'latin1')), await statusOf(home)];
  const paths = present.map(({ path }) => path).filter((path) => status.get(path) === ' M' && !edited.has(path));
  await hooklessGit(['checkout-index', '--force', '--index', '-z', '--stdin'], { ...call, input: inputOf(paths) });
}

/** Lists the files that the branch changes and that have uncommitted changes in the folder. */
async function presentChanges(home: Repository, branch: string, tip: string): Promise<IndexDifference[]> {
  const call = { cwd: home.root };
  const head = await headOf(home);
  // The owner may have committed since, so the branch's own changes are those since the fork.
  const fork = head && lineOf(await git(['merge-base', head, tip], { ...call, okExitCodes: [1] }));
  const from = fork || lineOf(await git(['mktree'], call));
  const changed = new Set(fieldsOf(await git(['diff-tree', '-r', '-z', '--name-only', from, tip], call), 'latin1'));
  const status = await statusOf(home);
  const present = (await indexAgainst(home, tip)).filter(({ path }) => changed.has(path) && status.has(path));
  // A staged version that is neither committed nor on disk exists only in the index.
  const staged = present.filter(({ path }) => /^[MARCT][^ ]|U/.test(status.get(path) ?? ''));
  if (staged.length === 0) return present;
  const names = someOf(
    staged.map(({ path }) => readableOf(path)),
    10,
  );
  throw new UserError(
    `Nothing was changed, because switching to ${branch} would lose what you have staged in ${names}. ` +
      'Stage those files as they are now, or unstage them, and try again.',
  );
}

async function indexAgainst({ root }: Repository, commit: string): Promise<IndexDifference[]> {
  const fields = fieldsOf(await git(['diff-index', '--cached', '-z', '--no-renames', commit], { cwd: root }), 'latin1');
  return fields.flatMap((field, at) => {
    if (at % 2 === 1) return [];
    const [treeMode, indexMode, treeId, indexId] = field.slice(1).split(' ');
    const path = fields[at + 1] ?? '';
    return { path, tree: `${treeMode} ${treeId}\t${path}`, index: `${indexMode} ${indexId}\t${path}` };
  });
}

/** Returns the two status letters of each uncommitted file. */
async function statusOf({ root }: Repository): Promise<Map<RawPath, string>> {
  const output = await hooklessGit(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'], {
    cwd: root,
  });
  return new Map(fieldsOf(output, 'latin1').map((record) => [record.slice(3), record.slice(0, 2)]));
}
