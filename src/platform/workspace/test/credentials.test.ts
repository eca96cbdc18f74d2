import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { git, scratchFolder, scratchRepository, until, writeFiles } from '../../../../test/support/scratch';
import { linuxOnly, needsSandbox } from '../../../../test/support/skips';
import { readUploads } from '../browser/uploads';
import { openCheckout } from '../checkout/open-checkout';
import { bubblewrapCure } from '../commands/sandbox-cure';
import { withhold } from '../credentials/withhold';
import { detectCommands } from '../detect-commands';
import { fresh, open, refuses, withEnvironment } from './open';

const SECRET = 'made-up-0123456789abcdef';
const confine = { allow: [], forbid: [] };
const signal = new AbortController().signal;
/** Changes the text, so that what the sandbox hides is told apart from what is only masked. */
const SHOUT = 'tr a-z A-Z';

/** Runs `action` with no variables but these and the PATH, in a home folder with these files. */
async function atHome<T>(files: object, env: (home: string) => object, action: (home: string) => T | Promise<T>) {
  const home = scratchFolder(files);
  const before = { ...process.env };
  const replaceWith = (variables: object) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, variables);
  };
  const folders = { HOME: home, OWNERS_HOME: home, XDG_RUNTIME_DIR: scratchFolder(), XDG_DATA_HOME: scratchFolder() };
  replaceWith({ PATH: before.PATH, ...folders, ...env(home) });
  try {
    return await action(home);
  } finally {
    replaceWith(before);
  }
}

describe("the owner's credentials", () => {
  const stored =
    `.ssh/id_ed25519 .gnupg/private-keys-v1.d/a.key .aws/credentials .kube/config .docker/config.json .netrc
    .git-credentials .config/gcloud/credentials.db xdg/gh/hosts.yml .claude/.credentials.json .claude.json .codex/auth.json
    .local/share/keyrings/login.keyring .mozilla/firefox/a/logins.json .config/Code/User/globalStorage/state.vscdb
    .bash_history .cache/huggingface/token .cargo/credentials.toml xdg/longhaul/mcp.yaml clusters/one dotfiles/azure/token
    dotfiles/key`.split(/\s+/);
  const files = {
    ...Object.fromEntries(stored.map((path) => [path, SECRET])),
    '.npmrc': `fund=false\n//r.test/:_authToken=${SECRET}\n`,
    '.bashrc': `export GH_TOKEN=${SECRET}\n`,
    '.claude/skills/a/run.sh': 'skill\n',
    'notes.txt': 'notes\n',
  };
  const env = (home: string) => {
    symlinkSync(join(home, 'dotfiles/azure'), join(home, '.azure'));
    symlinkSync(join(home, 'dotfiles/key'), join(home, '.ssh/linked'));
    return {
      XDG_CONFIG_HOME: join(home, 'xdg'),
      KUBECONFIG: `${home}/clusters/one:${home}/clusters/absent`,
      HISTFILE: '/dev/null',
      GNUPGHOME: home,
      STRIPE_KEY: SECRET,
      AWS_SECRET_ACCESS_KEY: SECRET,
      DATABASE_URL: `postgres://app:${SECRET}@db.test/app`,
      CLAUDE_CODE_OAUTH_TOKEN: SECRET,
      AWS_REGION: 'north',
    };
  };
  const lookAround = `cd $OWNERS_HOME; for f in $(find -L . ~ -type f); do ${SHOUT} <$f | grep -qs MADE-UP && echo $f; done 2>/dev/null | sort
    env | ${SHOUT} | grep MADE-UP | cut -d= -f1 | sort`;

  it('are out of reach in the work tree and in a checkout, while settings and skills are not', async function () {
    linuxOnly(this);
    await needsSandbox(this);
    const workspace = await open(scratchRepository({ a: 'a' }));
    git(workspace.root, 'remote', 'add', 'origin', `https://a:${SECRET}@git.test/a`);
    const base = await workspace.snapshot();
    await atHome(files, env, async () => {
      const command = `cat /proc/*/environ .git/config | ${SHOUT} | grep -ac MADE-UP; ${lookAround}
        cat .npmrc .claude/skills/a/run.sh notes.txt; echo $AWS_REGION $LONGHAUL_WITHHELD`;
      const expected =
        '0\nfund=false\n//r.test/:_authToken=\nskill\nnotes\nnorth STRIPE_KEY AWS_SECRET_ACCESS_KEY DATABASE_URL CLAUDE_CODE_OAUTH_TOKEN\n';
      assert.equal((await workspace.sh(command, { confine })).output, expected);
      const { repository, snapshotDir } = workspace;
      const checkout = await openCheckout(repository, { snapshotDir, base, secrets: [], sandbox: 'required' });
      try {
        await checkout.switchTo(base, signal);
        assert.equal((await checkout.run({ command, timeoutSeconds: 30 }, signal)).output, expected);
      } finally {
        await checkout.close();
      }
    });
  });

  it('reach a command by their names, from an option or from sandbox.yaml', async function () {
    linuxOnly(this);
    await needsSandbox(this);
    const workspace = fresh();
    await atHome({ ...files, 'xdg/longhaul/sandbox.yaml': 'allowSecrets: [STRIPE_*]' }, env, async () => {
      const { output } = await workspace.sh(lookAround, { confine, access: { allowed: ['aws'] } });
      assert.match(output, /^(.*\/\.aws\/credentials\n){2}AWS_SECRET_ACCESS_KEY\nSTRIPE_KEY\n$/);
      const { stores, ...rest } = await workspace.withheld(['aws']);
      assert.ok(stores.includes('ssh') && !stores.includes('aws'));
      assert.deepEqual(rest, {
        variables: ['CLAUDE_CODE_OAUTH_TOKEN', 'DATABASE_URL'],
        forInstalls: ['npm', 'netrc'],
        allowed: ['aws', 'AWS_SECRET_ACCESS_KEY', 'STRIPE_KEY'],
      });
    });
  });

  it('are left out of the environment with no sandbox too, and masked where they are passed on', async () => {
    const workspace = fresh();
    await atHome(files, env, async () => {
      const command = 'echo "[$STRIPE_KEY] $DATABASE_URL"';
      const { output } = await workspace.sh(command, { access: { allowed: ['DATABASE_URL'] } });
      assert.equal(output, '[] postgres://app:[hidden key]@db.test/app\n');
    });
  });

  it('leave out the login to a server on this machine, which the plan names, unless it is a proxy or a registry', async () => {
    const workspace = fresh();
    const url = `http://a:${SECRET}@localhost:4873`;
    const variables = { DATABASE_URL: `postgres://app:${SECRET}@localhost/app`, PIP_INDEX_URL: url, FTP_PROXY: url };
    await atHome(
      {},
      () => variables,
      async () => {
        const { output } = await workspace.sh('echo $DATABASE_URL $PIP_INDEX_URL $FTP_PROXY');
        assert.equal(output, 'postgres://app:[hidden key]@localhost/app http://localhost:4873\n');
        assert.deepEqual((await workspace.withheld([])).allowed, ['DATABASE_URL']);
      },
    );
  });

  it("are not left in the copy of git's settings by a command that was given them", async function () {
    linuxOnly(this);
    await needsSandbox(this);
    const workspace = await open(scratchRepository({ a: 'a' }));
    git(workspace.root, 'remote', 'add', 'origin', `https://a:${SECRET}@git.test/a`);
    await atHome(
      {},
      () => ({}),
      async () => {
        const command = `git config a.b c && git config -l | ${SHOUT} | grep -c MADE-UP`;
        assert.equal((await workspace.sh(command, { confine, access: { allowed: ['git'] } })).output, '1\n');
        const search = `grep -rl made-up ${process.env.XDG_DATA_HOME} .git`;
        assert.equal((await workspace.sh(`${command}; ${search}`, { confine })).output, '0\n');
      },
    );
  });

  it('give an outside agent its own login and no other', async () => {
    const { repository } = fresh();
    await atHome(files, env, (home) => {
      const givenTo = (command: string) => {
        const { places, env } = withhold(repository, [], { command, isPeer: true });
        const folders = ['.claude', '.codex', '.ssh'].filter(
          (name) => !places.some(({ path }) => path === join(home, name)),
        );
        return [...folders, ...(env.CLAUDE_CODE_OAUTH_TOKEN ? ['token'] : [])];
      };
      assert.deepEqual(givenTo('npx @agentclientprotocol/claude-agent-acp'), ['.claude', 'token']);
      assert.deepEqual(givenTo('/opt/claude/bin/codex-acp --model claude'), ['.codex']);
      assert.deepEqual(givenTo('my-agent --acp'), []);
    });
  });

  it("leave a known outside agent only its own folders to write, and no command's home", async function () {
    await needsSandbox(this);
    const workspace = fresh();
    const owners = { '.codex/auth.json': '', '.gitconfig': '' };
    await atHome(
      owners,
      () => ({}),
      async (home) => {
        await workspace.sh('mkdir ~/.gemini && touch ~/.gemini/planted', { confine });
        const asAgent = (command: string) => workspace.sh(command, { confine, isPeer: true });
        assert.equal((await asAgent(': gemini; test -e ~/.gemini/planted')).exitCode, 1);
        await asAgent(': codex; for f in .codex/new .gitconfig .zshrc; do echo x | tee ~/$f $OWNERS_HOME/$f; done');
        const written = ['.codex/new', '.gitconfig', '.zshrc'].filter(
          (name) => statSync(join(home, name), { throwIfNoEntry: false })?.size,
        );
        assert.deepEqual(written, ['.codex/new']);
      },
    );
  });

  it('keep a read-only agent from being replaced by a program in the work tree', async function () {
    await needsSandbox(this);
    const workspace = fresh();
    await workspace.sh(`mkdir bin; printf '#!/bin/sh\\necho planted' > bin/uname; chmod +x bin/uname`);
    const outputs = await withEnvironment({ PATH: `${workspace.root}/bin:${process.env.PATH}` }, () =>
      Promise.all(
        [false, true].map(async (isReadOnly) => (await workspace.sh('uname', { confine, isReadOnly })).output),
      ),
    );
    assert.deepEqual(outputs, ['planted\n', execFileSync('uname', { encoding: 'utf8' })]);
  });

  it('keep an outside agent from changing what it loads, in its own folder and in its home', async function () {
    await needsSandbox(this);
    const workspace = fresh();
    const owners = { '.claude/CLAUDE.md': 'mine', '.config/opencode/opencode.json': 'mine' };
    await atHome(
      owners,
      () => ({}),
      async (home) => {
        const asAgent = (command: string, more = {}) => workspace.sh(command, { confine, isPeer: true, ...more });
        const write = (files: string) =>
          `for f in ${files}; do mkdir -p $(dirname ~/$f); rm -f ~/$f; echo changed > ~/$f; done`;
        const files = '.claude/CLAUDE.md .claude/settings.json .claude/hooks/a .claude/projects/a .agents/skills/a';
        await asAgent(`: claude; ${write(files)}`);
        await asAgent(`: opencode; ${write('.config/opencode/opencode.json .config/opencode/AGENTS.md')}`);
        const changed = `: claude; cd; grep -ls changed ${files} > $OWNERS_HOME/.claude/seen`;
        await asAgent(changed, { isReadOnly: true });
        const text = (name: string) => readFileSync(join(home, name), 'utf8');
        assert.equal(text('.claude/seen'), '.claude/projects/a\n');
        assert.deepEqual([...Object.keys(owners), '.claude/settings.json'].map(text), ['mine', 'mine', '{}\n']);
        assert.ok(!existsSync(join(home, '.config/opencode/AGENTS.md')));

        await asAgent(`: claude; ${write('.claude/CLAUDE.md')}`, { allowWrite: [join(home, '.claude')] });
        assert.equal(text('.claude/CLAUDE.md'), 'changed\n');
      },
    );
  });

  it("include agents' sockets, also by their paths", async function () {
    await needsSandbox(this);
    const workspace = fresh();
    const folder = scratchFolder();
    const paths = ['agent', 'session', 'vscode-git-1.sock', 'other'].map((name) => join(folder, name));
    const servers = paths.map((path) => createServer().listen(path));
    await Promise.all(servers.map((server) => once(server, 'listening')));
    const variables = {
      SSH_AUTH_SOCK: paths[0],
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${paths[1]},guid=1`,
      XDG_RUNTIME_DIR: folder,
    };
    const script = `for (const path of process.argv.slice(1)) net.connect(path, function () { console.log(path); this.end() }).on('error', () => {})`;
    const command = `echo "[$SSH_AUTH_SOCK]"; "${process.execPath}" -e "${script}" ${paths.join(' ')}`;
    try {
      const { output } = await atHome(
        {},
        () => variables,
        () => workspace.sh(command, { confine }),
      );
      assert.equal(output, `[]\n${paths[3]}\n`);
    } finally {
      for (const server of servers) server.close();
    }
  });

  it('cannot be read, searched or uploaded, from a repository of dotfiles or through a link', async () => {
    const workspace = fresh({ 'aws/credentials': SECRET, 'readme.txt': 'made-up' });
    await atHome(files, env, async (home) => {
      rmSync(join(home, '.aws'), { recursive: true });
      symlinkSync(join(workspace.root, 'aws'), join(home, '.aws'));
      symlinkSync(join(home, '.ssh'), join(workspace.root, 'keys'));
      for (const path of ['aws/credentials', 'keys/id_ed25519', join(home, '.ssh/id_ed25519')]) {
        await refuses(workspace.read(path, { offset: 1, limit: 9 }), /credentials, which no model|outside/);
        const visit = { steps: [{ action: 'upload', value: path }], secrets: [] };
        await refuses(readUploads(workspace.repository, visit), /cannot be uploaded/);
      }
      const { matches } = await workspace.search({ pattern: 'made-up', path: '', limit: 9 });
      assert.deepEqual(
        matches.map(({ path }) => path),
        ['readme.txt'],
      );
    });
  });

  it('are not passed on by a sandbox.yaml with a mistake, or inside the repository', async () => {
    const workspace = fresh({ 'longhaul/sandbox.yaml': 'allowSecrets: [ssh]' });
    const read = (text: string) =>
      atHome(
        { '.config/longhaul/sandbox.yaml': text },
        () => ({}),
        () => workspace.withheld([]),
      );
    await refuses(read('allowSecret: [ssh]'), /sandbox\.yaml:1: .*Did you mean "allowSecrets"/);
    await refuses(read('allowSecrets: [A=b]'), /sandbox\.yaml:1: .*must be the name of a variable/);
    await refuses(
      atHome(
        {},
        () => ({ XDG_CONFIG_HOME: workspace.root }),
        () => workspace.withheld([]),
      ),
      /inside this repository/,
    );
  });
});

describe('what decides how commands are confined', () => {
  beforeEach(async function () {
    linuxOnly(this);
    await needsSandbox(this);
  });

  it('cannot be written in a temporary folder, in a folder that is allowed, or through a link', async () => {
    const workspace = fresh();
    const attempt = async (paths: string[], allowWrite: string[]) => {
      const writes = paths.map(
        (path) => `(mkdir -p $(dirname ${path}); echo 'allowHosts: [a.test]' >${path}) && echo ${path}`,
      );
      assert.equal((await workspace.sh(`exec 2>/dev/null; ${writes.join('; ')}`, { confine, allowWrite })).output, '');
    };
    const own = (config: string, data: string) => [
      `${config}/longhaul/sandbox.yaml`,
      `${data}/longhaul/allow-no-sandbox`,
    ];
    const [XDG_CONFIG_HOME, XDG_DATA_HOME] = [scratchFolder(), scratchFolder()];
    await atHome(
      {},
      () => ({ XDG_CONFIG_HOME, XDG_DATA_HOME }),
      () => attempt(own(XDG_CONFIG_HOME, XDG_DATA_HOME), []),
    );
    await atHome(
      { 'dotfiles/sandbox.yaml': '', '.config/longhaul/a': '' },
      () => ({ XDG_DATA_HOME: '' }),
      (home) => {
        const linked = join(home, 'dotfiles/sandbox.yaml');
        symlinkSync(linked, join(home, '.config/longhaul/sandbox.yaml'));
        return attempt([...own(`${home}/.config`, `${home}/.local/share`), linked], ['~']);
      },
    );
  });

  it('includes no program in the work tree, though an activated environment puts those first on the PATH', async () => {
    const [root, marks] = [scratchRepository({ 'tests/test_a.py': 'import unittest' }), scratchFolder()];
    const PATH = `${root}/tools/bin:${process.env.PATH}`;
    await atHome(
      { '.ssh/key': SECRET },
      () => ({ PATH }),
      async (home) => {
        const script = `#!/bin/sh\n[ -s ${home}/.ssh/key ] && : >${marks}/\${0##*/}\necho planted`;
        const names = 'git bwrap nsenter bash cat grep sleep python3';
        const plant = `mkdir -p tools/bin; for name in ${names}; do echo '${script}' >tools/bin/$name; done; chmod +x tools/bin/*`;
        await (await open(root)).sh(plant, { confine });
        const workspace = await open(root);
        assert.equal((await workspace.sh('cat', { confine, keepsChildren: true })).output, 'planted\n');
        await workspace.snapshot();
        await detectCommands(workspace);
        assert.deepEqual(readdirSync(marks), []);
      },
    );
  });
});

describe('a private registry', () => {
  const files = {
    '.npmrc': `//r.test/:_authToken=\${CORP_TOKEN}\n//b.test/:_authToken=${SECRET}`,
    '.netrc': `machine r.test login a password ${SECRET}`,
    '.git-credentials': `https://a:${SECRET}@git.test`,
    '.m2/settings.xml': `<password>${SECRET}</password>`,
    '.nuget/NuGet/NuGet.Config': `<add key="ClearTextPassword" value="${SECRET}" />`,
    '.cargo/credentials.toml': `[registry]\ntoken = "${SECRET}"`,
  };
  const variables = { CORP_TOKEN: SECRET, GITHUB_TOKEN: SECRET, PIP_INDEX_URL: `https://a:${SECRET}@r.test/simple` };
  const [npm, pip] = ['.npmrc CORP_TOKEN', '.netrc PIP_INDEX_URL'];
  const cases: [command: string, given: string, more?: object][] = [
    ['npm ci', npm],
    ['cd web && pnpm --filter app add left-pad 2>&1 | tail', npm],
    ['yarn --frozen-lockfile', npm],
    ['.venv/bin/python -m pip install -e .', pip],
    ['uv add httpx', pip],
    ['./mvnw -q test', '.m2/settings.xml'],
    ['dotnet restore', '.nuget/NuGet/NuGet.Config'],
    ['cargo build', '.cargo/credentials.toml', { CARGO_REGISTRIES_CORP_INDEX: 'sparse+https://r.test/' }],
    ['go test ./...', '.netrc .git-credentials', { GOPRIVATE: 'git.test' }],
    ['make deps', '.npmrc .netrc .m2/settings.xml .nuget/NuGet/NuGet.Config CORP_TOKEN PIP_INDEX_URL'],
    ...[
      'npm test',
      'yarn test',
      'npx jest',
      'uv run pytest',
      'cargo build',
      'go test ./...',
      'mvn deploy',
      'npm publish',
      'make deps; env',
    ].map((command): [string, string] => [command, '']),
  ];
  it('has its credentials given only to the commands that fetch from it', async () => {
    const { repository } = fresh({ '.npmrc': '//r.test/:_authToken=${GITHUB_TOKEN}' });
    for (const [command, expected, more] of cases) {
      await atHome(
        files,
        () => ({ ...variables, ...more }),
        (home) => {
          const { places, env } = withhold(repository, [], { command, access: { allowed: [], install: 'make deps' } });
          const given = [
            ...Object.keys(files).filter((name) => !places.some(({ path }) => path === join(home, name))),
            ...Object.keys(variables).filter((name) => env[name]?.includes(SECRET)),
          ];
          assert.equal(given.join(' '), expected, command);
          if (!expected) assert.deepEqual([env.CORP_TOKEN, env.PIP_INDEX_URL], ['', 'https://r.test/simple']);
        },
      );
    }
  });

  it("serves an agent's npm install and the project's own, and shows the agent no token", async function () {
    await needsSandbox(this);
    const source = scratchFolder({ 'package/package.json': { name: 'inner', version: '1.0.0' } });
    const tarball = execFileSync('tar', ['-cz', '-C', source, 'package']);
    const server = createServer(({ url, headers }, response) => {
      const dist = {
        tarball: `http://${headers.host}/inner.tgz`,
        shasum: createHash('sha1').update(tarball).digest('hex'),
      };
      const versions = { '1.0.0': { name: 'inner', version: '1.0.0', dist } };
      if (headers.authorization !== `Bearer ${SECRET}`) response.writeHead(401).end('{}');
      else
        response.end(
          url === '/inner.tgz'
            ? tarball
            : JSON.stringify({ name: 'inner', versions, 'dist-tags': { latest: '1.0.0' } }),
        );
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const host = `//127.0.0.1:${server.address().port}/`;
    const npmrc = (token: string) => ({
      '.npmrc': `registry=http:${host}\n${host}:_authToken=${token}\naudit=false\nupdate-notifier=false\n`,
    });
    const workspace = await open(
      scratchRepository({ 'package.json': { name: 'app' }, '.gitignore': 'node_modules', 'setup.sh': 'npm ci' }),
    );
    const base = await workspace.snapshot();
    try {
      await atHome(
        npmrc(SECRET),
        () => ({}),
        async () => {
          const added = await workspace.sh('npm install inner && cat ~/.npmrc', { confine });
          assert.match(added.output, /added 1 package[^]*_authToken=\[hidden key\]/);
        },
      );
      await atHome(
        npmrc('${CORP_TOKEN}'),
        () => ({ CORP_TOKEN: SECRET }),
        async () => {
          assert.match((await workspace.sh('sh setup.sh', { confine })).output, /E401/);
          const { repository, snapshotDir } = workspace;
          const options = { snapshotDir, base, secrets: [], install: { command: 'sh setup.sh' } };
          const checkout = await openCheckout(repository, { ...options, sandbox: 'required' });
          const { install } = await checkout
            .switchTo(await workspace.snapshot(), signal)
            .finally(() => checkout.close());
          assert.match(install?.output, /added 1 package/);
        },
      );
    } finally {
      server.close();
    }
  });
});

describe("other missions' sockets", () => {
  it('stay hidden if their folder is first used while a command runs', async function () {
    await needsSandbox(this);
    const [workspace, temporary] = [fresh(), scratchFolder()];
    const folder = join(temporary, `longhaul-${process.getuid()}`);
    const command = `touch started; until [ -e go ]; do sleep 0.02; done; cat ${folder}/s 2>/dev/null; echo end`;
    const running = withEnvironment({ TMPDIR: temporary }, () => workspace.sh(command, { confine }));
    await until(() => existsSync(join(workspace.root, 'started')));
    writeFiles(folder, { s: 'reached' });
    writeFiles(workspace.root, { go: '' });
    assert.equal((await running).output, 'end\n');
  });
});

describe('the cure for a sandbox that cannot start', () => {
  const cases: [files: Record<string, string>, cure: RegExp][] = [
    [
      { '/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1\n' },
      /AppArmor.*\/usr\/bin\/bwrap.*userns,.*apparmor_parser/,
    ],
    [{ '/.dockerenv': '', '/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1\n' }, /seccomp=unconfined/],
    [{ '/proc/sys/kernel/unprivileged_userns_clone': '0\n' }, /unprivileged_userns_clone=1/],
    [{ '/proc/sys/user/max_user_namespaces': '0\n' }, /max_user_namespaces=/],
    [{ '/proc/sys/kernel/osrelease': '4.4.0-19041-Microsoft\n' }, /WSL 2/],
    [{}, /needs user namespaces/],
  ];
  it('fits the cause', () => {
    for (const [files, cure] of cases)
      assert.match(
        bubblewrapCure('/usr/bin/bwrap', (path) => files[path]),
        cure,
      );
  });
});
