/**
 * Where one tool, or one kind of tool, keeps the owner's credentials.
 *
 * A path begins with `~` or a variable, and may have `*` in any later part. `$CONFIG`, `$DATA`, `$STATE`, `$CACHE`,
 * `$RUNTIME` and `$TMP` each stand for all the usual places of that kind, and `$REPOSITORY` for its git folder.
 */
export interface Store {
  /** What the plan calls the store, and what the owner passes to `--allow-secret`. */
  name: string;
  /** The folders, files and sockets to hide. */
  paths?: string[];
  /** Files that hold settings as well. Commands see them without their secrets. */
  settings?: string[];
  /** The variables that belong to the store. Of these, only those that look like secrets are withheld. */
  variables?: RegExp;
  /** Variables that tell where to ask for credentials. They are always withheld. */
  addresses?: RegExp;
  /** Matches the command of the outside agent whose login this is. */
  agent?: RegExp;
  /** What that agent writes besides `paths` and caches. If that is not known, it can write the owner's whole home folder. */
  alsoWrites?: string[];
  /**
   * The settings, instructions and code that the agent loads from those folders, and so must not change. One that is
   * missing is created empty, as a folder if its name has no dot. A final `?` avoids that.
   */
  loads?: string[];
  /** Matches the commands that fetch packages with these credentials, and so get them. */
  installs?: RegExp;
  /** Matches further commands that get them, once this variable or file shows that the owner has a private source. */
  builds?: { command: RegExp; variable: RegExp; files: string[]; text: RegExp };
}

/** Matches a command line that runs one of these programs, with one of these words among its arguments. */
function runs(programs: string, words?: string): string {
  const end = String.raw`(?=$|[\s;&|)'"])`;
  const program = String.raw`(?:^|[\s;&|(/'"])(?:${programs})(?:\.exe|\.cmd)?${end}`;
  return words ? String.raw`${program}[^;&|\n]{0,300}?[ \t](?:${words})${end}` : program;
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));
const under = (parent: string, names: string): string[] => names.split(', ').map((name) => `${parent}/${name}`);

const NODE_INSTALLS = anyOf(
  runs(
    'npm|pnpm|yarn|bun|deno',
    'install|i|ci|add|remove|uninstall|update|up|upgrade|dedupe|fetch|dlx|view|info|outdated|audit',
  ),
  String.raw`${runs('yarn')}(?:[ \t]+--[\w-]+)*[ \t]*(?:$|[;&|)\n])`,
);
const PYTHON_INSTALLS = anyOf(
  runs(
    'pip[\\d.]*|pipx|uv|poetry|pdm|pipenv|conda|mamba|micromamba',
    'install|add|remove|sync|lock|update|download|wheel|index|compile|create',
  ),
  runs('uvx|pip-compile|pip-sync|tox|nox|hatch'),
);
const JAVA_BUILDS = anyOf(runs('mvnw?|mvnd|gradlew?|sbt'));
const GO_BUILDS = {
  command: anyOf(runs('go')),
  variable: /^GO(PRIVATE|NOPROXY|NOSUMDB|PROXY)$/,
  files: ['$GOENV', '$CONFIG/go/env'],
  text: /^GO(PRIVATE|NOPROXY|NOSUMDB|PROXY)=./m,
};
const EDITORS = 'Code, Code - Insiders, Code - OSS, VSCodium, Cursor, Windsurf, Kiro, Trae, Antigravity'.split(', ');
const EDITOR_SERVERS = ['.vscode-server', '.vscode-server-insiders', '.cursor-server', '.windsurf-server'];

const KEYS_AND_LOGINS: Store[] = [
  {
    name: 'ssh',
    paths: [
      ...['~/.ssh', '$SSH_AUTH_SOCK', '~/.1password', '$TMP/ssh-*/agent.*', '$TMP/vscode-ssh-auth-*'],
      ...under('$RUNTIME', 'ssh-agent*, openssh_agent, gcr, vscode-ssh-auth-*'),
    ],
    addresses: /^SSH_(AUTH_SOCK|AGENT_PID)$/,
  },
  { name: 'gpg', paths: ['~/.gnupg', '$GNUPGHOME', '$RUNTIME/gnupg'], addresses: /^GPG_AGENT_INFO$/ },
  {
    name: 'git',
    paths: [
      ...under('~', '.git-credentials, .git-credential-cache, .gcm'),
      ...['$CONFIG/git/credentials', '$CACHE/git/credential', '$VSCODE_GIT_IPC_HANDLE', '$REMOTE_CONTAINERS_IPC'],
      ...['$RUNTIME', '$TMP'].flatMap((parent) => under(parent, 'vscode-git-*, vscode-remote-containers-ipc-*')),
    ],
    settings: ['~/.gitconfig', '$CONFIG/git/config', '$GIT_CONFIG_GLOBAL', '$REPOSITORY/config'],
    variables: /^GIT_CONFIG_(KEY|VALUE)_\d+$/,
    addresses: /^(VSCODE_GIT_(IPC|ASKPASS)_\w+|REMOTE_CONTAINERS_IPC)$/,
    builds: { ...GO_BUILDS, variable: /^GO(PRIVATE|NOPROXY)$/, text: /^GO(PRIVATE|NOPROXY)=./m },
  },
  {
    name: 'gh',
    paths: ['$GH_CONFIG_DIR', '$GLAB_CONFIG_DIR', ...under('$CONFIG', 'gh, hub, glab-cli, tea')],
    variables: /^(GH|GITHUB|GITLAB)_(ENTERPRISE_)?TOKEN$/,
  },
  {
    name: 'aws',
    paths: ['~/.aws', '~/.awsvault', '~/.s3cfg', '$AWS_SHARED_CREDENTIALS_FILE', '$AWS_WEB_IDENTITY_TOKEN_FILE'],
    settings: ['$AWS_CONFIG_FILE'],
    variables: /^AWS_/,
    addresses: /^AWS_CONTAINER_CREDENTIALS_\w+$/,
  },
  {
    name: 'gcloud',
    paths: ['$CONFIG/gcloud', '$CLOUDSDK_CONFIG', '$GOOGLE_APPLICATION_CREDENTIALS', '~/.boto', '~/.gsutil'],
    variables: /^(CLOUDSDK|GOOGLE|GCLOUD)_/,
  },
  {
    name: 'azure',
    paths: ['~/.azure', '$AZURE_CONFIG_DIR', '$AZURE_FEDERATED_TOKEN_FILE'],
    variables: /^(AZURE|ARM)_/,
  },
  {
    name: 'kube',
    paths: [
      '~/.kube',
      '$KUBECONFIG',
      '~/.minikube/profiles',
      '/var/run/secrets',
      ...under('$CONFIG', 'helm/registry, argocd'),
    ],
    settings: ['$CONFIG/helm/repositories.yaml'],
  },
  {
    name: 'docker',
    paths: [
      '~/.docker/config.json',
      '~/.dockercfg',
      '$DOCKER_CONFIG/config.json',
      '$REGISTRY_AUTH_FILE',
      '$CONFIG/containers/auth.json',
      '$RUNTIME/containers/auth.json',
    ],
    variables: /^DOCKER_/,
  },
  {
    name: 'cloud',
    paths: [
      ...under(
        '~',
        '.terraform.d/credentials.tfrc.json, .pulumi/credentials.json, .vault-token, .oci, .aliyun, .tccli',
      ),
      ...under('~', '.fly/config.yml, .wrangler/config, .cloudflared, .netlify, .railway/config.json, .databrickscfg'),
      ...under('~', '.supabase/access-token, .kaggle, .modal.toml, .sentryclirc, .huggingface/token'),
      ...under(
        '$CONFIG',
        'doctl, hcloud, scw, rclone, stripe, netlify, .wrangler/config, configstore/firebase-tools.json',
      ),
      ...['$DATA/com.vercel.cli', '$CACHE/huggingface/*token*', '$HF_HOME/*token*', '$HF_TOKEN_PATH', '$RCLONE_CONFIG'],
    ],
    settings: ['~/.terraformrc', '$TF_CLI_CONFIG_FILE'],
  },
  {
    name: 'databases',
    paths: ['~/.pgpass', '$PGPASSFILE', '~/.mylogin.cnf', '~/.snowsql/config', '~/.snowflake'],
    settings: ['~/.my.cnf', '~/.pg_service.conf', '~/.dbt/profiles.yml'],
    variables: /^(PGPASSWORD|MYSQL_PWD)$/,
  },
  {
    name: 'keyring',
    paths: [
      ...['~/Library/Keychains', '~/.password-store', '$PASSWORD_STORE_DIR', '$SOPS_AGE_KEY_FILE', '~/.op'],
      ...under('$DATA', 'keyrings, kwalletd, python_keyring, gopass'),
      ...under('$CONFIG', 'op, 1Password, Bitwarden, Bitwarden CLI, sops/age'),
      ...['$DBUS_SESSION_BUS_ADDRESS', ...under('$RUNTIME', 'bus, keyring, kwallet*, p11-kit, systemd')],
    ],
    addresses: /^(DBUS_SESSION_BUS_ADDRESS|GNOME_KEYRING_CONTROL)$/,
  },
  {
    name: 'browsers',
    paths: [
      ...under('~', '.mozilla, .thunderbird, .librewolf, .zen, snap/firefox/common, snap/chromium/common, .var/app'),
      ...under('~/Library', 'Safari, Cookies, Mail, Messages, Containers/com.apple.Safari'),
      ...under('$CONFIG', 'google-chrome, google-chrome-beta, Google/Chrome, chromium, Chromium, BraveSoftware, Arc'),
      ...under('$CONFIG', 'microsoft-edge, Microsoft Edge, vivaldi, Vivaldi, opera, Firefox, mozilla, Slack, discord'),
    ],
  },
  {
    name: 'editors',
    paths: [
      ...EDITORS.map((editor) => `$CONFIG/${editor}`),
      ...EDITOR_SERVERS.map((server) => `~/${server}/data`),
      ...['$DATA/code-server/User', ...under('$CONFIG', 'code-server, JetBrains/*/c.kdbx, zed, github-copilot')],
      ...['$VSCODE_IPC_HOOK_CLI', '$VSCODE_IPC_HOOK'],
    ],
    addresses: /^VSCODE_IPC_HOOK(_CLI)?$/,
  },
  {
    name: 'shell',
    paths: [
      ...['$HISTFILE', '~/.*_history', '~/.zhistory', '~/.histfile', '$ZDOTDIR/.zsh_history', '~/.viminfo'],
      ...['~/.zsh_sessions', '~/.bash_sessions', '~/.env', '~/.secrets', '$STATE/zsh/history', '$STATE/bash/history'],
      ...under('$DATA', 'fish/fish_history, atuin, mcfly, powershell/PSReadLine'),
    ],
    settings: [
      ...under('~', '.profile, .bashrc, .bash_profile, .zshrc, .zshenv, .zprofile'),
      ...[...under('$ZDOTDIR', '.zshrc, .zshenv, .zprofile'), '$CONFIG/fish/config.fish', '$BASH_ENV'],
    ],
  },
];

const AGENTS: Store[] = [
  {
    name: 'claude',
    paths: ['~/.claude', '~/.claude.json*', '$CLAUDE_CONFIG_DIR', '$CONFIG/claude', '$CONFIG/Claude'],
    variables: /^(CLAUDE|ANTHROPIC)_/,
    agent: /\bclaude\b/,
    alsoWrites: ['$STATE/claude'],
    loads: ['~/.claude', '$CLAUDE_CONFIG_DIR'].flatMap((folder) =>
      under(folder, 'settings.json, CLAUDE.md, rules, skills, agents, commands, hooks, plugins'),
    ),
  },
  {
    name: 'codex',
    paths: ['~/.codex', '$CODEX_HOME'],
    variables: /^CODEX_/,
    agent: /\bcodex\b/,
    alsoWrites: [],
    loads: ['~/.codex', '$CODEX_HOME'].flatMap((folder) =>
      under(folder, 'config.toml, AGENTS.md, AGENTS.override.md?, hooks.json?, .env?, rules, skills'),
    ),
  },
  {
    name: 'gemini',
    paths: ['~/.gemini', '$GEMINI_CLI_HOME/.gemini'],
    variables: /^(GEMINI_|GOOGLE_API_KEY$)/,
    agent: /\bgemini\b/,
    alsoWrites: [],
    loads: ['~/.gemini', '$GEMINI_CLI_HOME/.gemini'].flatMap((folder) =>
      under(folder, 'settings.json, GEMINI.md, .env?, extensions, commands, policies, skills, agents'),
    ),
  },
  {
    name: 'opencode',
    paths: ['$DATA/opencode', '$CONFIG/opencode', '$OPENCODE_CONFIG'],
    variables: /^OPENCODE_/,
    agent: /\bopencode\b/,
    alsoWrites: ['$STATE/opencode'],
    // It does not start if it cannot create a missing `.gitignore`.
    loads: ['$CONFIG/opencode', '$CONFIG/opencode/.gitignore', '$OPENCODE_CONFIG'],
  },
  {
    name: 'qwen',
    paths: ['~/.qwen'],
    variables: /^QWEN_/,
    agent: /\bqwen\b/,
    alsoWrites: [],
    loads: under('~/.qwen', 'settings.json, QWEN.md, .env?, extensions, commands, skills, agents'),
  },
  {
    name: 'copilot',
    paths: ['~/.copilot', '$COPILOT_HOME'],
    variables: /^COPILOT_/,
    agent: /\bcopilot\b/,
    alsoWrites: [],
    loads: ['~/.copilot', '$COPILOT_HOME'].flatMap((folder) =>
      under(
        folder,
        'settings.json?, mcp-config.json?, copilot-instructions.md, instructions, agents, skills, hooks, extensions, installed-plugins',
      ),
    ),
  },
  { name: 'cursor', paths: ['~/.cursor', '$CONFIG/cursor'], variables: /^CURSOR_/, agent: /\bcursor\b/ },
  { name: 'goose', paths: ['$CONFIG/goose'], variables: /^GOOSE_/, agent: /\bgoose\b/ },
  { name: 'kimi', paths: ['~/.kimi'], variables: /^KIMI_/, agent: /\bkimi\b/ },
  { name: 'droid', paths: ['~/.factory'], variables: /^FACTORY_/, agent: /\bdroid\b/ },
  { name: 'cline', paths: ['~/.cline'], variables: /^CLINE_/, agent: /\bcline\b/ },
  { name: 'amp', paths: ['$DATA/amp'], variables: /^AMP_/, agent: /\bamp\b/ },
  { name: 'pi', paths: ['~/.pi/agent/auth.json'], agent: /\bpi-acp\b/ },
  { name: 'aider', settings: ['~/.aider.conf.yml'], paths: ['~/.aider/oauth-keys.env'] },
  { name: 'continue', paths: ['~/.continue'] },
];

const REGISTRIES: Store[] = [
  {
    name: 'npm',
    settings: [
      ...under('~', '.npmrc, .yarnrc, .yarnrc.yml, .bunfig.toml'),
      ...['$NPM_CONFIG_USERCONFIG', '$npm_config_userconfig', '$CONFIG/pnpm/rc', '$CONFIG/.bunfig.toml'],
    ],
    variables: /^((NPM|PNPM|YARN|BUN)_|NODE_AUTH_TOKEN$|COREPACK_NPM_)/i,
    installs: NODE_INSTALLS,
  },
  {
    name: 'pip',
    paths: ['$CONFIG/pypoetry/auth.toml', '$DATA/uv/credentials'],
    settings: [
      '~/.pip/pip.conf',
      '$PIP_CONFIG_FILE',
      '$UV_CONFIG_FILE',
      '~/.condarc',
      ...under('$CONFIG', 'pip/pip.conf, uv/uv.toml, pdm/config.toml'),
    ],
    variables: /^(PIP_|UV_(?!PUBLISH)|POETRY_HTTP_BASIC_|PDM_PYPI_|PIPENV_)/,
    installs: PYTHON_INSTALLS,
  },
  { name: 'twine', paths: ['~/.pypirc'], variables: /^TWINE_/ },
  { name: 'netrc', paths: ['~/.netrc', '~/_netrc', '$NETRC'], installs: PYTHON_INSTALLS, builds: GO_BUILDS },
  { name: 'go', settings: GO_BUILDS.files, variables: /^GO(PROXY|SUMDB|AUTH)$/, installs: GO_BUILDS.command },
  {
    name: 'cargo',
    paths: ['~/.cargo/credentials*', '$CARGO_HOME/credentials*'],
    settings: ['~/.cargo/config.toml', '$CARGO_HOME/config.toml'],
    variables: /^CARGO_REGISTR/,
    // With no other registry, the only token is the one for publishing, which no build needs.
    builds: {
      command: anyOf(runs('cargo')),
      variable: /^CARGO_REGISTRIES_/,
      files: ['~/.cargo/credentials*', '$CARGO_HOME/credentials*', '~/.cargo/config.toml', '$CARGO_HOME/config.toml'],
      text: /^\s*\[(registries|source)\b/m,
    },
  },
  {
    name: 'maven',
    paths: ['~/.m2/settings-security.xml', '~/.ivy2/.credentials', '~/.sbt/.credentials'],
    settings: ['~/.m2/settings.xml', '~/.gradle/gradle.properties', '$GRADLE_USER_HOME/gradle.properties'],
    variables: /^(MAVEN_|MVNW_|GRADLE_|ORG_GRADLE_PROJECT_|COURSIER_|JAVA_(TOOL_OPTIONS|OPTS)$)/,
    installs: JAVA_BUILDS,
  },
  {
    name: 'nuget',
    paths: ['$DATA/MicrosoftCredentialProvider'],
    settings: ['~/.nuget/NuGet/*.*onfig', '$CONFIG/NuGet/*.*onfig'],
    variables: /^(NuGetPackageSourceCredentials_|VSS_NUGET_|ARTIFACTS_CREDENTIALPROVIDER_)/i,
    installs: anyOf(runs('dotnet|nuget|msbuild')),
  },
  {
    name: 'gems',
    paths: ['~/.gem/credentials', '$DATA/gem/credentials'],
    settings: ['~/.bundle/config', '$BUNDLE_USER_CONFIG', '~/.gemrc'],
    variables: /^BUNDLE_/,
    installs: anyOf(runs('bundle|gem', 'install|add|update|lock|outdated|fetch')),
  },
  {
    name: 'composer',
    paths: ['~/.composer/auth.json', '$CONFIG/composer/auth.json', '$COMPOSER_HOME/auth.json'],
    variables: /^COMPOSER_AUTH$/,
    installs: anyOf(runs('composer', 'install|require|update|remove|outdated')),
  },
];

const PROXY: Store = {
  name: 'proxy',
  variables: /^(https?|all)_proxy$/i,
  installs: anyOf(...REGISTRIES.flatMap(({ installs, builds }) => (installs ?? builds?.command)?.source ?? [])),
};

export const STORES: Store[] = [...KEYS_AND_LOGINS, ...AGENTS, ...REGISTRIES, PROXY];

/** What stays readable inside a store: skills, whose scripts agents run, and programs. */
export const SHOWN = ['~/.claude/skills', '~/.azure/bin'];

/** Matches a command that would publish a package. It gets no registry's credentials, though the same tool installs. */
export const PUBLISHES = /[ \t](publish(?!ToMavenLocal)\w*|deploy|release:perform|nuget +push)(?=$|[\s;&|)])/;
