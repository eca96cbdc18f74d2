import type { Locator, Page } from 'playwright-core';
import { UserError } from '../../../lib/user-error';
import { loopbackUrl } from '../http/loopback';
import type { BrowserStep } from '../workspace';
import { locate } from './targets';

/** The minimum time for an action, so that an element which appears just before the deadline can still be used. */
const SHORTEST_ACTION_MS = 2000;

export function textOf({ action, target, value }: BrowserStep): string {
  const given = value === undefined ? '' : `${target && action !== 'goto' ? 'with ' : ''}${JSON.stringify(value)}`;
  return [action, target, given].filter(Boolean).join(' ');
}

/** Performs one step, and returns whether it acted on an element. */
export async function perform(current: () => Page, step: BrowserStep, deadline: number): Promise<boolean> {
  const { action, value } = step;
  const target = step.target?.trim();
  const limit = (): { timeout: number } => ({ timeout: Math.max(deadline - performance.now(), SHORTEST_ACTION_MS) });
  const element = (named = target): Promise<Locator> =>
    locate(current, { action, target: named || lacks(step, 'a target') }, deadline);

  switch (action) {
    case 'goto': {
      const url = loopbackUrl(target || value || lacks(step, 'a URL as its target'), current().url());
      await current().goto(url.href, { ...limit(), waitUntil: 'domcontentloaded' });
      return false;
    }
    case 'wait':
      await element(target || value);
      return false;
    case 'click':
      await (await element()).click(limit());
      return true;
    case 'fill': {
      const text = value ?? lacks(step, 'a value');
      await (await element()).fill(text, limit());
      return true;
    }
    case 'select': {
      const option = value ?? lacks(step, 'an option as its value');
      await select(await element(), option, limit());
      return true;
    }
    case 'check':
      await (await element()).setChecked(!/^(false|off|no)$/i.test(value ?? ''), limit());
      return true;
    case 'press': {
      const key = value || lacks(step, 'a key as its value, such as Enter');
      if (target) await (await element()).press(key, limit());
      else return pressOnFocused(current(), key);
      return true;
    }
  }
}

async function select(list: Locator, option: string, limit: { timeout: number }): Promise<void> {
  await list.selectOption(option, limit).catch(async (error: unknown) => {
    if (!String(error).includes('did not find some options')) throw error;
    throw new UserError(
      `It has no such option. It has: ${(await list.locator('option').allTextContents()).join(', ')}`,
    );
  });
}

async function pressOnFocused(page: Page, key: string): Promise<boolean> {
  const isOnElement = (await page.locator('css=body :focus').count()) > 0;
  await page.keyboard.press(key);
  return isOnElement;
}

function lacks({ action }: BrowserStep, what: string): never {
  throw new UserError(`A ${action} step needs ${what}.`);
}
