import { plural } from '../../../lib/text';

const MAX_LINES = 120;
const MAX_LINE_LENGTH = 300;
const LINES_AROUND = 5;

/** Shortens one file's patch for a question: to the surroundings of `line` in the new file, or else to its start. */
export function excerptOf(patch: string, line?: number): string {
  const lines = patch.trimEnd().split('\n');
  const bodyStart = lines.findIndex((each) => each.startsWith('@@'));
  if (bodyStart < 0) return lines.slice(0, 5).join('\n');
  const header = lines.slice(0, bodyStart).filter((each) => /^(---|\+\+\+) /.test(each));
  const body = lines.slice(bodyStart);
  const at = line === undefined ? -1 : indexOfLine(body, line);
  const shown = at < 0 ? body.slice(0, MAX_LINES) : body.slice(Math.max(0, at - LINES_AROUND), at + LINES_AROUND + 1);
  const left = body.length - shown.length;
  return [
    ...header,
    ...shown.map((each) => (each.length > MAX_LINE_LENGTH ? `${each.slice(0, MAX_LINE_LENGTH)}…` : each)),
    ...(left > 0 ? [`[${plural(left, 'more line')} in this file's diff]`] : []),
  ].join('\n');
}

function indexOfLine(body: string[], line: number): number {
  let next = 0;
  return body.findIndex((each) => {
    const start = /^@@ -\S+ \+(\d+)/.exec(each)?.[1];
    if (start !== undefined) next = Number(start);
    return /^[ +]/.test(each) && next++ === line;
  });
}
