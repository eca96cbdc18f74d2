import { createContext, Script } from 'node:vm';
import { escapeRegExp, plural } from '../../lib/text';
import { UserError } from '../../lib/user-error';
import { page } from './page';

/** Text in parts of any size, so that a large file is never held whole. */
export type Parts = AsyncIterable<string> | string[];

/** `offset` is the first line, from 1. `limit` is in characters. */
interface Range {
  offset: number;
  limit: number;
}

/** A line longer than this is split into several rows, so that each part can be reached by an offset. */
const WIDTH = 1000;
const ROW = new RegExp(`[^\\n]{0,${WIDTH}}\\n|[^\\n]{1,${WIDTH}}(?<![\\ud800-\\udbff])`, 'g');
/** A match up to this long is still found where a long line is split into rows. */
const OVERLAP = 200;
const PART_SECONDS = 2;
const SEARCH_SECONDS = 20;

export async function pageOf(text: Parts, { offset, limit }: Range): Promise<string> {
  const lines: string[] = [];
  let [total, room] = [0, limit];
  for await (const rows of rowsOf(text))
    for (const row of rows) {
      if (++total < offset || room < 0) continue;
      lines.push(row.replace(/\r?\n$/, ''));
      room -= row.length;
    }
  return page(lines, offset, total, limit);
}

/** The lines that match, each with its number. */
export async function searchIn(text: Parts, pattern: string, { offset, limit }: Range): Promise<string> {
  const expression = expressionOf(pattern);
  const deadline = Date.now() + SEARCH_SECONDS * 1000;
  const found: string[] = [];
  let [number, room, lead] = [0, limit, ''];
  const scan = (rows: string[]): void => {
    for (const row of rows) {
      const shown = ++number < offset ? undefined : matchIn(lead, row.replace(/\r?\n$/, ''), expression);
      lead = row.endsWith('\n') ? '' : row.slice(-OVERLAP);
      if (shown === undefined) continue;
      room -= `${number}: ${shown}\n`.length;
      if (room < 0) return;
      found.push(`${number}: ${shown}`);
    }
  };
  for await (const rows of rowsOf(text)) {
    inTime(() => scan(rows), pattern);
    if (room < 0) return [...found, `[More lines match. Go on with offset ${number}.]`].join('\n');
    if (Date.now() > deadline) return [...found, `[The search is slow. Go on with offset ${number + 1}.]`].join('\n');
  }
  const from = offset > 1 ? `, from line ${offset} on` : '';
  if (found.length === 0) return `Nothing matches in ${plural(number, 'line')}${from}.`;
  return [...found, `[${found.length} of ${number} lines match${from}. An offset alone shows their context.]`].join(
    '\n',
  );
}

/** A pattern that is not a valid regular expression, such as `total(`, is matched literally. */
function expressionOf(pattern: string): RegExp {
  try {
    return new RegExp(pattern.replace(/^\(\?i\)/, ''), 'gi');
  } catch {
    return new RegExp(escapeRegExp(pattern), 'gi');
  }
}

/** The text around the first match that reaches into the row. `lead` is the end of the same line's previous row. */
function matchIn(lead: string, row: string, expression: RegExp): string | undefined {
  const text = lead + row;
  expression.lastIndex = lead ? 1 : 0;
  for (let match; (match = expression.exec(text)); expression.lastIndex = match.index + 1) {
    if (lead && match.index + match[0].length <= lead.length) continue;
    const start = text.length > 400 ? Math.max(0, match.index - 100) : 0;
    const shown = text.slice(start, start + 400).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
    return `${start > 0 || lead ? '…' : ''}${shown}${start + 400 < text.length ? '…' : ''}`;
  }
  return undefined;
}

const CALL = new Script('work()');
let context: { work?: () => void } | undefined;

/**
 * Runs `work` as a script with a timeout, which is the only way to stop a regular expression that backtracks forever.
 */
function inTime(work: () => void, pattern: string): void {
  context ??= createContext({});
  context.work = work;
  try {
    CALL.runInContext(context, { timeout: PART_SECONDS * 1000 });
  } catch {
    throw new UserError(`The pattern ${pattern} takes too long. Try a simpler one, without a repeat inside a repeat.`);
  }
}

/**
 * Splits text into rows of at most `WIDTH` characters, one batch per part. A row that ends a line keeps its newline.
 */
async function* rowsOf(text: Parts): AsyncGenerator<string[]> {
  let rest = '';
  for await (const part of text) {
    const rows: string[] = (rest + part).match(ROW) ?? [];
    rest = rows.at(-1)?.endsWith('\n') ? '' : (rows.pop() ?? '');
    yield rows;
  }
  if (rest) yield [rest];
}
