import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cleanEnvironment, CLI, environmentFor } from './cli';

/** Runs the CLI on a real pseudo-terminal, which util-linux's `script` provides. */
export function onTerminal({ root, model }, args, env = {}) {
  const line = ['exec', ...[process.execPath, CLI, ...args].map((word) => `'${word}'`)].join(' ');
  const child = spawn('script', ['-qefc', line, '/dev/null'], {
    cwd: root,
    env: cleanEnvironment({ ...environmentFor(model), TERM: 'xterm', SHELL: '/bin/sh', NO_COLOR: '', ...env }),
  });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const ended = once(child, 'close').then(([code]) => ({ code, output: screen }));
  const shows = async (text) => {
    while (!screen.includes(text))
      await Promise.race([once(child.stdout, 'data'), ended.then(() => assert.ok(screen.includes(text), screen))]);
  };
  return { ended, shows, type: (keys) => child.stdin.write(keys) };
}
