import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { UserError } from '../../../lib/user-error';
import type { BrowserStep } from '../web';

type Role = Parameters<Page['getByRole']>[0];

export const FILE_INPUT = 'input[type=file]';

/** A line of an ARIA snapshot: a role, a quoted name, states in brackets, and text after a colon. */
const STRUCTURE_LINE = /^([a-z]+)(?: +"(.*)")?((?: +\[[a-z][^\]]*\])*)(?::(?: +(.+))?)?$/;

/** Waits for exactly one visible element to match `target`. A `wait` step accepts several matches. */
export async function locate(
  current: () => Page,
  { action, target }: { action: BrowserStep['action']; target: string },
  deadline: number,
): Promise<Locator> {
  const [, name = target, position] = /^(.+?) +\[([1-9]\d*)\]$/.exec(target) ?? [];
  do {
    // The whole target is tried first, because the element's text may itself end in a number in brackets.
    const whole = await firstFound(candidatesFor(current(), target, action), action);
    if (whole && whole.count > 1 && action !== 'wait') {
      throw new UserError(`${whole.count} elements match. Add the position of the one you mean: ${target} [1]`);
    }
    if (whole) return whole.locator.first();
    const several = position ? await firstFound(candidatesFor(current(), name, action), action) : undefined;
    if (several && several.count >= Number(position)) return several.locator.nth(Number(position) - 1);
    await sleep(100);
  } while (performance.now() < deadline);
  throw new UserError('No visible element matches. Name one as the structure of the page shows it: button "Save"');
}

async function firstFound(
  candidates: Locator[],
  action: BrowserStep['action'],
): Promise<{ locator: Locator; count: number } | undefined> {
  for (const candidate of candidates) {
    const visible = candidate.filter({ visible: true });
    // Pages often hide a file input behind a styled label.
    const locator = action === 'upload' ? visible.or(candidate.and(candidate.page().locator(FILE_INPUT))) : visible;
    // Counting fails if the text is not a valid selector or the page is navigating. Both count as no match.
    const count = await locator.count().catch(() => 0);
    if (count > 0) return { locator, count };
  }
  return undefined;
}

/** Returns a locator for each way to interpret a target, strictest first. */
function candidatesFor(page: Page, written: string, action: BrowserStep['action']): Locator[] {
  const target = written.replace(/^- +/, '').replace(/^'(.+)':?$/, (_, line: string) => line.replaceAll("''", "'"));
  const [, role, name, states = '', content] = STRUCTURE_LINE.exec(target) ?? [];
  const text = unquoted(role === 'text' ? (name ?? content ?? target) : target);
  const byText = (exact: boolean): Locator[] => {
    const fields = [page.getByLabel(text, { exact }), page.getByPlaceholder(text, { exact })];
    if (action === 'fill' || action === 'select') return fields;
    const controls = page.getByRole('button', { name: text, exact }).or(page.getByRole('link', { name: text, exact }));
    return [...(action === 'check' ? [] : [controls]), ...fields, page.getByText(text, { exact })];
  };
  const byRole = role && role !== 'text' ? roleCandidates(page, role as Role, { name, states, content }, action) : [];
  // A capitalized word is not tried as a selector: tag names ignore case, so "Details" would match `<details>`.
  const bySelector = /^[a-z#.[*:]/.test(target) ? [page.locator(`css=${target}`)] : [];
  return name === undefined
    ? [...byText(true), ...byRole, ...bySelector, ...byText(false)]
    : [...byRole, ...byText(true), ...(role === 'text' ? byText(false) : [])];
}

function roleCandidates(
  page: Page,
  role: Role,
  { name, states, content }: { name?: string; states: string; content?: string },
  action: BrowserStep['action'],
): Locator[] {
  // States such as `[checked]` matter only to `wait`. In other steps they are left over from a copied snapshot line.
  const wanted = ['checked', 'disabled', 'expanded', 'pressed', 'selected'].filter((state) =>
    states.includes(`[${state}]`),
  );
  const options = action === 'wait' ? Object.fromEntries(wanted.map((state) => [state, true])) : {};
  const holding = (locator: Locator, text?: string): Locator =>
    text === undefined ? locator : locator.filter({ hasText: unquoted(text) });
  // The structure shows a table row as a list of its cells.
  const texts = (role === 'row' && content?.match(/"(?:[^"\\]|\\.)*"/g)) || [content];
  if (name === undefined)
    return [texts.reduce((locator, text) => holding(locator, text), page.getByRole(role, options))];

  const plain = unescaped(name);
  const whole = new RegExp(`^\\s*${plain.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}\\s*$`, 'i');
  const named = [
    page.getByRole(role, { ...options, name: plain, exact: true }),
    page.getByRole(role, { ...options, name: whole }),
  ];
  const isField = /box$|^spinbutton$|^slider$/.test(role);
  return [
    ...named.map((locator) => holding(locator, action === 'wait' && !isField ? content : undefined)),
    // Roles such as status and listitem have text but no accessible name.
    page.getByRole(role, options).filter({ hasText: whole }),
  ];
}

function unquoted(text: string): string {
  return /^".*"$/.test(text) ? unescaped(text.slice(1, -1)) : text;
}

function unescaped(text: string): string {
  return text.replace(/\\(["\\])/g, '$1');
}
