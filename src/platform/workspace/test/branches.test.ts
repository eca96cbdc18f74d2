import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { commitSlices } from '../branches/commits';
import { dataFolderOf, workFolderOf } from '../../store/layout';
import { addWorktree, removeWorktree } from '../branches/worktree';
import type { Watch } from '../workspace';
import { fresh, open, refuses, withEnvironment } from './open';

type Opened = ReturnType<typeof fresh>;
const WATCH = { fence: { allow: [], forbid: ['a.log'] }, reserved: true };
const TEN_LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n';

function sh(cwd: string, command: string) {
  return execFileSync('sh', ['-ec', command], { cwd, encoding: 'latin1', stdio: 'pipe' });
}

/** Every file and link below a folder but git's own, with its mode and its bytes or target. */
function picture(root: string, folder = ''): string[] {
  const at = (path: string) => Buffer.from(`${root}/${path}`, 'latin1');
  return fs.readdirSync(at(folder), 'latin1').flatMap((name) => {
    const path = folder + name;
    const found = fs.lstatSync(at(path));
    if (name === '.git') return [];
    if (found.isDirectory()) return picture(root, `${path}/`);
    return `${path} ${found.mode} ${found.isFile() ? fs.readFileSync(at(path), 'hex') : fs.readlinkSync(at(path))}`;
  });
}

function stateOf({ root, repository }: Opened) {
  const data = ['HEAD', 'index'].map((name) => join(repository.gitDir, name)).filter(fs.existsSync);
  return {
    files: picture(root),
    data: data.map((file) => fs.readFileSync(file, 'hex')),
    refs: sh(root, 'git for-each-ref; git stash list; git worktree list --porcelain'),
  };
}

function addHook(folder: string, name: string, code: string) {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, name), `#!/bin/sh\n${code}\n`, { mode: 0o755 });
}

/** A test with a data folder, a temporary folder and a git identity of its own. */
function isolated(test: (data: string) => Promise<void>) {
  return () => {
    const data = scratchFolder();
    const config = join(scratchFolder({ config: '[user]\nname = Owner\nemail = owner@example.invalid\n' }), 'config');
    const variables = { XDG_DATA_HOME: data, TMPDIR: data, GIT_CONFIG_GLOBAL: config, GIT_CONFIG_NOSYSTEM: '1' };
    return withEnvironment(variables, () => test(data));
  };
}

describe("a mission's worktree", () => {
  it(
    "holds the owner's present work to the byte, and changes nothing of theirs",
    isolated(async (data) => {
      const files = {
        a: 'a\n',
        b: 'b\n',
        gone: '',
        'linked/x': '',
        grown: '',
        '.agent/plan': '',
        '.gitignore': '*.log\n',
      };
      const home = await open(scratchRepository({ ...files, '.gitattributes': '* text=auto\n' }));
      sh(
        home.root,
        `echo s >a; git stash -q; git -c protocol.file.allow=always submodule -q add '${scratchRepository({ s: 's' })}' sub
       echo staged >a; echo >forced.log; git add -f a forced.log; echo more >>a; printf 'b\\r\\n' >b; chmod 700 b
       rm gone grown; mkdir grown; echo >grown/in; mv linked real; ln -s real linked; ln -s nowhere dangling
       echo >"$(printf 'odd\\377')"; echo >中文; echo edited >sub/s; echo >sub/new; git init -q nested; echo >nested/n`,
      );
      for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change']) {
        addHook(join(home.root, '.git/hooks'), hook, `touch '${data}/hook-ran'`);
      }
      const before = stateOf(home);
      const worktree = await addWorktree(home.repository, { id: 'm-1', copy: [] });
      assert.match(worktree.root.slice(data.length), /^\/longhaul\/worktrees\/f-\w+-[0-9a-f]{8}\/m-1$/);
      assert.deepEqual(
        picture(worktree.root),
        before.files.filter((file) => !file.startsWith('.agent/')),
      );
      assert.equal(git(worktree.root, 'branch', '--show-current'), '');
      assert.equal(await (await open(worktree.root)).snapshot(), await home.snapshot());
      assert.match(git(worktree.root, 'ls-files', '--others'), /^sub\/s$/m);

      await removeWorktree(home.repository, worktree.root);
      assert.deepEqual(stateOf(home), before);
      assert.deepEqual(fs.readdirSync(data, { recursive: true }), ['longhaul', 'longhaul/worktrees']);
    }),
  );

  it(
    'takes only the chosen ignored files, also before the first commit',
    isolated(async () => {
      const chosen = ['.env', 'app/x.local', 'cache/deep/c', 'data/a.db', 'nested/y.local'];
      const others = ['.agent/z.local', 'data/b.txt', 'node_modules/m/index.js'];
      const home = fresh({
        ...Object.fromEntries([...chosen, ...others].map((path) => [path, path])),
        '.gitignore': '.env\n*.local\ncache\ndata/\nnode_modules\n',
        'nested/.gitignore': '*.local\n',
      });
      git(home.root, 'init', '-q', 'nested');
      const { root } = await addWorktree(home.repository, {
        id: 'm',
        copy: ['.env', '*.local', 'cache/', 'data/*.db'],
      });
      assert.deepEqual(
        picture(root)
          .map((file) => file.split(' ')[0])
          .sort(),
        [...chosen, '.gitignore', 'nested/.gitignore'].sort(),
      );
      assert.equal(git(home.root, 'for-each-ref'), '');
    }),
  );

  it(
    'takes the ignored files that .worktreeinclude names',
    isolated(async () => {
      const home = fresh({
        ...Object.fromEntries(['.env', 'app/.env', '.env.live', 'data/a.db', 'data/b.txt'].map((path) => [path, ''])),
        '.gitignore': '.env*\ndata/\n',
        '.worktreeinclude': '# Local settings\r\n.env*\r\n!.env.live\r\n/data/*.db\r\n',
      });
      const { root } = await addWorktree(home.repository, { id: 'm', copy: [] });
      assert.equal(git(root, 'ls-files', '--others', '--ignored', '--exclude-standard'), '.env\napp/.env\ndata/a.db\n');
    }),
  );

  it(
    'starts from a linked worktree in the middle of a merge',
    isolated(async () => {
      const main = scratchRepository({ a: 'a\n' });
      const folder = join(scratchFolder(), 'side');
      sh(main, `git worktree add -q '${folder}'; echo main >a; git commit -qam Main`);
      sh(folder, 'echo side >a; git commit -qam Side; git merge main || true');
      const { root } = await addWorktree((await open(folder)).repository, { id: 'm', copy: [] });
      assert.deepEqual(picture(root), picture(folder));
      assert.equal(git(root, 'status', '--short'), ' M a\n');
    }),
  );

  it(
    'leaves nothing behind when it cannot be made',
    isolated(async (data) => {
      const home = await open(scratchRepository({ a: '' }));
      const add = (id: string, ...copy: string[]) => addWorktree(home.repository, { id, copy });
      sh(
        home.root,
        `git update-index --add --cacheinfo 160000,${'1'.repeat(40)},sub; mkdir sub; echo 'gitdir: lost' >sub/.git`,
      );
      const before = stateOf(home);
      await refuses(add('m'), /could not be made: .*not a git repository/);
      await refuses(add('../m'), /cannot name a worktree/);
      await refuses(add('m', '../secret'), /inside the repository/);
      await withEnvironment({ XDG_DATA_HOME: join(home.root, 'data') }, () => refuses(add('m'), /Set XDG_DATA_HOME/));
      await withEnvironment({ XDG_DATA_HOME: join(scratchFolder({ file: '' }), 'file') }, () =>
        refuses(add('m'), /ENOTDIR/),
      );
      assert.deepEqual(stateOf(home), before);
      assert.deepEqual(fs.readdirSync(data), []);
    }),
  );

  it(
    'is the only thing that is removed, even when it is damaged or gone',
    isolated(async () => {
      const home = await open(scratchRepository({ a: '' }));
      const add = () => addWorktree(home.repository, { id: 'm', copy: [] });
      const { root } = await add();
      await refuses(add(), /exists already/);
      const [own, unplugged] = [join(dirname(root), 'own'), join(scratchFolder(), 'unplugged')];
      sh(home.root, `git worktree add -q '${own}'; git worktree add -q '${unplugged}'; rm -r '${unplugged}'`);
      for (const folder of [home.root, own, dirname(root), join(root, 'a')]) {
        await refuses(removeWorktree(home.repository, folder), /not a worktree that Longhaul made/);
      }
      await refuses(removeWorktree(fresh().repository, root), /not a worktree that Longhaul made/);

      fs.rmSync(root, { recursive: true });
      await add();
      sh(root, `rm .git; ln -s '${home.root}' home; mkdir locked; echo >locked/x; chmod 500 locked`);
      // A worktree is found by the path that its mission stored, wherever new ones are made by now.
      await withEnvironment({ XDG_DATA_HOME: scratchFolder() }, () => removeWorktree(home.repository, root));
      await removeWorktree(home.repository, root);
      assert.deepEqual(fs.readdirSync(dirname(root)), ['own']);
      assert.deepEqual(fs.readdirSync(join(home.root, '.git/worktrees')), ['own', 'unplugged']);
      assert.ok(fs.existsSync(join(home.root, 'a')));
    }),
  );

  it("lies in the platform's data folder", () => {
    assert.equal(dataFolderOf('linux', { XDG_DATA_HOME: 'relative' }, '/home/a'), '/home/a/.local/share');
    assert.equal(dataFolderOf('darwin', {}, '/Users/a'), '/Users/a/Library/Application Support');
    assert.equal(workFolderOf('darwin', {}, '/Users/a'), '/Users/a/.local/share/longhaul');
    assert.equal(workFolderOf('win32', { LOCALAPPDATA: 'D:\\Local' }, 'C:\\Users\\a'), 'D:\\Local\\longhaul');
    assert.equal(dataFolderOf('win32', { LOCALAPPDATA: 'D:\\Local' }, 'C:\\Users\\a'), 'D:\\Local');
    assert.equal(dataFolderOf('win32', {}, 'C:\\Users\\a'), 'C:\\Users\\a\\AppData\\Local');
  });
});

describe('a commit for each slice', () => {
  async function slice(home: Opened, message: string, command: string, watch?: Watch) {
    const from = await home.snapshot(watch);
    sh(home.root, command);
    const to = await home.snapshot(watch);
    return { message, from, to, paths: (await home.changes(from, to)).map(({ path }) => path) };
  }

  function commitAll(home: Opened, slices: Awaited<ReturnType<typeof slice>>[], branch = 'work') {
    const commits = slices.map(({ message, ...move }) => ({ message, moves: [move] }));
    return commitSlices(home.repository, { snapshotDir: home.snapshotDir, branch, commits });
  }

  it(
    "holds the slice's change and none of the owner's",
    isolated(async (data) => {
      const home = await open(scratchRepository({ shared: TEN_LINES, own: '', gone: '', 'folder/x': '', tool: '' }));
      sh(home.root, 'echo s >own; git stash -q; echo staged >own; git add own; sed -i.b s/^1$/owner/ shared; rm *.b');
      const message = '--amend $(id)\n\n# Not a comment\n-m 中文';
      const first = await slice(
        home,
        message,
        'sed -i.b s/^10$/slice/ shared; rm *.b gone; echo >saved; chmod +x tool',
      );
      const slices = [
        { ...first, paths: first.paths.filter((path) => path !== 'saved') },
        await slice(home, 'Nothing', 'true'),
        await slice(home, ' ', `rm -r folder; ln -s tool folder; echo >':(top)*'; echo >-n`),
      ];
      const before = stateOf(home);
      const { commits, notices } = await commitAll(home, slices);

      assert.deepEqual(notices, []);
      assert.deepEqual(commits, git(home.root, 'rev-list', '--reverse', 'main..work').trim().split('\n'));
      const shown = commits.map((id) => git(home.root, 'show', '--no-renames', '--name-status', '--format=%an|%B', id));
      assert.deepEqual(shown, [
        `Owner|${message}\n\n\nD\tgone\nM\tshared\nM\ttool\n`,
        'Owner|Slice 3\n\n\nA\t-n\nA\t:(top)*\nA\tfolder\nD\tfolder/x\n',
      ]);
      assert.equal(git(home.root, 'show', 'work:shared'), TEN_LINES.replace('10', 'slice'));
      assert.match(git(home.root, 'ls-tree', 'work', 'folder', 'tool'), /^120000 .*\n100755 /);
      git(home.root, 'branch', '-D', 'work');
      assert.deepEqual(stateOf(home), before);
      assert.deepEqual(fs.readdirSync(data), []);
    }),
  );

  it(
    'says which files are committed whole or left out',
    isolated(async () => {
      const home = await open(scratchRepository({ clash: 'a\n' }));
      sh(home.root, 'echo owner >clash; echo owner >draft; git init -q nested; echo >nested/n; echo a.log >.gitignore');
      const change = 'for f in clash draft nested/n a.log; do echo slice >>$f; done; head -c 20000001 /dev/zero >big';
      const watched = await slice(home, 'Change', `${change}; mkdir .agent; echo >.agent/a; echo >>.git/config`, WATCH);
      const { notices } = await commitAll(home, [watched]);
      assert.deepEqual(
        notices.map((notice) => /^In "Change", (\S+ is \w+ \w+)/.exec(notice)?.[1]),
        ['nested is a repository', 'a.log is left out', 'clash is committed whole', 'draft is committed whole'],
      );
      assert.equal(git(home.root, 'diff', '--name-only', 'main', 'work'), 'big\nclash\ndraft\n');
      assert.equal(git(home.root, 'cat-file', '-s', 'work:big'), '20000001\n');
      assert.equal(git(home.root, 'show', 'work:clash'), 'owner\nslice\n');
    }),
  );

  it(
    "goes through the owner's line endings and filters",
    isolated(async () => {
      const home = await open(scratchRepository({ old: 'a\r\nb\r\n', crlf: TEN_LINES }));
      git(home.root, 'config', 'filter.upper.clean', 'tr a-z A-Z');
      const crlf = TEN_LINES.replace('1', 'owner').replaceAll('\n', '\r\n');
      writeFiles(home.root, { '.gitattributes': '* text=auto\n*.up filter=upper\n', crlf });
      const change = `printf 'c\\r\\n' | tee -a old >>crlf; echo quiet >a.up`;
      assert.deepEqual((await commitAll(home, [await slice(home, 'Change', change)])).notices, []);
      assert.equal(
        git(home.root, 'show', 'work:old', 'work:crlf', 'work:a.up'),
        `a\r\nb\r\nc\r\n${TEN_LINES}c\nQUIET\n`,
      );
    }),
  );

  it(
    "gives a filter the project's other files",
    isolated(async () => {
      const home = await open(
        scratchRepository({ '.gitattributes': '*.up filter=upper\n', 'tools/upper': 'tr a-z A-Z' }),
      );
      git(home.root, 'config', 'filter.upper.clean', 'sh tools/upper');
      await commitAll(home, [await slice(home, 'Change', 'echo quiet >a.up')]);
      assert.equal(git(home.root, 'show', 'work:a.up'), 'QUIET\n');
    }),
  );

  it(
    'follows the committed rules of a folder above, with no hook or filter to run',
    isolated(async () => {
      const home = await open(scratchRepository({ 'a/.gitattributes': '*.txt text\n', 'a/.gitignore': '*.log\n' }));
      const change = `mkdir a/b; printf 'x\\r\\n' | tee a/b/c.txt a/b/c.bin >a.log; cp a.log a/b`;
      const watch = { ...WATCH, fence: { allow: [], forbid: ['a/b/a.log'] } };
      const { notices } = await commitAll(home, [await slice(home, 'Change', change, watch)]);
      assert.deepEqual(notices, ['In "Change", a/b/a.log is left out, because git ignores it.']);
      assert.equal(git(home.root, 'show', 'work:a/b/c.txt', 'work:a/b/c.bin'), 'x\nx\r\n');
    }),
  );

  it(
    'follows the rules that each slice had, and commits any name',
    isolated(async () => {
      const home = await open(scratchRepository({ a: '$Id: 1 $\n', 'folder/x': '', file: '' }));
      const odd = `printf x >"$(printf 'q"\\\\\\n\\377')"`;
      const slices = [
        await slice(home, 'One', `echo '$Id: 2 $' | tee a >b; ${odd}`),
        await slice(home, 'Two', `echo 'a ident' >.gitattributes; echo '$Id: 3 $' | tee a >b`),
        await slice(home, 'Three', 'rm -r folder file; echo >folder; mkdir file; echo >file/x'),
      ];
      await commitAll(home, slices);
      assert.equal(git(home.root, 'show', 'work~2:a', 'work:a', 'work:b'), '$Id: 2 $\n$Id$\n$Id: 3 $\n');
      assert.equal(sh(home.root, 'git add -A; git write-tree'), git(home.root, 'rev-parse', 'work^{tree}'));
      assert.equal(git(home.root, 'for-each-ref', '--format=%(refname)'), 'refs/heads/main\nrefs/heads/work\n');
    }),
  );

  it(
    'starts no more git processes for many commits than for few, and signs each',
    isolated(async () => {
      const home = await open(scratchRepository({ log: '' }));
      const tools = scratchFolder();
      addHook(tools, 'git', `echo >>'${tools}/count'; exec '${sh(tools, 'command -v git').trim()}' "$@"`);
      addHook(tools, 'sign', `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature`);
      const slices = [];
      for (const name of 'abcdefgh') slices.push(await slice(home, name, `echo ${name} | tee ${name} >>log`));
      const counts = [];
      for (const count of [2, 8]) {
        const PATH = `${tools}:${process.env.PATH}`;
        await withEnvironment({ PATH }, () => commitAll(home, slices.slice(0, count), `first-${count}`));
        counts.push(fs.statSync(join(tools, 'count')).size);
      }
      assert.equal(counts[1], 2 * counts[0]);
      sh(home.root, `git config commit.gpgsign true; git config gpg.program '${tools}/sign'`);
      await commitAll(home, slices);
      assert.equal(git(home.root, 'log', '--format=raw', 'main..work').match(/^gpgsig signature/gm).length, 8);
      assert.equal(git(home.root, 'diff', 'first-8', 'work'), '');
    }),
  );

  it(
    "runs the owner's hooks from an ignored folder, with their installed tools, and signs",
    isolated(async () => {
      const home = await open(scratchRepository({ '.gitignore': 'node_modules/\n.husky/_\n' }));
      addHook(join(home.root, 'node_modules/.bin'), 'format', 'echo formatted >stamp; git add -A');
      addHook(join(home.root, '.husky/_'), 'pre-commit', 'node_modules/.bin/format');
      addHook(join(home.root, '.husky/_'), 'commit-msg', 'printf "\\nOn $(git branch --show)" >>"$1"');
      const tools = scratchFolder({ included: '[user]\nname = Included\n[commit]\ngpgsign\n' });
      addHook(tools, 'sign', `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature`);
      sh(
        home.root,
        `git config core.hooksPath .husky/_; git config gpg.program '${tools}/sign'
       git config 'includeIf.gitdir:${home.root}/.git.path' '${tools}/included'`,
      );
      const slices = [await slice(home, 'One', 'echo >a'), await slice(home, 'Two', 'echo >b')];
      const { files } = stateOf(home);
      await commitAll(home, slices);
      assert.match(
        git(home.root, 'cat-file', 'commit', 'work'),
        /author Included.*gpgsig signature\n\nTwo\n\nOn work\n$/s,
      );
      assert.equal(git(home.root, 'diff', '--name-only', 'main', 'work'), 'a\nb\nstamp\n');
      assert.deepEqual(picture(home.root), files);
    }),
  );

  it(
    'names the cause of a refusal, and leaves no branch and no worktree',
    isolated(async (data) => {
      const home = await open(scratchRepository());
      const slices = [await slice(home, 'One', 'echo >a'), await slice(home, 'Two', 'echo >b')];
      const before = stateOf(home);
      await refuses(commitAll(home, slices, 'main'), /exists already/);
      await refuses(commitAll(home, slices, 'main/x'), /beside the branch main/);
      for (const name of ['', '-f', 'a b', 'a//b', 'HEAD', '@{-1}']) {
        await refuses(commitAll(home, slices, name), /not a valid branch name/);
      }
      await withEnvironment({ GIT_CONFIG_GLOBAL: '/dev/null' }, () => refuses(commitAll(home, slices), /no identity/));
      await refuses(commitAll(home, [{ ...slices[0]!, to: '1'.repeat(40) }]), /no snapshot/);
      addHook(join(home.root, '.git/hooks'), 'pre-commit', 'if [ -e b ]; then echo "b is untidy"; exit 3; fi');
      await refuses(commitAll(home, slices), /"Two" could not be committed: a git hook refused it.*\nb is untidy$/);
      addHook(join(home.root, '.git/hooks'), 'pre-commit', 'exit 1');
      await refuses(commitAll(home, slices), /a git hook refused it, and printed nothing/);
      assert.match((await commitAll(home, [])).notices.join(), /nothing to commit/);
      assert.deepEqual(stateOf(home), before);
      assert.deepEqual(fs.readdirSync(data), []);
    }),
  );

  it(
    'starts a history where there is none',
    isolated(async () => {
      const home = fresh({ own: '' });
      const slices = [await slice(home, 'One', 'echo >a'), await slice(home, 'Two', 'echo b >>a')];
      await refuses(commitAll(home, slices, git(home.root, 'branch', '--show-current').trim()), /exists already/);
      await commitAll(home, slices);
      assert.equal(git(home.root, 'log', '--format=%s', '--name-only', 'work'), 'Two\n\na\nOne\n\na\n');
      assert.equal(git(home.root, 'status', '--short'), '?? a\n?? own\n');
    }),
  );
});
