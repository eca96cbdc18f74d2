import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { UserError } from '../../../lib/user-error';
import { isLoopback } from '../http/loopback';
import { within } from '../timeout';
import type { BrowserStep, DownloadedFile, TriedStep, Visit } from '../web';
import { errorSummary } from './errors';
import { NO_PAGE, type RawTrace, type UploadedFile, type Uploads } from './messages';
import { pageChange } from './page-change';
import { type Outcome, perform, textOf } from './steps';
import { withShortRows } from './table-rows';
import type { Tabs } from './tabs';

const LONGEST_ACTION_MS = 10_000;
const RECORD_MS = 15_000;
const GLANCE_MS = 2000;
/** Extra time after which a step is abandoned. Some Playwright calls have no deadline, and hang on a frozen page. */
const STUCK_MS = 10_000;
/** The wait between steps can be short, since a step waits for its element. */
const AFTER_STEP = { quietMs: 200, longestMs: 3000 };
/** The quiet before a page is recorded outlasts the usual delay of a search field. */
const BEFORE_RECORD = { quietMs: 500, longestMs: 10_000 };
/** Matches the structure of a page that is blank, or that has a line which only says that it is loading. */
const LOADING = /^$|(: |")(loading|fetching|saving|please wait)([ \w]{0,30}(\.{3}|…))?"?( \[[\w=]+\])*(\n|$)/i;
const LOADING_POLL_MS = 200;

/** The visit had no page to start on. The browser and its session can still be used. */
export class PageNotOpened extends UserError {}

export async function runVisit(tabs: Tabs, { url, steps, timeoutSeconds }: Visit, uploads: Uploads): Promise<RawTrace> {
  const allowed = timeoutSeconds * 1000;
  const end = performance.now() + allowed;
  const unprompted = takeUnprompted(tabs);
  if (url !== undefined) await openPage(tabs, url, allowed);
  else if (tabs.current().isClosed() || !isLoopback(tabs.current().url())) throw new PageNotOpened(NO_PAGE);
  const before = url !== undefined && steps.length > 0 ? withShortRows(await settledStructure(tabs)) : undefined;
  unprompted.push(...takeUnprompted(tabs), ...(await tabs.takeDownloads()).map(unpromptedDownload));

  const tried: RawTrace['steps'] = [];
  let interactions = 0;
  let after: string | undefined;
  let structure = steps.length > 0 ? (before ?? (await glance(tabs))) : undefined;
  for (const [index, step] of steps.entries()) {
    const deadline = Math.min(end, performance.now() + timeLimitFor(step, allowed));
    tabs.dialogAnswer = step.dialog;
    const { acted, result, remark, error }: Attempt =
      performance.now() < end
        ? await attempt(tabs, step, { deadline, files: uploads.get(index) })
        : { acted: false, error: `The visit's ${timeoutSeconds} seconds were used up before this step.` };
    const text = [textOf(step), remark, ...tabs.dialogs.splice(0).slice(0, 3)].filter(Boolean).join(', ');
    const downloads = await tabs.takeDownloads();
    const outcome: TriedStep = { text, result, error, downloads };
    tried.push(outcome);
    if (error) break;
    if (acted) interactions++;
    // The last step's answer still holds, as its dialog may open only once its data has arrived.
    if (index === steps.length - 1) after = withShortRows(await settledStructure(tabs));
    const earlier = structure;
    structure = after ?? (await glance(tabs));
    if (earlier !== undefined && structure !== undefined) outcome.change = pageChange(earlier, structure, step.action);
  }

  after ??= withShortRows(await settledStructure(tabs));
  tabs.dialogAnswer = undefined;
  const late = await tabs.takeDownloads();
  if (tried.length > 0) tried.at(-1)?.downloads?.push(...late);
  else unprompted.push(...late.map(unpromptedDownload));
  const page = tabs.current();
  const screenshot = await page.screenshot({ timeout: RECORD_MS, animations: 'disabled' }).catch(unresponsive);
  const problems = [...unprompted, ...takeUnprompted(tabs), ...tabs.observer.takeProblems()];
  return { steps: tried, interactions, before, after, url: page.url(), problems, screenshot };
}

/** Describes the navigations and dialogs that the page began outside any step. */
function takeUnprompted({ stopped, dialogs }: Tabs): string[] {
  return [...stopped.splice(0).map(blockedMessage), ...dialogs.splice(0).map((text) => `The browser ${text}.`)].slice(
    0,
    3,
  );
}

function unpromptedDownload({ name }: DownloadedFile): string {
  return `The page began to download ${JSON.stringify(name)} outside any step.`;
}

/** Returns the page's structure as it is now, or undefined if the page does not give it at once. */
function glance(tabs: Tabs): Promise<string | undefined> {
  return structureOf(tabs.current(), GLANCE_MS).then(withShortRows, () => undefined);
}

async function openPage(tabs: Tabs, url: string, timeout: number): Promise<void> {
  const page = await tabs.onlyTab();
  try {
    await page.goto(url, { timeout: Math.max(timeout, 1), waitUntil: 'domcontentloaded' });
  } catch (error) {
    const [blocked] = tabs.stopped.splice(0);
    const why = blocked ? blockedMessage(blocked) : errorSummary(error).replace(/ at http\S+$/, '');
    const hint = why.includes('CONNECTION_REFUSED') ? '. Is the service running?' : '';
    // Waiting lets the browser's error page load, which would otherwise interrupt the next navigation.
    await tabs.observer.waitUntilIdle(AFTER_STEP);
    tabs.observer.takeProblems();
    // A page that does not respond may be frozen, and then only a new browser helps.
    const Refusal = blocked || why.includes('net::') ? PageNotOpened : UserError;
    throw new Refusal(`${url} could not be opened: ${why}${hint}`);
  }
}

/** Returns the page's structure once its data has arrived, or it has had long enough. */
async function settledStructure(tabs: Tabs): Promise<string> {
  const deadline = performance.now() + BEFORE_RECORD.longestMs;
  await tabs.observer.waitUntilIdle(BEFORE_RECORD);
  for (;;) {
    const structure = await structureOf(tabs.current());
    // A blank page with an error has most likely crashed, and one that was already waited for is stuck.
    const isHopeless = structure === tabs.stuckOn || (structure === '' && tabs.observer.hasProblems);
    if (isHopeless || !(await isLoading(tabs.current(), structure))) return structure;
    if (performance.now() >= deadline) return (tabs.stuckOn = structure);
    await sleep(LOADING_POLL_MS);
    await tabs.observer.waitUntilIdle(AFTER_STEP);
  }
}

async function isLoading(page: Page, structure: string): Promise<boolean> {
  const busy = page.locator('css=[aria-busy=true], progress:not([value])').filter({ visible: true });
  return LOADING.test(structure) || (await busy.count().catch(() => 0)) > 0;
}

/** Limits the time of one step, so that a step that can never succeed does not use up the whole visit. */
function timeLimitFor({ action }: BrowserStep, allowed: number): number {
  return ['wait', 'goto', 'reload'].includes(action) ? allowed / 2 : Math.min(allowed / 4, LONGEST_ACTION_MS);
}

type Attempt = Outcome & { error?: string };

async function attempt(
  tabs: Tabs,
  step: BrowserStep,
  given: { deadline: number; files?: UploadedFile[] },
): Promise<Attempt> {
  const outcome = perform(tabs.current, step, given).catch((error: unknown) => ({
    acted: false,
    error: errorSummary(error),
  }));
  const result = await within<Attempt>(given.deadline - performance.now() + STUCK_MS, outcome);
  await tabs.observer.waitUntilIdle(AFTER_STEP);
  const [blocked] = tabs.stopped.splice(0);
  if (blocked) return { acted: false, error: blockedMessage(blocked) };
  return result ?? { acted: false, error: 'The page did not respond.' };
}

async function structureOf(page: Page, timeout = RECORD_MS): Promise<string> {
  const url = page.url();
  if (/^(https?|file):/.test(url) && !isLoopback(url)) throw new UserError(blockedMessage(url));
  return page.ariaSnapshot({ timeout }).catch(unresponsive);
}

function blockedMessage(url: string): string {
  return `The page tried to go to ${url}, but may show only localhost, 127.0.0.1 and [::1].`;
}

function unresponsive(error: unknown): never {
  throw new UserError(`The page has closed or does not respond, so the browser was closed. ${errorSummary(error)}`);
}
