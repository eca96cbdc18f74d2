import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { ModelSettings } from '../../core/models/settings';
import { oneLine } from '../../lib/text';
import { UserError } from '../../lib/user-error';

export const SCRIPTED_MODEL = 'scripted';

/**
 * Starts the example's scripted model in a process that outlives this one, and calls `use` with its settings. The
 * process exits once `use` has finished and the folder has no runner, so each runner gets its own.
 */
export async function withScriptedModel<Result>(
  program: string,
  root: string,
  use: (settings: ModelSettings) => Promise<Result>,
): Promise<Result> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const args = [program, '--for-editor', 'model', root];
  const child = spawn(process.execPath, args, { cwd: root, env, detached: true, windowsHide: true });
  child.on('error', (error) => child.stderr.push(error.message));
  child.stdin.on('error', () => undefined);
  const errors = text(child.stderr).catch(() => '');
  try {
    for await (const baseUrl of createInterface(child.stdout)) {
      const models = { master: SCRIPTED_MODEL, development: SCRIPTED_MODEL, acceptance: SCRIPTED_MODEL };
      return await use({ baseUrl, models });
    }
    throw new UserError(`The scripted model did not start: ${oneLine(await errors, 500)}`);
  } finally {
    child.stdin.end();
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
  }
}
