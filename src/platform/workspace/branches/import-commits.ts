import { git } from '../git';
import type { Repository } from '../repository';
import type { Changes } from './branch-files';
import { type Committer, commitTree, isSigning, messageText, optionsOf } from './committer';
import { lineOf } from './linked-worktree';

/** `git fast-import` commits to a ref, but does not write one that is reset at the end. */
const REF = 'refs/longhaul/import';

/** Makes a chain of commits, and returns their ids. It needs no index or files, moves no ref, and runs no hook. */
export async function importCommits(
  repository: Repository,
  committer: Committer,
  parent: string | undefined,
  commits: { message: string; changes: Changes }[],
): Promise<string[]> {
  if (commits.length === 0) return [];
  const run = async (args: string[], input?: Buffer): Promise<string> =>
    lineOf(await git([...optionsOf(committer), ...args], { cwd: repository.root, env: committer.env, input }));
  const [author, by] = await Promise.all([run(['var', 'GIT_AUTHOR_IDENT']), run(['var', 'GIT_COMMITTER_IDENT'])]);
  const stream = commits.flatMap(({ message, changes }, index) => {
    const text = messageText(message);
    const head = `commit ${REF}\nmark :1\nauthor ${author}\ncommitter ${by}\ndata ${Buffer.byteLength(text)}\n${text}`;
    const from = index === 0 && parent ? `from ${parent}\n` : '';
    return [Buffer.from(head + from), Buffer.from(`${fileCommands(changes)}\nget-mark :1\n`, 'latin1')];
  });
  const input = Buffer.concat([...stream, Buffer.from(`reset ${REF}\n\ndone\n`)]);
  const ids = (await run(['-c', 'core.ignoreCase=false', 'fast-import', '--quiet', '--done'], input)).split('\n');
  if (!isSigning(committer)) return ids;

  // `git fast-import` cannot sign.
  const signed: string[] = [];
  for (const [index, { message }] of commits.entries()) {
    const parents = [signed.at(-1) ?? parent ?? []].flat();
    signed.push(await commitTree(repository, committer, { tree: `${ids[index]}^{tree}`, parents, message }));
  }
  return signed;
}

/** Removals come first, since a folder may take a file's place. */
function fileCommands(changes: Changes): string {
  const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const removed = [...changes].flatMap(([path, entry]) => (entry ? [] : `D ${quoted(path)}\n`));
  const written = [...changes].flatMap(([path, entry]) =>
    entry ? `M ${entry.mode} ${entry.id} ${quoted(path)}\n` : [],
  );
  return [...removed, ...written].join('');
}
