import type { Span } from '../../src/reports/dashboard/state';

/** Converts between times and positions on the chart, where 0 is the left edge and 1 is the right. */
export interface Scale {
  positionOf(at: number): number;
  timeAt(position: number): number;
}

/** The maximum width of one wait, and of all waits together, as a fraction of the width of the work. */
const ONE_WAIT = 0.06;
const ALL_WAITS = 0.3;

/** Builds a scale that compresses waits, so that a night without an answer does not squeeze the work to a sliver. */
export function scaleOf(spans: Span[], start: number, end: number): Scale {
  const waits = spans.filter(({ lane }) => lane === 'owner').sort((a, b) => a.start - b.start);
  // The intervals between these times alternate: work starts at each even index, and a wait at each odd one.
  const times = [start];
  const add = (at: number): number => times.push(Math.max(times.at(-1) ?? start, Math.min(at, end)));
  for (const wait of waits) [wait.start, wait.end ?? end].forEach(add);
  add(end);
  const lengths = times.slice(1).map((at, index) => at - (times[index] ?? at));
  const work = lengths.reduce((sum, length, index) => (index % 2 === 0 ? sum + length : sum), 1);
  const longest = work * Math.min(ONE_WAIT, ALL_WAITS / waits.length);
  let total = 0;
  const sums = [0, ...lengths.map((length, index) => (total += index % 2 === 0 ? length : Math.min(length, longest)))];
  const positions = sums.map((sum) => sum / (total || 1));
  return {
    positionOf: (at) => interpolate(times, positions, at),
    timeAt: (position) => interpolate(positions, times, position),
  };
}

/** Maps `value` from the sorted list `from` to the list `to`, by linear interpolation. */
function interpolate(from: number[], to: number[], value: number): number {
  let [low, high] = [0, from.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((from[middle] ?? 0) <= value) low = middle;
    else high = middle;
  }
  const [a = 0, b = 0, x = 0, y = 0] = [from[low], from[high], to[low], to[high]];
  return b > a ? x + (y - x) * Math.max(0, Math.min(1, (value - a) / (b - a))) : y;
}
