import { type ChildProcess, fork } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../lib/user-error';
import { Output } from '../commands/output';
import { thisMachine } from '../commands/shells';
import { loopbackUrl } from '../http/loopback';
import type { Mask } from '../secrets';
import { within } from '../timeout';
import type { BrowserTrace, Visit } from '../workspace';
import { type Browser, findBrowser } from './find-browser';
import type { DriverReply, DriverRequest, RawTrace } from './messages';

/** The script that drives the browser. Playwright is slow to load, so it has its own bundle next to this one. */
const DRIVER = join(__dirname, __filename.endsWith('.ts') ? '../../../../dist' : '', 'browser.js');

/** Variables that would make Playwright wait for a person, or drive a browser on another machine. */
const DROPPED_VARIABLES = /^(PW|PLAYWRIGHT_|SELENIUM_|DEBUG$|NODE_OPTIONS$|npm_config_pwdebug$)/;

/** Extra time for starting the browser and recording the final page. The driver has its own deadlines for both. */
const OVERHEAD_MS = 180_000;
const CLOSE_MS = 15_000;
const MAX_STRUCTURE = 12_000;
const MAX_LINE = 500;

export function usableBrowser(): Browser {
  if (!existsSync(DRIVER)) return { missing: `${DRIVER}, which drives the browser, is missing. Reinstall Longhaul.` };
  const exists = (path: string): boolean => existsSync(path) && statSync(path).isFile();
  return findBrowser({ ...thisMachine(), exists });
}

/**
 * Runs a visit in a child process. The child closes the browser when its IPC channel closes, so no browser is left
 * behind even if this process is killed.
 */
export async function browse(
  visit: Visit,
  { env, mask }: { env: NodeJS.ProcessEnv; mask: Mask },
  signal: AbortSignal,
): Promise<BrowserTrace> {
  signal.throwIfAborted();
  loopbackUrl(visit.url);
  const browser = usableBrowser();
  if ('missing' in browser) throw new UserError(browser.missing);

  const started = performance.now();
  const driver = startDriver(env);
  const errors = new Output();
  driver.stderr?.on('data', (chunk: Buffer) => errors.add(chunk));
  const ended = new Promise<undefined>((resolve) => {
    for (const event of ['exit', 'error']) driver.on(event, () => resolve(undefined));
  });
  const answered = new Promise<DriverReply>((resolve) => driver.once('message', resolve));
  driver.send({ program: browser.path, visit } satisfies DriverRequest, () => undefined);

  const answer = await within(visit.timeoutSeconds * 1000 + OVERHEAD_MS, Promise.race([answered, ended]), signal);
  if (driver.connected) driver.disconnect();
  await within(CLOSE_MS, ended);
  driver.kill('SIGKILL');
  signal.throwIfAborted();
  if (!answer) throw new UserError(`The browser gave no result. ${(await errors.text(mask)).slice(-MAX_LINE)}`.trim());
  if ('refusal' in answer) throw new UserError(cut(mask(answer.refusal), MAX_LINE));
  return { ...maskedTrace(answer.trace, mask), seconds: (performance.now() - started) / 1000 };
}

function startDriver(env: NodeJS.ProcessEnv): ChildProcess {
  const kept = Object.entries(env).filter(([name]) => !DROPPED_VARIABLES.test(name));
  return fork(DRIVER, {
    env: { ...Object.fromEntries(kept), ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // The driver must survive a signal to this process group, so that it can close the browser and delete the profile.
    detached: true,
  });
}

function maskedTrace(trace: RawTrace, mask: Mask): RawTrace {
  const line = (text: string): string => cut(mask(text), MAX_LINE);
  return {
    steps: trace.steps.map(({ text, error }) => ({ text: line(text), ...(error && { error: line(error) }) })),
    interactions: trace.interactions,
    before: cut(mask(trace.before), MAX_STRUCTURE),
    after: cut(mask(trace.after), MAX_STRUCTURE),
    url: line(trace.url),
    problems: trace.problems.map(line),
    screenshot: trace.screenshot,
  };
}

/** Shortens text from the middle, since dialogs and messages are usually added at the end of a page. */
function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length * 0.75)} [${text.length - length} characters left out] ${text.slice(-length * 0.25)}`;
}
