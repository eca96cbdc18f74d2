import { distance } from 'fastest-levenshtein';
import { lineAt, linesOf } from './line-endings';

const MAX_SHOWN_LINES = 40;
const MAX_SHOWN_COLUMNS = 300;
const SHORTLIST = 20;
const COMPARED_CHARACTERS = 2000;
const MIN_SIMILARITY = 0.2;

/** Explains a failed edit by showing the part of `text` that is closest to `old`. Both must have LF endings. */
export function describeMiss(text: string, old: string): string {
  const lines = linesOf(text);
  const wanted = squeezed(old);
  const tight = lines.map(squeezed);

  const same = spanHolding(tight, wanted);
  if (same) return `Only whitespace differs from this. Copy it exactly:\n${numbered(lines, same)}`;
  const near = nearestSpan(tight, wanted, Math.min(lineAt(old.trim(), Infinity), lines.length));
  return near ? `The nearest match is:\n${numbered(lines, near)}` : 'Nothing in it is similar. Read the file again.';
}

/** A range of line indexes. `end` is exclusive. */
interface Span {
  start: number;
  end: number;
}

function spanHolding(lines: string[], wanted: string): Span | undefined {
  const at = wanted === '' ? -1 : lines.join('').indexOf(wanted);
  if (at === -1) return undefined;
  const indexAt = (offset: number): number => {
    let passed = 0;
    return lines.findIndex((line) => (passed += line.length) > offset);
  };
  return { start: indexAt(at), end: indexAt(at + wanted.length - 1) + 1 };
}

/** Finds the lines most like `wanted`. Trigrams shortlist spans in one pass, and the slower edit distance picks one. */
function nearestSpan(lines: string[], wanted: string, height: number): Span | undefined {
  const trigrams = new Set(trigramsOf(wanted));
  const shared = runningTotals(lines.map((line) => trigramsOf(line).filter((gram) => trigrams.has(gram)).length));
  const lengths = runningTotals(lines.map((line) => line.length));
  const within = (totals: number[], start: number): number => (totals[start + height] ?? 0) - (totals[start] ?? 0);
  const distanceAt = (start: number): number => {
    const span = lines.slice(start, start + height).join('');
    return distance(span.slice(0, COMPARED_CHARACTERS), wanted.slice(0, COMPARED_CHARACTERS));
  };

  const [best] = Array.from({ length: lines.length - height + 1 }, (_, start) => ({
    start,
    similarity: (2 * Math.min(within(shared, start), wanted.length)) / (within(lengths, start) + wanted.length),
  }))
    .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, SHORTLIST)
    .map(({ start }) => ({ start, distance: distanceAt(start) }))
    .sort((a, b) => a.distance - b.distance);
  return best && { start: best.start, end: best.start + height };
}

function numbered(lines: string[], { start, end }: Span): string {
  const shown = lines.slice(start, Math.min(end, start + MAX_SHOWN_LINES)).map((line, index) => {
    const text = line.length > MAX_SHOWN_COLUMNS ? `${line.slice(0, MAX_SHOWN_COLUMNS)}...` : line;
    return `${start + index + 1}\t${text}`;
  });
  return [...shown, ...(end - start > MAX_SHOWN_LINES ? [`... and on to line ${end}`] : [])].join('\n');
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}

function trigramsOf(text: string): string[] {
  return Array.from({ length: Math.min(text.length, COMPARED_CHARACTERS) - 2 }, (_, at) => text.slice(at, at + 3));
}

function runningTotals(numbers: number[]): number[] {
  let total = 0;
  return [0, ...numbers.map((number) => (total += number))];
}
