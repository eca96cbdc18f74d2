import { type Browser, chromium } from 'playwright-core';
import { messageOf, UserError } from '../../../lib/user-error';
import { within } from '../timeout';
import { errorSummary } from './errors';
import type { DriverReply, DriverRequest } from './messages';
import { runVisit } from './visit';

// This file is the entry point of the driver process, which `browse` starts for each visit.
const LAUNCH_MS = 60_000;
const CLOSE_MS = 5000;

let launching: Promise<Browser> | undefined;

process.once('message', (request: DriverRequest) => {
  void answer(request).then((message) => process.send?.(message, () => undefined));
});
process.once('disconnect', () => void shutDown());
if (!process.connected) void shutDown();

async function answer({ program, visit }: DriverRequest): Promise<DriverReply> {
  try {
    launching = launch(program);
    return { trace: await runVisit(await launching, visit) };
  } catch (error) {
    return { refusal: error instanceof UserError ? error.message : `The browser failed: ${errorSummary(error)}` };
  }
}

/** Launches with Chromium's own sandbox if possible. The sandbox does not work for root, nor in most containers. */
async function launch(executablePath: string): Promise<Browser> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const start = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({ executablePath, chromiumSandbox, env, args: ['--disable-quic'], timeout: LAUNCH_MS });
  try {
    return await start(process.getuid?.() !== 0).catch((error: unknown) => {
      if (/sandboxing failed|No usable sandbox|SUID sandbox|new namespace/i.test(messageOf(error))) return start(false);
      throw error;
    });
  } catch (error) {
    const said = /\[err\] (.+)/.exec(messageOf(error))?.[1];
    throw new UserError(`The browser ${executablePath} did not start: ${said ?? errorSummary(error)}`);
  }
}

/** Closes the browser and exits. On exit, Playwright kills a browser that is still open and removes its profile. */
async function shutDown(): Promise<void> {
  const closing = launching?.then((browser) => browser.close()).catch(() => undefined);
  if (closing) await within(CLOSE_MS, closing);
  process.exit(0);
}
