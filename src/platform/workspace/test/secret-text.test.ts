import assert from 'node:assert/strict';
import { secretsIn } from '../credentials/env-files';
import { isLocalLogin, isSecret, splitSettings, splitValue } from '../credentials/secret-text';

const MADE_UP = 'made-up-0123456789abcdef';
const names = (text: string) => text.trim().split(/\s+/);
const pairs = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => /^\s*([^=]+)=(.*)$/.exec(line)!.slice(1));

describe('what looks like a secret', () => {
  it('includes the variables in which real tools and CI systems keep one', () => {
    const secret = names(`
      GITHUB_TOKEN GH_TOKEN GITHUB_TOKEN_WORK GITHUB_PAT NPM_TOKEN NODE_AUTH_TOKEN npm_config__authToken npm_config__auth
      YARN_NPM_AUTH_IDENT AWS_SECRET_ACCESS_KEY AWS_ACCESS_KEY_ID AWS_SESSION_TOKEN AZURE_CLIENT_SECRET ARM_ACCESS_KEY
      GOOGLE_CREDENTIALS PGPASSWORD MYSQL_PWD DB_PASS SECRET_KEY_BASE RAILS_MASTER_KEY DJANGO_SECRET_KEY STRIPE_KEY
      MISTRAL_API_KEY DD_APP_KEY TF_TOKEN_app_terraform_io TF_VAR_db_password VAULT_TOKEN VAULT_SECRET_ID BW_SESSION
      CI_JOB_TOKEN CI_JOB_JWT CI_REGISTRY_PASSWORD ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_REQUEST_TOKEN SYSTEM_ACCESSTOKEN
      BUILDKITE_AGENT_ACCESS_TOKEN CIRCLE_OIDC_TOKEN_V2 NEXUS_CREDS_PSW DOCKER_AUTH_CONFIG COMPOSER_AUTH SSH_PRIVATE_KEY
      ORG_GRADLE_PROJECT_signingKey ORG_GRADLE_PROJECT_repoPassword MAVEN_GPG_PASSPHRASE CARGO_REGISTRIES_CORP_TOKEN
      UV_INDEX_CORP_PASSWORD TWINE_PASSWORD CLAUDE_CODE_OAUTH_TOKEN SSHPASS BUNDLE_GEMS__CORP__COM NuGetPackageSourceCredentials_corp`);
    assert.deepEqual(
      secret.filter((name) => !isSecret(name, MADE_UP)),
      [],
    );
  });

  it('includes a value that gives itself away, and leaves the rest of it', () => {
    const cases = [
      [`postgres://app:${MADE_UP}@localhost/app`, 'postgres://localhost/app'],
      [`redis://:${MADE_UP}@localhost`, 'redis://localhost'],
      [`https://${MADE_UP}@index.test/simple`, 'https://index.test/simple'],
      [`Server=db;User Id=sa;Password=${MADE_UP};`, 'Server=db;User Id=sa;Password=;'],
      [`-Xmx1g -Dhttp.proxyPassword=${MADE_UP}`, '-Xmx1g -Dhttp.proxyPassword='],
      [`Authorization: Bearer ${MADE_UP}`, 'Authorization: Bearer '],
      [`https://hooks.slack.com/services/${MADE_UP}`, 'https://hooks.slack.com/services/'],
      [`ghp_${'x'.repeat(36)}`, ''],
      [`-----BEGIN PRIVATE KEY-----${MADE_UP}`, '-----BEGIN PRIVATE KEY-----'],
    ];
    for (const [value, rest] of cases) {
      assert.ok(isSecret('SETTING', value), value);
      assert.equal(splitValue('SETTING', value).rest, rest);
    }
    assert.ok(isSecret('AWS_SECRET_ACCESS_KEY', `/${'a'.repeat(39)}`));
    assert.ok(isSecret('POSTGRES_PASSWORD', 'postgres'));
  });

  it('is told apart from the login to a server on this machine', () => {
    const local = pairs(`
      DATABASE_URL=postgres://app:pw@localhost:5432/app?sslmode=disable
      DATABASE_URL=postgresql+asyncpg://app:p@w@127.0.0.1/app
      REDIS_URL=redis://:pw@[::1]:6379
      MONGO_URL=mongodb://app:pw@localhost:1,localhost:2/app
      JDBC_URL=jdbc:postgresql://localhost/app?user=app&password=made-up
      CONNECTION=Server=localhost,1433;User Id=sa;Password=made-up;
      PGPASSWORD=made-up
      DB_PASS=made-up`);
    const others = pairs(`
      DATABASE_URL=postgres://app:pw@db.test/app
      DATABASE_URL=postgres://app:pw@localhost.db.test/app
      DATABASE_URL=postgres://localhost:pw@db.test/app
      DATABASE_URL=postgres://localhost:12/34@db.test/app
      DATABASE_URL=postgres://app:pw@localhost/app?host=db.test
      MONGO_URL=mongodb://app:pw@localhost,db.test/app
      REPLICAS=redis://:pw@localhost/0,redis://:pw@db.test/0
      CONNECTION=Server=db.test;Password=made-up
      MAIL_PASSWORD=made-up
      SHOP_PASSWORD=made-up
      DB_TOKEN=made-up`);
    const hosts = { PGHOST: 'localhost', DB_HOST: '127.0.0.1', MAIL_HOST: 'mail.test' };
    assert.deepEqual(
      [...local, ...others].filter(([name, value]) => isLocalLogin(name, { ...hosts, [name]: value })),
      local,
    );
  });

  it('leaves out the ordinary variables of real toolchains and CI systems', () => {
    const ordinary = pairs(`
      PWD=/home/a/secret-project
      OLDPWD=/home/a
      PATH=/home/a/sk-learn-experiments-of-2026/bin:/usr/bin
      XAUTHORITY=/home/a/.Xauthority
      LS_COLORS=di=01;34:*.key=01;35:*.password=01;31:
      GIT_AUTHOR_NAME=A Person
      GIT_CONFIG_KEY_0=core.autocrlf
      GPG_TTY=/dev/pts/0
      GPG_KEY=A035C8C19219BA821ECEA86B64E628F8D684696D
      PYTHON_SHA256=07a4356e912900e61a15cb0949a06c4a05012e213ecd6b4e84d0f67aabbee372
      PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring
      TOKENIZERS_PARALLELISM=false
      TIKTOKEN_CACHE_DIR=cache
      MAX_TOKENS=100000
      CLAUDE_CODE_MAX_OUTPUT_TOKENS=32000
      ACCESS_TOKEN_TTL=86400
      PASSWORD_STORE_DIR=pass
      GCM_CREDENTIAL_STORE=cache
      CARGO_REGISTRY_GLOBAL_CREDENTIAL_PROVIDERS=cargo:token
      CARGO_REGISTRIES_CORP_INDEX=sparse+https://index.test/
      GOOGLE_APPLICATION_CREDENTIALS=/home/a/key.json
      GOAUTH=netrc
      GOPRIVATE=git.test/*
      GOFLAGS=-mod=mod
      POSTGRES_HOST_AUTH_METHOD=trust
      DATABASE_URL=postgres://app@localhost:5432/app
      HTTPS_PROXY=http://proxy.test:3128
      PIP_INDEX_URL=https://index.test:8443/simple
      REGISTRY=https://registry.test:4873/@scope/name
      JAVA_TOOL_OPTIONS=-Djavax.net.ssl.trustStorePassword=changeit
      npm_config_always_auth=true
      npm_config_auth_type=legacy
      npm_package_dependencies_jsonwebtoken=^9.0.0
      NEXT_PUBLIC_MAPS_API_KEY=made-up
      STRIPE_PUBLISHABLE_KEY=pk_test_made_up
      RECAPTCHA_SITE_KEY=made-up
      KEYCLOAK_REALM=main
      PASSENGER_APP_ENV=test
      BYPASS=everything
      SSL_KEY=./certs/dev.key
      OAUTH_TOKEN_URL=https://login.test/token
      AWS_PROFILE=dev
      AWS_WEB_IDENTITY_TOKEN_FILE=token
      SSH_ASKPASS_REQUIRE=never
      STARSHIP_SESSION_KEY=1234567890123456
      XDG_SESSION_ID=c2
      GITHUB_SHA=ffac537e6cbbf934b08745a378932722df287a53
      GITHUB_REF_NAME=fix/token-refresh
      ACTIONS_ID_TOKEN_REQUEST_URL=https://pipelines.test/idtoken?api-version=2.0
      CI_COMMIT_AUTHOR=A Person <a@example.test>
      CI_COMMIT_MESSAGE=auth: refresh the token: twice
      CIRCLE_REPOSITORY_URL=git@git.test:org/repo.git
      BUILD_REPOSITORY_URI=https://org@git.test/org/_git/repo
      TRAVIS_SECURE_ENV_VARS=true
      BUILDKITE_STEP_KEY=tests
      BUILDKITE_REDACTED_VARS=*_PASSWORD,*_SECRET,*_TOKEN
      BITBUCKET_PROJECT_KEY=SHOP
      bamboo_planKey=SHOP-MAIN
      SONAR_PROJECT_KEY=shop
      CACHE_KEY=linux-node-20
      EMPTY_TOKEN=`);
    assert.deepEqual(
      ordinary.filter(([name, value]) => isSecret(name, value)),
      [],
    );
  });
});

describe('a settings file without its secrets', () => {
  const files = {
    npmrc: '@corp:registry=https://r.test/\n//r.test:4873/:_authToken=§\n//b.test/:_password="§"\nalways-auth=true\n',
    'npmrc with a variable': '//r.test/:_authToken=${NPM_TOKEN}\n',
    yarnrc: 'npmScopes:\r\n  corp:\r\n    npmAuthToken: "§"\r\n',
    bunfig: 'corp = { token = "§", url = "https://r.test/" }\n',
    maven: '<server><id>corp</id><username>a</username><password>§</password></server><password>${env.X}</password>',
    'maven with a header': '<name>Private-Token</name>\n<value>§</value><name>env</name><value>dev</value>',
    gradle: 'org.gradle.jvmargs=-Xmx2g\ncorpPassword=§\ngpr.key = §\n',
    nuget: '<add key="corp" value="https://r.test/v3/index.json" /><add key="ClearTextPassword" value="§" />',
    netrc: 'machine r.test login a password §\n',
    cargo: "[registries.corp]\ntoken = '§'\n",
    git: '[user]\n\tsigningkey = ABCDEF0123456789\n[http]\n\textraheader = AUTHORIZATION: basic §\n',
    shell: 'export PATH=$HOME/bin:$PATH\nexport GH_TOKEN=§\nexport B_TOKEN="$(pass show b)"\nlocal key=left\n',
  };
  for (const [name, text] of Object.entries(files)) {
    it(`keeps all else of ${name}`, () => {
      assert.deepEqual(splitSettings(text.replaceAll('§', MADE_UP)), {
        rest: text.replaceAll('§', ''),
        secrets: text.includes('§') ? [MADE_UP] : [],
      });
    });
  }
});

describe('what is masked of a .env file', () => {
  const cases = [
    ['API_KEY=made-up-0123 # for tests\r\n', ['made-up-0123']],
    ['export PASSWORD=\'a "made up" 1\'', ['a "made up" 1', 'a \\"made up\\" 1', 'a%20%22made%20up%22%201']],
    ['KEY_SECRET="-----BEGIN KEY-----\nmadeUp0123\n-----END KEY-----"', ['madeUp0123']],
    ['URL=postgres://app:made-up-01@db.test/shop', ['made-up-01']],
    ['PEPPER=0123456789abcdef0123', ['0123456789abcdef0123']],
    ['DB_PASSWORD=postgres\nAUTH_COOKIE=access_token', ['DB_PASSWORD=postgres', 'AUTH_COOKIE=access_token']],
    ['PORT=3000\nTOKEN=\nSECRET=${OTHER_SECRET}\nMODEL=some-model-20250101\nAPP_ID=0123456789abcdef0123', []],
  ];
  for (const [text, expected] of cases)
    it(JSON.stringify(text), () => assert.deepEqual([...new Set(secretsIn(text))], expected));
});
