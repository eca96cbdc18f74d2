import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Environment,
  modelNames,
  namesAModel,
  readModelSettings,
  servedModel,
} from '../../src/core/models/settings';
import { messageOf } from '../../src/lib/user-error';
import { findSandbox } from '../../src/platform/workspace/commands/sandbox';
import { startScriptedModel } from '../scripted-model/server';
import { serveEditor } from './for-editor';
import { hasBrowser } from './machine';
import { copyShopfront, PROJECT } from './scratch';
import { shopfrontScript } from './script';

const CLI = join(PROJECT, 'dist/cli.js');
const NOT_DONE = 1;
/** The script's conversations are short, and would never be compacted otherwise. */
const EARLY_COMPACTION = ['--compact-tokens', '4500'];

async function main(options: string[]): Promise<number> {
  if (options[0] === '--for-editor') return serveEditor(options.slice(1));
  if (namesAModel(process.env)) {
    const settings = readModelSettings(process.env);
    for (const name of modelNames(settings)) console.log(`Model: ${name} at ${servedModel(settings, name).baseUrl}`);
    return runExample(options, {});
  }
  if (options.includes('--detach'))
    throw new Error('The scripted model ends with this command, so leave out --detach.');
  console.log(
    'Model: scripted. Its replies are written in advance; the edits, commands and checks are real.\n' +
      'To use your own, set OPENAI_BASE_URL, OPENAI_API_KEY and LONGHAUL_MODEL.',
  );
  if (!hasBrowser())
    console.log('No Chrome, Edge or Chromium was found, so the plan leaves out the trial of the page.');
  const model = await startScriptedModel(shopfrontScript, { delayMs: process.stdout.isTTY ? 300 : 0 });
  // Of the variables that choose a model only LONGHAUL_WIRE holds, so that no request leaves this machine.
  const unset = Object.keys(process.env).filter((name) => /^LONGHAUL_(PROVIDER|BASE_URL|API_KEY)/.test(name));
  const scripted = {
    ...Object.fromEntries(unset.map((name) => [name, undefined])),
    OPENAI_BASE_URL: model.baseUrl,
    OPENAI_API_KEY: undefined,
    LONGHAUL_MODEL: 'scripted',
  };
  // The script's commands are written in advance, so the owner need not be asked to do without a sandbox.
  const sandbox = 'name' in (await findSandbox()) ? [] : ['--sandbox', 'off'];
  const code = await runExample([...EARLY_COMPACTION, ...sandbox, ...options], scripted).finally(() => model.close());
  if (code === NOT_DONE) console.log('The scripted model has ended, so run "npm start" again instead of resuming.');
  return code;
}

async function runExample(options: string[], model: Environment): Promise<number> {
  const root = copyShopfront();
  console.log(`Running the example mission in a copy of examples/shopfront: ${root}\n`);
  // Ctrl-C reaches the runner too, which pauses. This process stays to say where things are.
  process.on('SIGINT', () => undefined);
  const runner = spawn(process.execPath, [CLI, 'run', '--goal', 'GOAL.md', '--yes', ...options], {
    cwd: root,
    env: { ...process.env, ...model },
    stdio: 'inherit',
  });
  process.on('SIGTERM', () => runner.kill());
  const [code] = (await once(runner, 'close')) as [number | null];
  const missions = join(root, '.agent/missions');
  const [id] = existsSync(missions) ? readdirSync(missions) : [];
  if (id) console.log(`\nThe copy:   ${root} (see "git diff" there)\nThe report: ${join(missions, id, 'REPORT.md')}`);
  else rmSync(root, { recursive: true });
  return code ?? NOT_DONE;
}

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 2;
  },
);
