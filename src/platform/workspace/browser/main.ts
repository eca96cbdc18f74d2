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

async function answer({ program, proxyPort, visit, uploads }: DriverRequest): Promise<DriverReply> {
  try {
    tabs ??= await openTabs(await (launching ??= launch(program, proxyPort)));
    return { trace: await runVisit(tabs, visit, uploads) };
  } catch (error) {
    const refusal = error instanceof UserError ? error.message : `The browser failed: ${errorSummary(error)}`;
    return { refusal, isFatal: !(error instanceof PageNotOpened) };
  }
}

/** Launches with Chromium's own sandbox if possible. The sandbox does not work for root, nor in most containers. */
async function launch(executablePath: string, proxyPort: number | undefined): Promise<Browser> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const args = [...FLAGS, ...(proxyPort === undefined ? [] : proxyFlags(proxyPort))];
  const start = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({ executablePath, chromiumSandbox, env, args, timeout: LAUNCH_MS });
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

/** Sends all but loopback to the proxy. By default Chromium would exempt link-local addresses, WebRTC and DNS prefetch. */
function proxyFlags(port: number): string[] {
  return [
    `--proxy-server=http://127.0.0.1:${port}`,
    '--proxy-bypass-list=<-loopback>;localhost;*.localhost;127.0.0.0/8;[::1]',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.*.*.*, EXCLUDE ::1',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  ];
}

/** Closes the browser and exits. On exit, Playwright kills a browser that is still open and removes its profile. */
async function shutDown(): Promise<void> {
  const closing = launching?.then((browser) => browser.close()).catch(() => undefined);
  if (closing) await within(CLOSE_MS, closing);
  process.exit(0);
}
