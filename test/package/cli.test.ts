import assert from 'node:assert/strict';
import { exec, execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { freePort } from '../../examples/shopfront-mission/machine';
import { PROJECT } from '../editor/support/programs';
import { cleanEnvironment, environmentFor, statusIn } from '../support/cli';
import { allText, call, handoff, inTurn, lastEvidence, setUp, write } from '../support/missions';
import { git, scratchFolder, until } from '../support/scratch';
import { posixOnly } from '../support/skips';
import { assertNoModulesAbove, assertNotices } from './contents';

const isWindows = process.platform === 'win32';
const FILES = [
  'LICENSE',
  'README.md',
  'README.zh-CN.md',
  'dist/THIRD-PARTY-NOTICES.txt',
  'dist/browser.js',
  'dist/cli.js',
  // npm packs "main" whatever it is told.
  'dist/extension.js',
  'package.json',
];

/** Runs a line as a person would type it, without the settings that "npm run" hands down. */
async function typed(line, cwd, extra = {}) {
  const own = Object.entries(cleanEnvironment(extra)).filter(
    ([name]) => !/^(npm_(?!config_(cache|registry)$)|NODE_PATH$)/.test(name),
  );
  // npm works from the cache that "npm ci" has filled.
  const env = { ...Object.fromEntries(own), npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  const failed = (error) => assert.fail(`${error.message}\n${error.stdout}`);
  return (await promisify(exec)(line, { cwd, env, maxBuffer: 1e8 }).catch(failed)).stdout;
}

/** The checkout as it stands, in a repository of its own with nothing built or installed. */
function gitUrl() {
  const root = scratchFolder();
  const paths = git(PROJECT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const path of paths.filter((each) => each && existsSync(join(PROJECT, each))))
    cpSync(join(PROJECT, path), join(root, path));
  git(root, 'init', '-q');
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '-m', 'Longhaul');
  return `git+${pathToFileURL(root).href}`;
}

async function installGlobally(source) {
  const prefix = join(scratchFolder(), 'my 工具');
  await typed(`npm install --global --no-audit --prefix "${prefix}" "${source}"`, scratchFolder());
  assertNoModulesAbove(prefix);
  const modules = join(prefix, isWindows ? '' : 'lib', 'node_modules');
  return {
    modules,
    folder: join(modules, 'longhaul'),
    program: `"${join(prefix, isWindows ? '' : 'bin', 'longhaul')}"`,
  };
}

function filesOf(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll('\\', '/'))
    .sort();
}

function assertAlone({ modules, folder }) {
  assert.deepEqual(
    readdirSync(modules).filter((name) => !name.startsWith('.')),
    ['longhaul'],
  );
  assert.deepEqual(filesOf(folder), FILES);
}

/** A mission that searches, writes, runs a check and a service, and tries a page in the browser. */
async function assertRunsMission(program, flags = '') {
  const port = freePort();
  const { root, model, planFlags, requestsOf } = await setUp({
    files: {
      'page.html': '<h1>Closed</h1>\n',
      'server.js': `require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end(require('fs').readFileSync('page.html'))).listen(${port}, '127.0.0.1');\n`,
      '.agent/services.yaml': `services:\n  web: { start: node server.js, port: ${port} }\n`,
    },
    plan: {
      contract:
        '### VAL-1: The file says so\nCheck: `grep -q Open page.html`\n\n### VAL-2: The page says so\nSurface: ui\n',
      features: [{ id: 'open', milestone: 'm1', description: 'Open the shop.', fulfills: ['VAL-1', 'VAL-2'] }],
    },
    development: inTurn(
      call('search', { pattern: 'Clos[e]d' }),
      write('page.html', '<h1>Open</h1><button>Buy</button>\n'),
      handoff(),
    ),
    behaviour: (request) =>
      request.messages.at(-1).role === 'tool'
        ? call('verdict', {
            assertions: [{ id: 'VAL-2', passed: true, evidence: [lastEvidence(request)], reason: 'Seen.' }],
          })
        : call('browser', { url: '/', steps: [{ action: 'click', target: 'button "Buy"' }] }),
  });
  model.detached = flags.includes('--detach');
  const plan = planFlags.map((each) => `"${each}"`).join(' ');
  await typed(`${program} run "Open the shop." --yes ${plan} ${flags}`, root, environmentFor(model));
  await until(async () => !(await statusIn(root)).runnerPid, 'the runner to end', 240);

  const { status, reason } = JSON.parse(await typed(`${program} status --json`, root));
  assert.equal(status, 'done', reason);
  assert.match(allText(requestsOf('development').at(-1)), /page\.html:1: <h1>Closed/);
  assert.match(allText(requestsOf('behaviour').at(-1)), /heading "Open"/);
}

describe('the CLI, installed outside the checkout (scripted model)', () => {
  describe('from "npm pack"', () => {
    let tarball;

    before(async () => {
      const folder = scratchFolder();
      tarball = join(folder, (await typed(`npm pack --silent --pack-destination "${folder}"`, PROJECT)).trim());
    });

    it('is under 3 MB, needs no other package, and has the notices of what it bundles', async () => {
      const { size } = statSync(tarball);
      assert.ok(size < 3_000_000, `It is ${size} bytes.`);
      const installed = await installGlobally(tarball);
      assertAlone(installed);
      assertNotices(readFileSync(join(installed.folder, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8'));
    });

    it('runs a mission in the background', async () => {
      const { program } = await installGlobally(tarball);
      await assertRunsMission(program, '--detach');
    });

    it('runs a mission from a folder that it cannot write', async function () {
      posixOnly(this);
      const { folder, program } = await installGlobally(tarball);
      // No mode holds root back.
      const mount = process.getuid() === 0 ? `bwrap --dev-bind / / --ro-bind "${folder}" "${folder}" ` : '';
      execFileSync('chmod', ['-R', 'a-w', folder]);
      await assertRunsMission(mount + program).finally(() => execFileSync('chmod', ['-R', 'u+w', folder]));
      assert.deepEqual(filesOf(folder), FILES);
    });
  });

  describe('from a git URL', () => {
    it('runs a mission when installed globally', async () => {
      const installed = await installGlobally(gitUrl());
      assertAlone(installed);
      await assertRunsMission(installed.program);
    });

    it("runs a mission as a project's dependency", async () => {
      const project = scratchFolder({ 'package.json': { name: 'tools', private: true } });
      await typed(`npm install --no-audit "${gitUrl()}"`, project);
      const modules = join(project, 'node_modules');
      assertAlone({ modules, folder: join(modules, 'longhaul') });
      await assertRunsMission(`"${join(modules, '.bin/longhaul')}"`);
    });
  });
});
