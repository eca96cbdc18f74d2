import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runTests, runVSCodeCommand } from '@vscode/test-electron';
import { build } from 'esbuild';
import { cleanEnvironment } from '../../support/cli';
import { scratchFolder, scratchRepository, until } from '../../support/scratch';
import { codeServer, USER_SETTINGS } from './code-server';
import { findCodeServer, PROJECT, VSIX } from './programs';

const SOURCES = join(PROJECT, 'test/editor/host');
/** As deep in the project as `test/support/`, whose paths are relative to its own folder. */
const BUNDLES = join(PROJECT, 'dist/host-tests');

/** Runs `test/editor/host/*.test.ts` inside a VS Code that has the VSIX installed, and gives each test's result. */
export async function runInHost() {
  // VS Code runs tests only on behalf of an extension under development, so an empty one stands in.
  const manifest = { name: 'tests', publisher: 'longhaul', version: '0.0.0', engines: { vscode: '*' } };
  const extension = scratchFolder({
    'package.json': { ...manifest, extensionKind: ['workspace'], main: 'main.js' },
    'main.js': '',
  });
  const results = join(extension, 'results.json');
  await bundle(results);
  const run = { extension, tests: join(BUNDLES, 'run.js'), folder: scratchRepository(), results };
  await (findCodeServer() ? underCodeServer(run) : underElectron(run));
  return JSON.parse(readFileSync(results, 'utf8'));
}

async function bundle(results) {
  const common = {
    mainFields: ['module', 'main'],
    bundle: true,
    platform: 'node',
    external: ['vscode', 'mocha'],
    sourcemap: 'inline',
  };
  const files = readdirSync(SOURCES).filter((name) => name.endsWith('.test.ts'));
  const contents = files.map((name) => `import './${name}';`).join('\n');
  rmSync(BUNDLES, { recursive: true, force: true });
  await build({ ...common, stdin: { contents, resolveDir: SOURCES }, outfile: join(BUNDLES, 'suite.js') });
  const define = { 'process.env.HOST_RESULTS': JSON.stringify(results) };
  await build({ ...common, entryPoints: [join(SOURCES, 'run.ts')], outfile: join(BUNDLES, 'run.js'), define });
}

async function underCodeServer({ extension, tests, folder, results }) {
  const { host, newPage } = await codeServer();
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', `vscode-remote://${host}${extension}`],
    ['extensionTestsPath', `vscode-remote://${host}${tests}`],
  ]);
  const page = await newPage();
  try {
    await page.goto(`http://${host}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(payload)}`);
    await until(() => existsSync(results), "the extension host's results", 800);
  } finally {
    await page.close();
  }
}

async function underElectron({ extension, tests, folder }) {
  const home = scratchFolder({ 'data/User/settings.json': USER_SETTINGS });
  const profile = [`--user-data-dir=${join(home, 'data')}`, `--extensions-dir=${join(home, 'extensions')}`];
  const version = '1.114.0';
  await runVSCodeCommand([...profile, '--install-extension', VSIX], { version });
  const clean = cleanEnvironment();
  const unset = Object.keys(process.env).filter((name) => !(name in clean) || name === 'ELECTRON_RUN_AS_NODE');
  await runTests({
    version,
    extensionDevelopmentPath: extension,
    extensionTestsPath: tests,
    extensionTestsEnv: Object.fromEntries(unset.map((name) => [name, undefined])),
    launchArgs: [folder, ...profile],
  });
}
