import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { runningMission } from '../../src/hosts/client/running-mission';
import { findRepository } from '../../src/platform/workspace/repository';
import { startScriptedModel } from '../scripted-model/server';
import { copyShopfront } from './scratch';
import { shopfrontScript } from './script';

/** Slow enough to follow. */
const DELAY_MS = 300;
const LOOK_MS = 500;
const MIN_NODE = 20;

/** What the extension asks of this program, which keeps the scripted model out of its own bundle. */
export async function serveEditor([task, root]: string[]): Promise<number> {
  if (task === 'missing') console.log(JSON.stringify(missingPrograms()));
  else if (task === 'copy' && root) copy(root);
  else if (task === 'model' && root) await serveModel(root);
  else throw new Error('--for-editor takes "missing", "copy FOLDER" or "model FOLDER".');
  return 0;
}

/** The shop's own commands need Node and npm on the PATH. The editor's built-in Node is of no use to them. */
function missingPrograms(): { name: string; found?: string }[] {
  const node = versionOf('node');
  return [
    ...(versionOf('git') ? [] : [{ name: 'git' }]),
    ...(parseInt(node ?? '0') >= MIN_NODE ? [] : [{ name: 'node', found: node }]),
    ...(!node || versionOf('npm') ? [] : [{ name: 'npm' }]),
  ];
}

function versionOf(program: string): string | undefined {
  try {
    // On Windows npm is a batch file, which only a shell can run.
    const how = { encoding: 'utf8', stdio: 'pipe', shell: process.platform === 'win32', windowsHide: true } as const;
    return /\d[\d.]*/.exec(execFileSync(program, ['--version'], how))?.[0];
  } catch {
    return undefined;
  }
}

function copy(root: string): void {
  mkdirSync(root);
  copyShopfront(root);
}

/** Prints its address, and lives until its input has ended and no runner is left in the folder. */
async function serveModel(root: string): Promise<void> {
  const repository = await findRepository(root);
  if (!repository) throw new Error(`${root} is no longer a git repository. Try the example again, in a new copy.`);
  const model = await startScriptedModel(shopfrontScript, { delayMs: DELAY_MS });
  try {
    console.log(model.baseUrl);
    await text(process.stdin).catch(() => undefined);
    while (await runningMission(repository)) await sleep(LOOK_MS);
  } finally {
    await model.close();
  }
}
