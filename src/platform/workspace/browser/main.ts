import { type Browser, chromium } from 'playwright-core';
import { messageOf, UserError } from '../../../lib/user-error';
import { within } from '../timeout';
import { errorSummary } from './errors';
import type { DriverReply, DriverRequest } from './messages';
import { openTabs, type Tabs } from './tabs';
import { PageNotOpened, runVisit } from './visit';

// This file is the entry point of the driver process, which `Browsing` starts for each session.
const LAUNCH_MS = 60_000;
const CLOSE_MS = 5000;
/** An error page would otherwise reload itself between visits. */
const FLAGS = ['--disable-quic', '--disable-auto-reload'];

let launching: Promise<Browser> | undefined;
let tabs: Tabs | undefined;

process.on('message', (request: DriverRequest) => {
  void answer(request).then((message) => process.send?.(message, () => undefined));
});
process.once('disconnect', () => void shutDown());
if (!process.connected) void shutDown();

async function answer({ program, visit, uploads }: DriverRequest): Promise<DriverReply> {
  try {
    tabs ??= await openTabs(await (launching ??= launch(program)));
    return { trace: await runVisit(tabs, visit, uploads) };
  } catch (error) {
    const refusal = error instanceof UserError ? error.message : `The browser failed: ${errorSummary(error)}`;
    return { refusal, isFatal: !(error instanceof PageNotOpened) };
  }
}

/** Launches with Chromium's own sandbox if possible. The sandbox does not work for root, nor in most containers. */
async function launch(executablePath: string): Promise<Browser> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const start = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({ executablePath, chromiumSandbox, env, args: FLAGS, timeout: LAUNCH_MS });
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
