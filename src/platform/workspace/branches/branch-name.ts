import { UserError } from '../../../lib/user-error';
import { git } from '../git';
import type { Repository } from '../repository';

/** Throws unless git can create a new branch with this name. */
export async function refuseBadBranch({ root }: Repository, branch: string): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const linesOf = async (...args: string[]): Promise<string[]> =>
    (await git(args, { cwd: root, okExitCodes: [1] })).toString().split('\n');

  const isReserved = /^-|^(HEAD|@)$|\0/.test(branch);
  if (isReserved || (await linesOf('check-ref-format', '--normalize', ref))[0] !== ref) {
    throw new UserError(`${JSON.stringify(branch)} is not a valid branch name. Use one such as longhaul/add-refunds.`);
  }
  // A branch with no commit yet has no ref, but a commit on it would move the HEAD that names it.
  const checkedOut = (await linesOf('worktree', 'list', '--porcelain')).map((line) => line.replace(/^branch /, ''));
  const taken = [...(await linesOf('for-each-ref', '--format=%(refname)', 'refs/heads')), ...checkedOut];
  if (taken.includes(ref)) throw new UserError(`The branch ${branch} exists already. Choose another name.`);
  const clash = taken.find((other) => other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`));
  if (clash !== undefined) {
    throw new UserError(
      `Git cannot have ${branch} beside the branch ${clash.replace('refs/heads/', '')}. Choose another name.`,
    );
  }
}
