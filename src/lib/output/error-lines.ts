import { isBuildErrorOrCrash } from './faults';

const ERROR =
  /\b(?:error|fatal|critical|panic(?:ked)?|fail(?:ed|ure|s)?|exception|traceback|denied|refused|abort(?:ed)?|killed|timed out|not found)\b|[a-z](?:error|exception)\b|\bERR!|^not ok |错误|失败|异常/i;
const NO_ERROR =
  /\b(?:0|no|without) (?:error|fail)|\b(?:errors?|fail\w*)["']?[:=] ?(?:0|null|false)\b|^\s*(?:[✓✔]|ok |PASS)/i;
const SEVERE =
  /\b(?:ERROR|FATAL|PANIC|CRITICAL)\b|^[#\s]*[\w.]*(?:Error|Exception)(?: \[\w+\])?: |^(?:error|fatal|Killed)\b|core dumped/;

/**
 * Rates how much a line looks like an error: 2 for a compiler error or a crash, 1 for a word such as "failed", else 0.
 */
export function severityOf(line: string): number {
  const start = line.slice(0, 1000);
  if (isBuildErrorOrCrash(start) || SEVERE.test(start)) return 2;
  return ERROR.test(line) && !NO_ERROR.test(start) ? 1 : 0;
}

/** Shortens a line to `max` characters, keeping the part around its first error word. */
export function aroundError(line: string, max: number): string {
  if (line.length <= max) return line;
  const at = line.search(ERROR);
  const start = at < max / 2 ? 0 : at - Math.floor(max / 4);
  const part = line.slice(start, start + max).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${start > 0 ? '…' : ''}${part}${start + max < line.length ? '…' : ''}`;
}

/** Drops each item whose line matches an earlier one, ignoring numbers and ids. */
export function distinct<Item>(items: Item[], lineOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter(
    (item) =>
      seen.size <
      seen.add(
        lineOf(item)
          .trim()
          .replace(/\b[\da-f-]{8,}\b|\d+/g, '0'),
      ).size,
  );
}
