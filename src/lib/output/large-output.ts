import { excerpt } from '../text';
import { aroundError, distinct, severityOf } from './error-lines';

const MAX_ERRORS = 20;
const MAX_LINE = 240;

/** Shortens output to its start, its end and the error lines between. `gap` words the note about what was left out. */
export function excerptWithErrors(output: string, limit: number, gap: (characters: number) => string): string {
  const errorRoom = Math.floor(limit / 4);
  const ends = excerpt(output, limit - errorRoom, () => '\0').split('\n\0\n');
  const middle = output.slice(ends[0]?.length, output.length - (ends.at(-1)?.length ?? 0));
  const lines = middle.split('\n');
  const errors = lines.flatMap((line, at) => {
    const severity = severityOf(line);
    // The next line often gives the error's location.
    const place = /^\s+(?:at |--> )/.test(lines[at + 1] ?? '') ? `\n${lines[at + 1]?.slice(0, MAX_LINE)}` : '';
    return severity > 0 ? { at, severity, text: aroundError(line.trimEnd(), MAX_LINE) + place } : [];
  });
  let room = errorRoom;
  const shown = distinct(errors, ({ text }) => text)
    .sort((a, b) => b.severity - a.severity)
    .slice(0, MAX_ERRORS)
    .filter(({ text }) => (room -= text.length + 1) >= 0)
    .sort((a, b) => a.at - b.at)
    .map(({ text }) => text);
  const among =
    shown.length > 0
      ? [`[Lines there that look like errors, ${shown.length} of ${errors.length}:]`, ...shown, '[The end:]']
      : [];
  return [ends[0], gap(middle.length), ...among, ends.at(-1)].join('\n');
}
