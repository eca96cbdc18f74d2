import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { cleanEnvironment } from '../../support/cli';
import { scratchFolder, until, writeFiles } from '../../support/scratch';
import { findChromium, findCodeServer, VSIX } from './programs';

export const USER_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'window.autoDetectColorScheme': true,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  'files.autoSave': 'off',
};

let started;
let special = {};

/** One code-server with the packaged extension, and one browser, for all tests: they take long to start. The first call sets the language. */
export function codeServer(locale = undefined) {
  return (started ??= start(locale));
}

/** Ends the editor. The next one starts with these variables in `env` and these `settings`, besides the usual ones. */
export async function replaceEditor(next = {}) {
  await (await started?.catch(() => undefined))?.close();
  [started, special] = [undefined, next];
}

after(() => replaceEditor());

/** VS Code takes up a language only if it has a pack. With this one its own texts stay English. */
function emptyLanguagePack(home, locale) {
  const pack = {
    hash: 'empty',
    extensions: [{ extensionIdentifier: { id: 'longhaul.empty' } }],
    translations: { vscode: join(home, 'pack.json') },
  };
  return { 'pack.json': { contents: {} }, 'data/languagepacks.json': { [locale]: pack } };
}

async function start(locale) {
  const [program, ...script] = findCodeServer();
  const home = scratchFolder({ 'data/User/settings.json': USER_SETTINGS, 'config.yaml': 'auth: none\n' });
  const folders = ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
  const args = [...script, '--config', join(home, 'config.yaml'), ...folders];
  // In a VS Code terminal, the hook would hand the command to that editor.
  const env = cleanEnvironment({ EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: home, VSCODE_IPC_HOOK_CLI: undefined });
  // With no login, `gh` refuses before it contacts any host.
  env.GH_CONFIG_DIR = join(home, 'gh');
  for (const name of Object.keys(env)) if (/^(GH|GITHUB)_(ENTERPRISE_)?TOKEN$/.test(name)) env[name] = undefined;
  Object.assign(env, special.env);
  await promisify(execFile)(program, [...args, '--install-extension', VSIX], { env });

  if (locale) args.push('--locale', locale);
  if (locale) writeFiles(home, emptyLanguagePack(home, locale));

  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
  const server = spawn(program, [...args, '--bind-addr', '127.0.0.1:0', ...quiet], { env, detached: true });
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.on('exit', kill);
  let output = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (output += text));
  try {
    const host = await until(
      () => {
        if (server.exitCode !== null) throw new Error(`code-server ended:\n${output}`);
        return /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(output)?.[1];
      },
      'code-server to listen',
      120,
    );
    const browser = await chromium.launch({
      executablePath: findChromium(),
      args: [
        '--disable-gpu',
        '--disable-background-networking',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ],
    });
    const context = await browser.newContext({ viewport: { width: 1280, height: 860 }, colorScheme: 'dark' });
    context.setDefaultTimeout(60_000);
    const close = async () => {
      await browser.close();
      if (kill()) await once(server, 'exit');
    };
    // Each window begins with no model set up.
    const newPage = () => {
      writeFiles(home, { 'data/User/settings.json': { ...USER_SETTINGS, ...special.settings } });
      return context.newPage();
    };
    return { host, newPage, close, logs: join(home, 'data/logs') };
  } catch (error) {
    kill();
    throw error;
  }
}
