import type { Goal } from '../../../../core/plan';
import { fenceOf, normalGlob } from '../../../../core/scope';
import { type Line, linesOf } from '../../../../lib/read-markdown';
import { quote } from '../../../../lib/source-file';
import { scopeLines } from './scope-lines';
import { isClearlyPaths } from './scope-paths';

const MAX_WARNINGS = 10;
/** Only the start of a line is searched, so that a pasted log costs little. */
const MAX_LINE_LENGTH = 500;

const CHANGE = '(touch|edit|modif|chang|alter|delet|remov|rewrit|writ|overwrit|mess)';
const FORBIDS = new RegExp(
  [
    `\\b(not|never|avoid|without|no|don['’]?t|can['’]?t|cannot)( \\w+){0,2} ${CHANGE}`,
    '\\b(forbi|disallow|prohibit|banned|off.?limits|untouch|unchanged|immutable|read.?only|frozen|(deny|block|black).?list)',
    '\\b(keep|stay) (out|away|off)\\b|\\bhands.off\\b|\\bleave\\b.*\\b(alone|as (it )?is)\\b',
    '禁|[不别勿][^，。]{0,4}[改动碰删]',
  ].join('|'),
  'i',
);
const ALLOWS = new RegExp(
  `\\bonly( \\w+)? ${CHANGE}|\\b${CHANGE}\\w* only\\b|\\b(allow|white).?list|\\b(limit|restrict|confine)\\w* (\\w+ )?(changes|edits)|[只仅][^，。]{0,4}[改动]`,
  'i',
);

/**
 * Warns of each line of a goal that sounds like a limit on paths but sets no scope, such as "Files off limits: legacy/".
 * Such a line may also be ordinary prose, so it is neither enforced nor refused.
 */
export function unreadScopeWarnings({ text, scope }: Goal): string[] {
  const lines = linesOf(text, () => undefined);
  const read = new Set(scopeLines(lines).map(({ number }) => number));
  const prose = lines.filter(({ kind }) => ['text', 'item', 'heading', 'row'].includes(kind));
  const accessOf = fenceOf(scope);
  const warnings: string[] = [];
  for (const [index, line] of prose.entries()) {
    const start = line.text.slice(0, MAX_LINE_LENGTH);
    const forbids = FORBIDS.test(start);
    if (!forbids && !(scope.allow.length === 0 && ALLOWS.test(start))) continue;
    const paths = [line, ...listBelow(prose, index)]
      .filter(({ number }) => !read.has(number))
      .flatMap(pathsNamedIn)
      .filter((path) => accessOf(normalGlob(path)) === 'allowed');
    if (paths.length === 0) continue;
    const fix = `${forbids ? 'Forbidden' : 'Allowed'}: ${[...new Set(paths)].slice(0, 5).join(', ')}`;
    warnings.push(`The goal's line ${quote(line.text)} sets no scope. To enforce it, add the line "${fix}".`);
    if (warnings.length === MAX_WARNINGS) break;
  }
  return warnings;
}

/** The list items that a heading, or a line that ends in a colon, introduces. */
function listBelow(lines: Line[], index: number): Line[] {
  const head = lines[index];
  if (!head || (head.kind !== 'heading' && !/[:：][*_]*$/.test(head.text.slice(-4)))) return [];
  const next = lines.slice(index + 1, index + 21);
  const end = next.findIndex(({ kind, depth }) => kind !== 'item' || (head.kind === 'item' && depth <= head.depth));
  return end < 0 ? next : next.slice(0, end);
}

function pathsNamedIn({ text }: Line): string[] {
  return text
    .slice(0, MAX_LINE_LENGTH)
    .split(/[\s,;:`"'|()\p{sc=Han}，；：、。（）]+/u)
    .map((word) => word.replace(/\.$/, ''))
    .filter((word) => !/^(\/|\*+$|\*\*\w+$|\w+\*\*$|(e\.g|i\.e|and\/or)$)/i.test(word) && isClearlyPaths(word));
}
