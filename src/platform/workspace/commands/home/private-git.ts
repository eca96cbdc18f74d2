import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { lineOf } from '../../branches/linked-worktree';
import type { Withholding } from '../../credentials/withhold';
import { attempt } from '../../files/attempt';
import { contains } from '../../files/paths';
import { git } from '../../git';
import { lruCache } from '../../lru-cache';
import type { Repository } from '../../repository';
import type { Rule } from '../sandbox-rules';
import { linkTree, makeFolder } from './links';
import { privateFolderOf } from './packages';
import type { PrivateHome } from './private-home';
import { writeIfChanged } from './write-if-changed';

/**
 * Stands in for git on the `PATH`. Where a repository's git data is read-only, `git config` and the question of where
 * hooks go are answered from a copy, so that an install script succeeds and changes nothing of the owner's.
 */
const WRAPPER = `#!/bin/sh
git= rest=$PATH:
while [ -n "$rest" ]; do
  file=\${rest%%:*}/git rest=\${rest#*:}
  if [ "$file" -ef "$0" ]; then git=; elif [ -z "$git" ] && [ -f "$file" ] && [ -x "$file" ]; then git=$file; fi
done
[ -n "$git" ] || git=$(command -pv git)

name= folder=. last=
for word; do
  case $last in
    -C) case $word in /*) folder=$word ;; *) folder=$folder/$word ;; esac ;;
    -c) ;;
    *) case $word in --git-dir*) break ;; -*) ;; *) name=$word && break ;; esac ;;
  esac
  last=$word
done
case "$name $* " in
  'config '* | 'rev-parse '*' --git-path hooks '*)
    real=$(cd "$folder" 2>/dev/null && data=$("$git" rev-parse --git-common-dir 2>/dev/null) && cd "$data" && pwd -P)
    copy=\${0%/*/*}/copies$real
    if [ -n "$real" ] && [ ! -w "$real/config" ] && mkdir -p "$copy/hooks" "$copy/info" 2>/dev/null; then
      for entry in objects refs packed-refs reftable; do [ -h "$copy/$entry" ] || ln -s "$real/$entry" "$copy/"; done
      [ "$copy/config" -nt "$real/config" ] || { cp "$real/config" "$copy/$$" && mv -f "$copy/$$" "$copy/config"; }
      export GIT_COMMON_DIR="$copy"
    fi 2>/dev/null ;;
esac
exec "$git" "$@"
`;

/** For each work tree, the folder of hooks that no diff shows, if there is one. */
const prepared = lruCache<{ hooks?: string }>(8);

/** Lets git, Git LFS and the installers of hooks work in a work tree whose git data is read-only. */
export async function privateGit(repository: Repository, { places }: Withholding): Promise<PrivateHome> {
  const { commonDir } = repository;
  const folder = await privateFolderOf(repository);
  const [wrapper, lfsSettings, own] = [join(folder, 'bin/git'), join(folder, 'lfs.config'), join(folder, 'git')];
  writeIfChanged(wrapper, WRAPPER);
  const [ownHooks, copies] = [join(folder, 'hooks'), join(folder, 'copies')];
  for (const each of [own, ownHooks, copies]) makeFolder(each);
  // A copy made by a command that may read git's logins holds them, so it is kept where the others cannot look.
  const isRedacted = places.some(({ path }) => path === join(commonDir, 'config'));
  const source =
    process.platform === 'linux' ? join(commonDir, 'longhaul/git', isRedacted ? 'redacted' : 'whole') : copies;
  mkdirSync(source, { recursive: true, mode: 0o700 });
  const hasLfs = existsSync(join(commonDir, 'lfs'));
  if (hasLfs) writeIfChanged(lfsSettings, `[lfs]\n\tstorage = ${JSON.stringify(join(own, 'lfs'))}\n`);
  const { hooks } = await prepared(`${folder} ${repository.root} ${hasLfs}`, async () => {
    if (hasLfs) await linkTree(commonDir, own, { linked: ['lfs/objects/*/*/*'] });
    return { hooks: await unseenHooks(repository) };
  });

  // Some installers write hooks without asking git where. Only bubblewrap can show them another folder.
  const mounted = (process.platform === 'linux' ? [join(commonDir, 'hooks'), hooks ?? ''] : []).filter(isRealFolder);
  return {
    rules: [
      { access: 'writable', path: own },
      { access: 'writable', path: copies, source },
      ...mounted.map((path): Rule => ({ access: 'writable', path, source: ownHooks })),
    ],
    redirect(env) {
      // The condition keeps the setting from the repositories that a project's tests make.
      const pattern = commonDir.replace(/[\\*?[]/g, '\\$&');
      const keys = hasLfs ? [pattern, `${pattern}/`].map((each) => `includeIf.gitdir:${each}.path`) : [];
      const count = Number(env.GIT_CONFIG_COUNT) || 0;
      const settings = keys.flatMap((key, index): [string, string][] => [
        [`GIT_CONFIG_KEY_${count + index}`, key],
        [`GIT_CONFIG_VALUE_${count + index}`, lfsSettings],
        ['GIT_CONFIG_COUNT', String(count + index + 1)],
      ]);
      return { ...env, ...Object.fromEntries(settings), PATH: [dirname(wrapper), env.PATH].join(delimiter) };
    },
  };
}

/** Returns the folder from which git runs hooks, if it is an ignored one in the work tree, as husky's is. */
async function unseenHooks({ root }: Repository): Promise<string | undefined> {
  const call = { cwd: root, env: { GIT_LITERAL_PATHSPECS: '0' }, okExitCodes: [1, 128] };
  const named = lineOf(await git(['config', '--path', 'core.hooksPath'], call));
  const folder = resolve(root, named);
  if (!named || !contains(root, folder)) return undefined;
  return lineOf(await git(['check-ignore', join(folder, 'pre-commit')], call)) ? folder : undefined;
}

/** A link is left out, since it usually leads to tracked hooks, which a command may edit like any other file. */
function isRealFolder(path: string): boolean {
  return attempt(() => realpathSync.native(path) === path && statSync(path).isDirectory()) ?? false;
}
