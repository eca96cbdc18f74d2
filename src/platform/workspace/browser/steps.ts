import { Script } from 'node:vm';
import type { Locator, Page } from 'playwright-core';
import { UserError } from '../../../lib/user-error';
import { attempt } from '../files/attempt';
import { isLoopback, loopbackUrl } from '../http/loopback';
import type { BrowserStep } from '../web';
import type { UploadedFile } from './messages';
import { FILE_INPUT, locate } from './targets';

/** The minimum time for an action, so that an element which appears just before the deadline can still be used. */
const SHORTEST_ACTION_MS = 2000;
const SIDE = { least: 200, most: 4000 };

export interface Outcome {
  /** The step did to an element what a user could. A script never counts, whatever it does. */
  acted: boolean;
  result?: string;
  /** Follows the step's text in the trace. */
  remark?: string;
}

export function textOf({ action, target, value }: BrowserStep): string {
  const given = value === undefined ? '' : `${target && action !== 'goto' ? 'with ' : ''}${JSON.stringify(value)}`;
  return [action, target, given].filter(Boolean).join(' ');
}

export async function perform(
  current: () => Page,
  step: BrowserStep,
  { deadline, files = [] }: { deadline: number; files?: UploadedFile[] },
): Promise<Outcome> {
  const { action, value } = step;
  const target = step.target?.trim();
  const limit = (): { timeout: number } => ({ timeout: Math.max(deadline - performance.now(), SHORTEST_ACTION_MS) });
  const element = (named = target): Promise<Locator> =>
    locate(current, { action, target: named || lacks(step, 'a target') }, deadline);

  switch (action) {
    case 'goto': {
      const url = loopbackUrl(target || value || lacks(step, 'a URL as its target'), current().url());
      await current().goto(url.href, { ...limit(), waitUntil: 'domcontentloaded' });
      return { acted: false };
    }
    case 'reload':
      await current().reload({ ...limit(), waitUntil: 'domcontentloaded' });
      return { acted: false };
    case 'viewport':
      await current().setViewportSize(sizeOf(value || target || ''));
      return { acted: false };
    case 'evaluate':
      return {
        acted: false,
        result: await evaluate(current(), value || target || lacks(step, 'JavaScript as its value')),
      };
    case 'upload':
      await upload(await element(target || FILE_INPUT), files, limit());
      return { acted: true };
    case 'wait':
      await element(target || value);
      return { acted: false };
    case 'click':
      return click(await element(), limit());
    case 'fill': {
      const text = value ?? lacks(step, 'a value');
      await (await element()).fill(text, limit());
      return { acted: true };
    }
    case 'select': {
      const option = value ?? lacks(step, 'an option as its value');
      await select(await element(), option, limit());
      return { acted: true };
    }
    case 'check':
      await (await element()).setChecked(!/^(false|off|no)$/i.test(value ?? ''), limit());
      return { acted: true };
    case 'press': {
      const key = value || lacks(step, 'a key as its value, such as Enter');
      if (target) await (await element()).press(key, limit());
      else await current().keyboard.press(key);
      return { acted: true };
    }
  }
}

/**
 * Playwright waits for an `aria-disabled` element to be enabled. But a user can click it, and the page's own code must
 * ignore that, so it is clicked at once. That is no interaction, since nothing should come of it.
 */
async function click(element: Locator, limit: { timeout: number }): Promise<Outcome> {
  const marked = element.page().locator('css=:is([aria-disabled=true], [aria-disabled=true] *):not(:disabled)');
  const force = (await element.and(marked).count()) > 0;
  await element.click({ ...limit, force });
  return force ? { acted: false, remark: 'which is marked as disabled' } : { acted: true };
}

async function select(list: Locator, option: string, limit: { timeout: number }): Promise<void> {
  await list.selectOption(option, limit).catch(async (error: unknown) => {
    if (!String(error).includes('did not find some options')) throw error;
    throw new UserError(
      `It has no such option. It has: ${(await list.locator('option').allTextContents()).join(', ')}`,
    );
  });
}

/** Gives the files to a file input, or to the chooser that a click on the element opens. */
async function upload(element: Locator, files: UploadedFile[], limit: { timeout: number }): Promise<void> {
  const page = element.page();
  // Playwright derives an empty type from the file's name.
  const payloads = files.map(({ name, bytes }) => ({ name, mimeType: '', buffer: Buffer.from(bytes) }));
  if ((await element.and(page.locator(`${FILE_INPUT}:enabled`)).count()) > 0)
    return element.setInputFiles(payloads, limit);
  const opening = page.waitForEvent('filechooser', limit).catch(() => undefined);
  await element.click(limit);
  const chooser = await opening;
  if (!chooser) throw new UserError('It is no file input, and a click on it opened no file chooser.');
  await chooser.setFiles(payloads, limit);
}

function sizeOf(written: string): { width: number; height: number } {
  const [width = 0, height = 0] = /^\s*(\d+)\s*[x×,]\s*(\d+)\s*$/i.exec(written)?.slice(1).map(Number) ?? [];
  if (Math.min(width, height) >= SIDE.least && Math.max(width, height) <= SIDE.most) return { width, height };
  throw new UserError(`Give a size such as 375x667, with sides from ${SIDE.least} to ${SIDE.most}.`);
}

/** Runs an expression, a function, a script or a function's body in the page, and returns its value as JSON. */
async function evaluate(page: Page, source: string): Promise<string> {
  if (!isLoopback(page.url())) throw new UserError('The page did not load, so no script can run in it.');
  const expression = `(async (value) => (typeof value === 'function' ? value() : value))`;
  const asExpression = `(async () => ${expression}((${source.replace(/;\s*$/, '')}\n)))()`;
  const script = [asExpression, source].find(parses) ?? `(async () => {${source}\n})()`;
  const value: unknown = await page.evaluate(script);
  return value === undefined
    ? 'undefined'
    : JSON.stringify(value, (_, each: unknown) => (typeof each === 'bigint' ? `${each}` : each));
}

/** Compiles the source, and never runs it. */
function parses(source: string): boolean {
  return attempt(() => new Script(source)) !== undefined;
}

function lacks({ action }: BrowserStep, what: string): never {
  throw new UserError(`The ${action} step needs ${what}.`);
}
