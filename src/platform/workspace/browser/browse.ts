import { type ChildProcess, fork } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { describeRefused } from '../../../core/hosts';
import { UserError } from '../../../lib/user-error';
import { Output } from '../commands/output';
import { thisMachine } from '../commands/shells';
import { loopbackUrl } from '../http/loopback';
import { exposeServers } from '../network/network-pool';
import { HostFilter } from '../network/host-filter';
import { startProxy } from '../network/proxy';
import { type Listener, THIS_MACHINE } from '../network/sockets';
import { queue } from '../queue';
import type { Mask } from '../secrets';
import { within } from '../timeout';
import type { BrowserTrace, DownloadedFile, Visit } from '../web';
import { type Browser, findBrowser } from './find-browser';
import { type DriverReply, type DriverRequest, NO_PAGE, type RawTrace, type Uploads } from './messages';

/** The script that drives the browser. Playwright is slow to load, so it has its own bundle next to this one. */
const DRIVER = join(__dirname, __filename.endsWith('.ts') ? '../../../../dist' : '', 'browser.js');

/** Variables that would make Playwright wait for a person, or drive a browser on another machine. */
const DROPPED_VARIABLES = /^(PW|PLAYWRIGHT_|SELENIUM_|DEBUG$|NODE_OPTIONS$|npm_config_pwdebug$)/;

/** Extra time for starting the browser and recording the final page. The driver has its own deadlines for both. */
const OVERHEAD_MS = 180_000;
const CLOSE_MS = 15_000;
const MAX_STRUCTURE = 12_000;
const MAX_RESULT = 4000;
const MAX_LINE = 500;
const MAX_REMOVED = 160;
/** Matches the text of an `evaluate` step, up to the dialogs that it opened. */
const SCRIPT_ECHO = /^evaluate .*?(?=, (?:accepted|dismissed) the |$)/s;
/** Enough of a script to tell the steps apart. */
const MAX_SCRIPT_ECHO = 40;

export function usableBrowser(): Browser {
  if (!existsSync(DRIVER)) return { missing: `${DRIVER}, which drives the browser, is missing. Reinstall Longhaul.` };
  const exists = (path: string): boolean => existsSync(path) && statSync(path).isFile();
  return findBrowser({ ...thisMachine(), exists });
}

/** Runs the visits of one workspace in turn, and keeps the browser of the latest session open between them. */
export class Browsing {
  private readonly enqueue = queue();
  private open?: { session: string; driver: Driver; proxy?: Listener };
  private filter?: HostFilter;

  constructor(
    private readonly root: string,
    private readonly mask: Mask,
    private readonly environment: () => NodeJS.ProcessEnv,
  ) {}

  visit(visit: Visit, uploads: Uploads, signal: AbortSignal): Promise<BrowserTrace> {
    return this.enqueue(async () => {
      const { mask } = this;
      signal.throwIfAborted();
      if (visit.url !== undefined) loopbackUrl(visit.url);
      const browser = usableBrowser();
      if ('missing' in browser) throw new UserError(browser.missing);
      if (this.open?.session !== visit.session || !this.open.driver.isAlive) await this.endDriver();
      if (!this.open && visit.url === undefined) throw new UserError(NO_PAGE);

      const started = performance.now();
      const filter = (this.filter = new HostFilter({ root: this.root, hosts: visit.hosts, skipsSources: true }));
      await exposeServers();
      const { driver, proxy } = (this.open ??= {
        session: visit.session,
        proxy: filter.isOpen ? undefined : await this.startProxy(),
        driver: new Driver(this.environment()),
      });
      const answer = await driver.ask({ program: browser.path, proxyPort: proxy?.port, visit, uploads }, signal);
      if (!answer || signal.aborted || ('refusal' in answer && answer.isFatal)) await this.endDriver();
      signal.throwIfAborted();
      if (!answer) {
        const said = (await driver.errors.text(mask)).slice(-MAX_LINE);
        throw new UserError(`The browser gave no result, and was closed. ${said}`.trim());
      }
      if ('refusal' in answer) throw new UserError(cut(mask(answer.refusal), MAX_LINE));
      return {
        ...maskedTrace(withRefusals(answer.trace, filter), mask),
        seconds: (performance.now() - started) / 1000,
      };
    });
  }

  close(): Promise<void> {
    return this.enqueue(() => this.endDriver());
  }

  private startProxy(): Promise<Listener> {
    return startProxy(THIS_MACHINE, '127.0.0.1', async (target) => (await this.filter?.admits(target)) ?? false);
  }

  private async endDriver(): Promise<void> {
    await this.open?.driver.end();
    await this.open?.proxy?.close();
    this.open = undefined;
  }
}

/**
 * The child process that drives one browser. It closes the browser when its IPC channel closes, so no browser is left
 * behind even if this process is killed.
 */
class Driver {
  readonly errors = new Output();
  private readonly child: ChildProcess;
  private readonly ended: Promise<undefined>;

  constructor(env: NodeJS.ProcessEnv) {
    const child = (this.child = startDriver(env));
    child.stderr?.on('data', (chunk: Buffer) => this.errors.add(chunk));
    this.ended = new Promise((resolve) => {
      for (const event of ['exit', 'error']) child.on(event, () => resolve(undefined));
    });
    // An idle browser must not keep this process alive. While an answer is awaited, the deadline's timer does that.
    for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.unref();
  }

  get isAlive(): boolean {
    return this.child.connected;
  }

  /** Returns undefined if the driver ends, time runs out or `signal` aborts first. */
  ask(request: DriverRequest, signal: AbortSignal): Promise<DriverReply | undefined> {
    const answered = new Promise<DriverReply>((resolve) => this.child.once('message', resolve));
    this.child.send(request, () => undefined);
    return within(request.visit.timeoutSeconds * 1000 + OVERHEAD_MS, Promise.race([answered, this.ended]), signal);
  }

  async end(): Promise<void> {
    if (this.child.connected) this.child.disconnect();
    await within(CLOSE_MS, this.ended);
    this.child.kill('SIGKILL');
  }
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

/** Names the refused hosts that the page tried. The browser also tries some of its own, which no problem mentions. */
function withRefusals(trace: RawTrace, { refused }: HostFilter): RawTrace {
  const hosts = [...refused].filter((host) => trace.problems.some((problem) => problem.includes(host)));
  return hosts.length > 0 ? { ...trace, problems: [...trace.problems, describeRefused(hosts)] } : trace;
}

function maskedTrace(trace: RawTrace, mask: Mask): RawTrace {
  const line = (text: string): string => cut(mask(text), MAX_LINE);
  const beginning = (text: string, length: number): string => {
    const masked = mask(text);
    return masked.length > length ? `${masked.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : masked;
  };
  const download = (file: DownloadedFile): DownloadedFile =>
    'error' in file
      ? { name: line(file.name), error: line(file.error) }
      : { name: line(file.name), size: file.size, text: file.text && beginning(file.text, MAX_LINE) };
  return {
    steps: trace.steps.map(({ text, result, error, change, downloads }) => ({
      text: line(text.replace(SCRIPT_ECHO, (echo) => beginning(echo, MAX_SCRIPT_ECHO))),
      ...(change && {
        change: {
          replaced: beginning(change.replaced, MAX_LINE),
          added: beginning(change.added, MAX_LINE),
          removed: beginning(change.removed, MAX_REMOVED),
        },
      }),
      ...(downloads?.length && { downloads: downloads.map(download) }),
      ...(result !== undefined && { result: cut(mask(result), MAX_RESULT) }),
      ...(error && { error: line(error) }),
    })),
    interactions: trace.interactions,
    before: trace.before && cut(mask(trace.before), MAX_STRUCTURE),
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
