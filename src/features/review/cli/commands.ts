import { exits, ofMission } from '../../../hosts/cli/program';
import { type OfMission, pathIn, report, targetOf } from '../../../hosts/cli/steer';
import { UserError } from '../../../lib/user-error';
import type { LineComment } from '../schema/review';

export function addReviewCommands(): void {
  ofMission({
    usage: 'comment <text>',
    description: 'ask for changes to a slice, without stopping the mission',
    group: 'Review its work',
    after: 'diff',
    examples: ['"Round here, not in the caller" --at src/cart.js:12'],
  })
    .option('--slice <slice>', 'by default the one under review, or the latest')
    .option('--at <path:line>', 'the line or range, such as src/cart.js:12-15')
    .action(exits(comment));
}

async function comment(text: string, flags: OfMission & { slice?: string; at?: string }): Promise<number> {
  const target = await targetOf(flags.mission);
  const onLine = flags.at === undefined ? undefined : lineComment(`${flags.at} ${text}`);
  if (flags.at !== undefined && !onLine)
    throw new UserError(`--at takes a file and a line, such as src/cart.js:12, not "${flags.at}".`);
  const words = onLine
    ? { text: '', comments: [{ ...onLine, path: pathIn(target.view, onLine.path) }] }
    : { text, comments: [] };
  return report(target, await target.send({ type: 'review', slice: flags.slice, ruling: 'revise', ...words }), flags);
}

/** Reads `path:line text` and `path:first-last text`. */
export function lineComment(typed: string): LineComment | undefined {
  const [, path, from, to = from, text] = /^(.+?):([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?:?\s+(\S.*)$/s.exec(typed) ?? [];
  if (!path || !text) return undefined;
  const [line, endLine] = [Math.min(Number(from), Number(to)), Math.max(Number(from), Number(to))];
  return { path, line, ...(endLine > line && { endLine }), text };
}
