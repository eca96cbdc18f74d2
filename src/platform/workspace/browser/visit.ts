import type { Browser, Page } from 'playwright-core';
import { UserError } from '../../../lib/user-error';
import { isLoopback } from '../http/loopback';
import { within } from '../timeout';
import type { BrowserStep, Visit } from '../workspace';
import { errorSummary } from './errors';
import type { RawTrace } from './messages';
import { Observer } from './observer';
import { stayLocal } from './stay-local';
import { perform, textOf } from './steps';

const VIEWPORT = { width: 1280, height: 800 };
const LONGEST_ACTION_MS = 10_000;
const RECORD_MS = 15_000;
/** Extra time after which a step is abandoned. Some Playwright calls have no deadline, and hang on a frozen page. */
const STUCK_MS = 10_000;

interface Tabs {
  /** Returns the newest open tab, which is the one that a user would be looking at. */
  current: () => Page;
  observer: Observer;
  /**
   * The navigations that were blocked and the dialogs that were accepted, since the caller last emptied these lists.
   */
  stopped: string[];
  dialogs: string[];
}

export async function runVisit(browser: Browser, { url, steps, timeoutSeconds }: Visit): Promise<RawTrace> {
  const tabs = await openTabs(browser);
  const allowed = timeoutSeconds * 1000;
  const end = performance.now() + allowed;
  await openPage(tabs, url, allowed);
  const before = await structureOf(tabs.current());
  const unprompted = tabs.stopped.splice(0).map(blockedMessage);

  const tried: RawTrace['steps'] = [];
  let interactions = 0;
  for (const step of steps) {
    const deadline = Math.min(end, performance.now() + timeLimitFor(step, allowed));
    const { acted, error } =
      performance.now() < end
        ? await attempt(tabs, step, deadline)
        : { acted: false, error: `The visit's ${timeoutSeconds} seconds were used up before this step.` };
    tried.push({ text: [textOf(step), ...tabs.dialogs.splice(0, 3)].join(', '), error });
    tabs.dialogs.length = 0;
    if (error) break;
    if (acted) interactions++;
  }

  const page = tabs.current();
  const after = await structureOf(page);
  const screenshot = await page.screenshot({ timeout: RECORD_MS, animations: 'disabled' }).catch(unresponsive);
  const problems = [...unprompted.slice(0, 3), ...tabs.observer.problems()];
  return { steps: tried, interactions, before, after, url: page.url(), problems, screenshot };
}

async function openTabs(browser: Browser): Promise<Tabs> {
  const stopped: string[] = [];
  const dialogs: string[] = [];
  await stayLocal(browser, (url) => stopped.push(url));
  const context = await browser.newContext({ viewport: VIEWPORT, ignoreHTTPSErrors: true, acceptDownloads: false });
  const observer = new Observer(context);
  context.on('dialog', (dialog) => {
    dialogs.push(`accepted the ${dialog.type()} ${JSON.stringify(dialog.message())}`);
    dialog.accept(dialog.defaultValue()).catch(() => undefined);
  });
  const first = await context.newPage();
  const current = (): Page => context.pages().findLast((page) => isLoopback(page.url())) ?? first;
  return { current, observer, stopped, dialogs };
}

async function openPage({ current, observer, stopped }: Tabs, url: string, timeout: number): Promise<void> {
  try {
    await current().goto(url, { timeout: Math.max(timeout, 1), waitUntil: 'domcontentloaded' });
  } catch (error) {
    const why = stopped[0] ? blockedMessage(stopped[0]) : errorSummary(error).replace(/ at http\S+$/, '');
    const hint = why.includes('CONNECTION_REFUSED') ? '. Is the service running?' : '';
    throw new UserError(`${url} could not be opened: ${why}${hint}`);
  }
  await observer.waitUntilIdle();
}

/** Limits the time of one step, so that a step that can never succeed does not use up the whole visit. */
function timeLimitFor({ action }: BrowserStep, allowed: number): number {
  return action === 'wait' || action === 'goto' ? allowed / 2 : Math.min(allowed / 4, LONGEST_ACTION_MS);
}

async function attempt(tabs: Tabs, step: BrowserStep, deadline: number): Promise<{ acted: boolean; error?: string }> {
  const outcome = perform(tabs.current, step, deadline).then(
    (acted) => ({ acted }),
    (error: unknown) => ({ acted: false, error: errorSummary(error) }),
  );
  const result = await within(deadline - performance.now() + STUCK_MS, outcome);
  await tabs.observer.waitUntilIdle();
  if (tabs.stopped[0]) return { acted: false, error: blockedMessage(tabs.stopped[0]) };
  return result ?? { acted: false, error: 'The page did not respond.' };
}

async function structureOf(page: Page): Promise<string> {
  const url = page.url();
  if (/^(https?|file):/.test(url) && !isLoopback(url)) throw new UserError(blockedMessage(url));
  return page.ariaSnapshot({ timeout: RECORD_MS }).catch(unresponsive);
}

function blockedMessage(url: string): string {
  return `The page tried to go to ${url}, but may show only localhost, 127.0.0.1 and [::1].`;
}

function unresponsive(error: unknown): never {
  throw new UserError(`The page could not be recorded, as it has closed or does not respond. ${errorSummary(error)}`);
}
