import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MissionView } from '../../src/hosts/client/mission-view';
import { findRepository } from '../../src/platform/workspace/repository';
import { statusReport } from '../../src/reports/status-report';
import { scratchFolder } from './scratch';

export const CLI = join(__dirname, '../../dist/cli.js');

/** Where missions' worktrees go. The file lets the tests' missions run on a machine that has no sandbox. */
const DATA_HOME = scratchFolder({ 'longhaul/allow-no-sandbox': '' });

/** No test may reach a model that the person running it has set up. */
export function cleanEnvironment(extra = {}) {
  const own = Object.entries(process.env).filter(([name]) => !/^(OPENAI_|LONGHAUL_|NODE_OPTIONS$)/.test(name));
  return { ...Object.fromEntries(own), XDG_DATA_HOME: DATA_HOME, ...extra };
}

export const KEY = 'scripted-key-0123456789abcdef';

export function environmentFor(model) {
  return { OPENAI_BASE_URL: model.baseUrl, OPENAI_API_KEY: KEY, LONGHAUL_MODEL: 'scripted' };
}

/** Starts the built CLI. Await the result for its exit code and output, or use its `child` meanwhile. */
export function longhaul(cwd, args, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: cleanEnvironment(env),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  const ended = new Promise((resolve) =>
    child.on('close', (code, signal) => resolve({ code: code ?? signal, stdout, stderr, output: stdout + stderr })),
  );
  return Object.assign(ended, { child });
}

const viewIn = async (root) => MissionView.open(await findRepository(root));

/** What `status --json` prints, without the cost of a process. */
export async function statusIn(root) {
  const { mission, runnerPid } = await viewIn(root);
  return JSON.parse(JSON.stringify(statusReport(mission, runnerPid)));
}

/** What `log --json` prints. */
export async function eventsIn(root, type) {
  const events = JSON.parse(JSON.stringify((await viewIn(root)).history));
  return type ? events.filter((event) => event.type === type) : events;
}

export function readIn(root, ...path) {
  return readFileSync(join(root, ...path), 'utf8');
}
