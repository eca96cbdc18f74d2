import { diffArrays } from 'diff';

const MAX_PAGES = 8;
/** A run of lines is left out, but for its first and last, if it has at least this many. */
const MIN_RUN = 5;
/** A page that cannot be cut to this share of its length is shown whole. */
const MAX_SHARE = 0.7;
const DIFF_MS = 100;

/**
 * The page structures that one conversation has been shown whole. Every request sends them again, so a later page
 * refers to them for the lines that it shares. It never refers to a page that was itself shortened.
 */
export class ShownPages {
  private readonly pages: { lines: string[]; name: string }[] = [];

  /** Returns what to show of a page. If that is all of it, later pages may refer to it by `name`. */
  show(page: string, name: string): string {
    const lines = page.split('\n');
    const [shortest = page] = this.pages
      .map((earlier) => withoutShared(lines, earlier))
      .sort((a, b) => a.length - b.length);
    if (shortest.length < page.length * MAX_SHARE) return shortest;
    if (this.pages.unshift({ lines, name }) > MAX_PAGES) this.pages.pop();
    return page;
  }
}

function withoutShared(lines: string[], earlier: { lines: string[]; name: string }): string {
  const parts = diffArrays(earlier.lines, lines, { timeout: DIFF_MS });
  if (!parts) return lines.join('\n');
  if (parts.every(({ added, removed }) => !added && !removed)) return `[The same as ${earlier.name}]`;
  return parts
    .flatMap(({ added, removed, value }) => {
      if (removed) return [];
      if (added || value.length < MIN_RUN) return value;
      return [value[0], `[${value.length - 2} lines as in ${earlier.name}]`, value.at(-1)];
    })
    .join('\n');
}
