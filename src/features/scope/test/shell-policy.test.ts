import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cannotFail } from '../model/shell/cannot-fail';
import { judgeCommand } from '../model/shell/policy';

/** One command on each line, in which ⏎ is a line break. These are only ever judged, never run. */
function lines(text: TemplateStringsArray) {
  return text.raw[0]!.trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('＄', '$'));
}

function assertAll(kind: string, commands: string[], allowed: string[] = [], root?: string) {
  const others = commands.map((command) => [command, judgeCommand(command, allowed, root).kind]);
  assert.deepEqual(
    others.filter(([, found]) => found !== kind),
    [],
  );
}

const GIT = lines`
  git reset --hard HEAD~1
  git clean -fdx
  git clean -f -e -n
  git stash
  git stash pop
  git push --force origin main
  git checkout -- .
  git restore src/a.ts
  git switch -c other
  git add -A
  git commit -m "git status"
  git rebase main
  git merge other
  git pull
  git rm a
  git branch -D old
  git branch new
  git tag v1
  git worktree remove ../other
  git gc --prune=now
  git reflog expire --all
  git update-ref -d HEAD
  git symbolic-ref HEAD refs/heads/other
  git apply --index fix.patch
  git fetch origin main:main
  git submodule foreach --recursive 'git clean -fd'
  git -C sub -c user.name=x --no-pager reset --hard
  /usr/bin/git stash
  "C:\Program Files\Git\cmd\git.exe" stash
  g"i"t st\ash`;

const OTHERS = lines`
  rm -rf .git
  rm -f ./.git/index.lock
  rm -rf sub/.git/
  rm -rf .*
  rm -rf .
  rm -rf *
  rm -rf ..
  rm -rf ~
  rm -rf "$HOME"/*
  rm -rf ＄{HOME:?}
  rm -r --no-preserve-root /
  rm -rf "$(git rev-parse --show-toplevel)"
  cd src && rm -rf ../*
  mv .git /tmp/saved
  echo x > .git/HEAD
  find . -delete
  find . -name .git -exec rm -rf {} +
  pkill -f node
  killall node
  kill $(pgrep node)
  kill -9 ´pidof node´
  kill $(lsof -ti:3000)
  ps aux | grep node | awk '{print $2}' | xargs kill -9
  pgrep node | xargs -I{} kill {}
  pgrep node | while read p; do kill $p; done
  pids=$(pgrep node); kill $pids
  for p in $(pgrep node); do kill "$p"; done
  fuser -k 3000/tcp
  npx kill-port 3000
  kill -1
  kill -9 -1
  taskkill /F /IM node.exe
  taskkill //IM node.exe
  shutdown -h now
  systemctl reboot`;

const SAFE = lines`
  ls -la src/*.ts ~/notes
  cat a | grep -n x | sort -u | uniq -c | head -5
  rg --pretty 'a|b' src 2>/dev/null || true
  find . -name '*.ts' -not -path './.git/*' | xargs wc -l
  cd src && git status --short; git diff HEAD~1 -- a 2>&1
  git --no-pager -C sub log --oneline -5
  git stash list; git stash show -p; git branch -avv; git tag -l 'v*'; git remote -v; git clean -nd
  git config user.name; git reflog; git worktree list; git branch --contains HEAD
  git log --grep='reset --hard'
  git show HEAD@{1}
  sed -n '10,20p;/^a[bc]/p' a; sed 's/a/b/g' a
  echo "git reset --hard"
  echo '$(git stash)' \; git stash
  grep pkill -r . # ; git stash
  cat <<'END'⏎git reset --hard⏎$(pkill node)⏎END⏎ls
  cat <<-END | wc -l⏎	git stash, it's "said⏎	END
  for f in a b; do if [ -f "$f" ]; then wc -l "$f"; fi; done
  case $x in a|b) ls;; (*) pwd;; esac
  echo $((1 << (2 + 1))) "$(basename "$(pwd)")"
  diff <(ls a) <(ls b)
  LC_ALL=C timeout 5 /bin/ls
  bash -euo pipefail -c 'ls | wc -l'
  command -v pkill; node --version`;

describe('the command policy', () => {
  it("refuses what changes the owner's git state", () => assertAll('destructive', GIT));

  it('refuses removing the repository, killing by name and stopping the machine', () =>
    assertAll('destructive', OTHERS));

  it('finds such a command wherever the shell would run it', () => {
    const frames = lines`
      ls; @
      ls && @ || true
      ls | @ &
      ls⏎@
      (cd src; @)
      { @; } > /dev/null
      echo "a $(@) b"
      echo ´@´
      echo ＄{x:-$(@)}
      x=$(@)
      cat <(@)
      cat <<END⏎$(@)⏎END
      cat <<END⏎text⏎END⏎@
      echo $((1<<2))⏎@
      sh <<'END'⏎@⏎END
      sh <<END⏎echo \$(@)⏎END
      echo '@' | bash
      sh -c '@'
      bash -lc "ls; sh -c '@'"
      eval "@"
      c='@'; $c
      trap '@' EXIT
      A=1 env -u B C=2 sudo -u root nohup timeout -s KILL 5 nice -n 3 command @
      ls | xargs -n 1 @
      find . -name a -exec @ \;
      if true; then ! @; fi
      case a in a) @;; esac
      f() { @; }; f
      function f { @; }
      !(@)
      ((@))
      time (@)
      coproc @
      [[ -n $(@) ]]
      for ((i=$(@); ; )); do :; done
      a=($(@))
      echo "＄{x:-$'$(@)'}"
      echo ＄{x/$(ls /a; @)}
      a=(b $(@))x
      echo {a,$(@)}
      echo $(( '$(@)' ))
      @; echo "unclosed`;
    for (const command of ['git reset --hard', 'pkill node']) {
      assertAll(
        'destructive',
        frames.map((frame) => frame.replace('@', command)),
      );
    }
  });

  it('reads Windows line ends, and passes nothing with a syntax error or nested too deeply', () => {
    assertAll('destructive', ['ls\r\ngit stash\r\n', 'echo \\\r\ngit stash', 'coproc cd /tmp && git stash']);
    const nested = (depth: number) => `${'echo $('.repeat(depth)}ls${')'.repeat(depth)}`;
    assertAll('safe', [nested(16)]);
    assertAll('unlisted', [nested(17), 'ls; fi', 'echo $(ls; fi)', 'echo `ls |`', 'echo ${a b}']);
  });

  it('says what was refused, and the safe way', () => {
    const why = (command: string) => (judgeCommand(command, []) as { why: string }).why;
    assert.match(why('git checkout a'), /^`git checkout` is refused.*`git show HEAD:path > path`/);
    assert.match(why('git commit'), /no need to stage or commit/);
    assert.match(why('killall node'), /cmd & pid=\$!; \.\.\.; kill \$pid/);
  });

  it('passes commands that only read, and text that only mentions harm', () => assertAll('safe', [...SAFE, '']));

  it('asks about what writes or runs other programs', () =>
    assertAll(
      'unlisted',
      lines`
        ls > list
        ls >& list
        cat < /dev/tcp/example.invalid/80
        ./ls
        PATH=. ls
        export GIT_EXTERNAL_DIFF=./x; git diff
        git -c core.pager=./x log
        git diff --output=a
        git grep -O./x a
        git config user.name x
        git stash --help
        git show HEAD:a > a
        rg --pre ./x a
        sort -ro a a
        uniq a b
        sed -i s/a/b/ a
        sed -n 'w out' a
        sed s/a/b/e a
        find . -name '*.tmp' -delete
        find . -name .git -prune -o -name '*.o' -exec rm {} +
        find . -fprint a
        find . -name a $action
        find . -name a -{print,delete}
        ls | xargs sort
        sh -c "ls $x"
        sudo ls
        env
        rm -rf node_modules dist/* .github .gitignore "$out"/*
        cd build && rm -rf *
        mv src/a .
        node server.js & pid=$!; sleep 1; kill $pid; kill -1 123; pkill -P $pid
        kill -0 $(pgrep node)
        fuser 3000/tcp
        cat > undo.sh <<'END'⏎git reset --hard⏎END`,
    ));

  it('leaves git free in a temporary folder, when the command is sure to run there', () => {
    assertAll(
      'unlisted',
      lines`
        cd /tmp/x && git init && git add . && git commit -m a
        git -C /tmp/x reset --hard
        d=$(mktemp -d); cd "$d"; git init; git commit; rm -rf .git "$d"
        mkdir -p /tmp/x⏎cd /tmp/x⏎git stash
        set -e; cd /tmp/x; git stash
        cd /tmp/x || exit 1; git stash
        cd /tmp/x && sh -c 'git init; git stash'`,
    );
    assertAll(
      'destructive',
      lines`
        cd /tmp/x; git reset --hard
        cd /tmp/x || git stash
        (cd /tmp/x && git init) && git stash
        cd /tmp/x && cd - && git stash
        cd /tmp/../srv/app && git stash
        cd "$somewhere" && git stash
        git --git-dir=/tmp/x/.git reset --hard
        cd /tmp/x && GIT_DIR=/srv/app/.git git stash`,
    );
  });

  it('knows the repository by its path when it is given', () => {
    const commands = ['cd /tmp/app/src && git stash', 'git -C /tmp/app clean -f', 'rm -rf /tmp/app', 'rm -rf ../app'];
    assertAll('destructive', commands, [], '/tmp/app');
    assertAll('unlisted', ['git -C /tmp/app2 stash', 'rm -rf /tmp/app/dist'], [], '/tmp/app');
    assertAll('destructive', ['rm -rf /c/code/app'], [], 'C:\\code\\app');
  });

  it('offers the prefixes that would make a line safe', () => {
    const offers = {
      'CI=1 npm test -- a 2>&1 | tail': ['npm test'],
      'npm run build && timeout 9 node a.js; node b.js': ['npm run build', 'node'],
      'cargo build --release': ['cargo build'],
      'python3 -m pytest -q': ['python3 -m pytest'],
      'npx tsc --noEmit': ['npx tsc'],
      "'./my tool' a": ["'./my tool'"],
      'git -C sub fetch': ['git fetch'],
      'git -C /tmp/x commit': ['git'],
      'npm test > log': [],
      'pkill -P 123': [],
      '$tool a': [],
      'echo "unclosed': [],
    };
    for (const [command, prefixes] of Object.entries(offers)) {
      assert.deepEqual(judgeCommand(command, []), { kind: 'unlisted', prefixes }, command);
    }
  });

  it('allows a prefix by whole words, and a whole line exactly', () => {
    const allowed = ['npm test', 'make > log', '', 'ls; rm'];
    assertAll('safe', ['npm test', 'npm  "test" -- a | tail', 'make > log'], allowed);
    assertAll('unlisted', ['npm testing', 'npm', 'npm test; rm a', 'npm test $(rm a)', 'make', 'make > b'], allowed);
  });

  it('lifts a refusal only for an entry that names the harm', () => {
    const broad = ['git', 'rm', 'rm -rf', 'mv', 'kill', 'sudo', 'sh', 'xargs', 'find', 'npx', 'git gc', 'systemctl'];
    assertAll('destructive', [...GIT, ...OTHERS, 'sudo pkill a', 'sh -c "git stash"'], broad);
    const named = ['git stash', 'pkill', 'git gc --prune=now', 'git reset --soft', 'kill $(pgrep a)'];
    assertAll('safe', ['git -C sub stash pop', 'pkill a', 'git gc --prune=now -q', 'kill $(pgrep a)'], named);
    assertAll('destructive', ['git stash && git push', 'git reset --hard', 'killall a'], named);
  });

  it('never throws, and offers only prefixes that work and lift no refusal', () => {
    const pieces = [...GIT, ...OTHERS, ...SAFE].flatMap((line) => line.split(' '));
    const marks = [...' \n;&|()<>\'"`$\\{}#', '$(', '${', '<<', 'eval', 'constructor', '/tmp/x'];
    const piece = fc.oneof(fc.constantFrom(...pieces), fc.constantFrom(...marks), fc.string({ unit: 'binary' }));
    const line = fc.tuple(fc.array(piece), fc.constantFrom(' ', '')).map(([parts, gap]) => parts.join(gap));
    const property = fc.property(line, (command) => {
      const judgement = judgeCommand(command, []);
      if (judgement.kind !== 'unlisted' || judgement.prefixes.length === 0) return;
      assert.equal(judgeCommand(command, judgement.prefixes).kind, 'safe');
      assertAll('destructive', [...GIT, ...OTHERS], judgement.prefixes);
    });
    fc.assert(property, { seed: 7, numRuns: 600 });
  });

  it('refuses a harmful command in front of 100 KB of any repeated piece', () => {
    const repeats = [...'a("`{;', '$(', '${', '$((', "$'", 'eval ', 'env ', 'cd a;', '<<a ', '<<a\n$(', 'a=$a$a;', 'a|']
      .concat('case ', 'f() ', 'coproc ', 'x="eval $x;eval $x";eval $x;')
      .map((piece) => ['', piece])
      .concat([
        ['git ', '-C a '],
        ['rm -r ', '$PWD'],
        ['find ', '-exec a {} + '],
        ['sed ', '/[a'],
        ['git branch -', 'a'],
      ]);
    for (const [start, piece] of repeats) {
      const { kind } = judgeCommand(`git reset --hard; ${start}${piece.repeat(100_000 / piece.length)}`, ['npm test']);
      assert.equal(kind, 'destructive', start + piece);
    }
  });
});

describe('a check', () => {
  it('cannot fail if its end hides the result', () => {
    const checks = ['true', '/bin/true', 'exit 0', 'echo "a; b"', 'npm test; echo done', 'npm test || true;']
      .concat('npm test || true # for now', '(npm test || :)', 'npm test || { echo failed; }', 'npm test &')
      .concat('npm test 2>&1 | tail -5', 'grep -r v1 src | wc -l', 'cd web || exit 1; npm test || true');
    assert.deepEqual(
      checks.filter((check) => !cannotFail(check)),
      [],
    );
  });

  it('can fail in any other form', () => {
    const checks = ['npm test', 'npm test && echo ok', 'set -eu; npm test; echo ok', 'echo 1 | node sum.js']
      .concat('set -o pipefail; npm test | tail', 'npm test || { echo failed; exit 1; }', '! grep -r v1 src')
      .concat('test "$(ls | wc -l)" = 1', 'if test -f a; then npm test; else echo none; fi', "node -e 'x || true'")
      .concat('serve & sleep 1; curl -f localhost', 'npm test; code=$?; rm -f a; exit $code');
    assert.deepEqual(checks.filter(cannotFail), []);
  });
});
