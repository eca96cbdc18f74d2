import type { Span } from '../../src/reports/dashboard/board';

/** Between times and places on the chart, where 0 is its left end and 1 its right. */
export interface Scale {
  placeOf(at: number): number;
  timeAt(place: number): number;
}

/** The most that one wait, and all of them together, may take of the room that the work takes. */
const ONE_WAIT = 0.06;
const ALL_WAITS = 0.3;

/** Waits are drawn short, so that a night without an answer does not squeeze the work to a line. */
export function scaleOf(spans: Span[], start: number, end: number): Scale {
  const waits = spans.filter(({ lane }) => lane === 'owner').sort((a, b) => a.start - b.start);
  // Work lies between an even index and the next, and a wait between an odd one and the next.
  const times = [start];
  const add = (at: number): number => times.push(Math.max(times.at(-1) ?? start, Math.min(at, end)));
  for (const wait of waits) [wait.start, wait.end ?? end].forEach(add);
  add(end);
  const lengths = times.slice(1).map((at, index) => at - (times[index] ?? at));
  const work = lengths.reduce((sum, length, index) => (index % 2 === 0 ? sum + length : sum), 1);
  const longest = work * Math.min(ONE_WAIT, ALL_WAITS / waits.length);
  let total = 0;
  const sums = [0, ...lengths.map((length, index) => (total += index % 2 === 0 ? length : Math.min(length, longest)))];
  const places = sums.map((sum) => sum / (total || 1));
  return { placeOf: (at) => across(times, places, at), timeAt: (place) => across(places, times, place) };
}

/** The value in `to` that stands where `value` stands in `from`. */
function across(from: number[], to: number[], value: number): number {
  let [low, high] = [0, from.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((from[middle] ?? 0) <= value) low = middle;
    else high = middle;
  }
  const [a = 0, b = 0, x = 0, y = 0] = [from[low], from[high], to[low], to[high]];
  return b > a ? x + (y - x) * Math.max(0, Math.min(1, (value - a) / (b - a))) : y;
}
