import type { Browser, Dialog, Page } from 'playwright-core';
import { isLoopback } from '../http/loopback';
import type { DownloadedFile } from '../web';
import { watchDownloads } from './downloads';
import { Observer } from './observer';
import { stayLocal } from './stay-local';

const VIEWPORT = { width: 1280, height: 800 };
/** A page can open dialogs and navigate without end while no visit is there to take them. */
const MAX_KEPT = 20;

/** The state of a browser session, which lasts from one visit to the next. */
export interface Tabs {
  /** Returns the newest open tab, which is the one that a user would be looking at. */
  current: () => Page;
  /** Closes every tab but the first, and returns that. Opens one if the page has closed it. */
  onlyTab: () => Promise<Page>;
  observer: Observer;
  takeDownloads: () => Promise<DownloadedFile[]>;
  /** The navigations that were blocked and the dialogs that were answered, since a visit last emptied these lists. */
  stopped: string[];
  dialogs: string[];
  /** See `BrowserStep.dialog`. */
  dialogAnswer?: string;
  /** The structure of a page that looked as if it were loading for as long as it was waited for. */
  stuckOn?: string;
}

export async function openTabs(browser: Browser): Promise<Tabs> {
  const stopped: string[] = [];
  await stayLocal(browser, (url) => keep(stopped, url));
  const context = await browser.newContext({ viewport: VIEWPORT, ignoreHTTPSErrors: true, acceptDownloads: true });
  const takeDownloads = watchDownloads(context);
  const observer = new Observer(context);
  let first = await context.newPage();
  const current = (): Page => context.pages().findLast((page) => isLoopback(page.url())) ?? first;
  const onlyTab = async (): Promise<Page> => {
    if (first.isClosed()) first = await context.newPage();
    for (const page of context.pages()) if (page !== first) await page.close();
    return first;
  };
  const tabs: Tabs = { current, onlyTab, observer, takeDownloads, stopped, dialogs: [] };
  context.on('dialog', (dialog) => keep(tabs.dialogs, answer(dialog, tabs.dialogAnswer)));
  return tabs;
}

/** Answers a dialog at once, since it blocks the page, and describes the answer. */
function answer(dialog: Dialog, wanted = ''): string {
  const name = `the ${dialog.type()} ${JSON.stringify(dialog.message())}`;
  const isPrompt = dialog.type() === 'prompt';
  if ((isPrompt ? /^dismiss$/i : /^(dismiss|cancel|no|false)$/i).test(wanted)) {
    dialog.dismiss().catch(() => undefined);
    return `dismissed ${name}`;
  }
  const text = /^(accept)?$/i.test(wanted) ? dialog.defaultValue() : wanted;
  dialog.accept(text).catch(() => undefined);
  return `accepted ${name}${isPrompt ? ` with ${JSON.stringify(text)}` : ''}`;
}

function keep(list: string[], item: string): void {
  if (list.length < MAX_KEPT) list.push(item);
}
