import { diffArrays } from 'diff';
import { isToolOutput } from '../../../../core/generated-paths';
import { type Language, languageOf } from '../../../../lib/source-tokens';
import { indentOf } from '../../../../lib/text';
import type { Hunk } from '../../schema/hunk';
import { codeLines } from './code-lines';
import { placesOf, splitLines } from './place';

const MAX_FILE_LENGTH = 500_000;
const MAX_HUNK_LENGTH = 3000;
const MAX_CHANGED_LINES = 2000;
const MAX_ABOVE = 10;
const MAX_HEAD_LINES = 12;

const NOT_PRODUCT =
  /(^|\/)(docs?|examples?|bench(es|marks?)?|scripts|third[-_]party)\/|(^|\/)(setup\.py|\.[^/]+)$|\.(d|config)\.[cm]?[jt]s$/;
const GENERATED = /@generated|generated\b.*\bdo not edit/i;

/** How a function's first line of code begins or looks. */
const FUNCTION_HEADS: Record<Language, RegExp> = {
  js: /^(export |default |async )*function |^[^(]* = (async )?(function |(\(.*\).*|\w+) => \{$)|^(?!(if|for|while|switch|catch|constructor) )([\w$#]+ )+\( [^"]*\)( : .*)? \{$/,
  python: /^(async )?def /,
  go: /^func /,
  rust: /^(pub (\( \w+ \) )?|async |unsafe )*fn /,
  java: /^(public|protected|private|static) [^=(]* \w+ \(/,
};

type Range = Pick<Hunk, 'kind' | 'reverted'> & { from: number; to: number };

interface Source {
  path: string;
  language: Language;
  lines: string[];
  code: string[];
}

export function mayHaveHunks(path: string): boolean {
  return languageOf(path) !== undefined && !isToolOutput(path) && !NOT_PRODUCT.test(path);
}

/** Returns the changes to a source file that can be taken back one at a time, with the most telling first. */
export function findHunks(path: string, before: string, after: string): Hunk[] {
  const language = languageOf(path);
  if (!language || before.length + after.length > MAX_FILE_LENGTH || GENERATED.test(after.slice(0, 1000))) return [];
  const read = (lines: string[]): Source => ({ path, language, lines, code: codeLines(lines, language) });
  const [old, now] = [read(splitLines(before)), read(splitLines(after))];
  const ranges = changesBetween(old, now).flatMap((change) => rangesOf(change, old, now));
  const rankOf = ({ kind, from, to }: Range): number => {
    const decides = now.code.slice(from, to).some((code) => /\b(if|return|throw|raise|case|match)\b/.test(code));
    return kind === 'removal' ? 3 : kind === 'function' ? 1 : decides ? 0 : 2;
  };
  return ranges
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map((range) => hunkOf(now, range))
    .filter(({ lines, above, reverted }) => [...lines, ...above, ...reverted].join('').length <= MAX_HUNK_LENGTH);
}

/** Picks up to `count` hunks, from each file in turn. */
export function chooseHunks(byFile: Hunk[][], count: number): Hunk[] {
  return Array.from({ length: count }, (_, at) => byFile.flatMap((hunks) => hunks[at] ?? []))
    .flat()
    .slice(0, count);
}

/** Indexes of lines, in the old file and in the new. The ends are exclusive. */
interface Change {
  oldFrom: number;
  oldTo: number;
  from: number;
  to: number;
}

/** Compares only the lines that have code, so that a comment or a blank line neither makes a change nor splits one. */
function changesBetween(old: Source, now: Source): Change[] {
  const indexesOf = ({ code }: Source): number[] => code.flatMap((each, at) => (each ? [at] : []));
  const [olds, nows] = [indexesOf(old), indexesOf(now)];
  const parts = diffArrays(old.code.filter(Boolean), now.code.filter(Boolean), { maxEditLength: MAX_CHANGED_LINES });
  const changes: Change[] = [];
  let [oldAt, at] = [0, 0];
  let open: Change | undefined;
  for (const { added, removed, count } of parts ?? []) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      const [oldFrom, from] = [olds[oldAt] ?? old.lines.length, nows[at] ?? now.lines.length];
      changes.push((open = { oldFrom, oldTo: oldFrom, from, to: from }));
    }
    if (!added) oldAt += count;
    if (!removed) at += count;
    if (open && removed) open.oldTo = (olds[oldAt - 1] ?? 0) + 1;
    if (open && added) open.to = (nows[at - 1] ?? 0) + 1;
  }
  return changes;
}

function rangesOf({ oldFrom, oldTo, from, to }: Change, old: Source, now: Source): Range[] {
  const [was, is] = [old.code.slice(oldFrom, oldTo), now.code.slice(from, to)];
  const joined = (code: string[]): string => code.join('').replaceAll(' ', '');
  if (joined(was) === joined(is)) return [];
  const reverted = old.lines.slice(oldFrom, oldTo);
  const isHead = (code: string): boolean => FUNCTION_HEADS[now.language].test(code);
  if (from === to) {
    // No test can miss a function or a constant that nothing uses any more.
    const next = now.lines[from];
    const isUnused = was.some(isHead) || indentOf(reverted[0]) === 0;
    return isUnused || next === undefined
      ? []
      : [{ kind: 'removal', from, to: from + 1, reverted: [...reverted, next] }];
  }
  const heads = is.flatMap((code, offset) => (isHead(code) ? [from + offset] : []));
  if (heads.length <= was.filter(isHead).length) return [{ kind: 'edit', from, to, reverted }];
  // Without a new function, whatever imports it fails, tested or not. So its body goes, or one branch of it.
  const branches = is.flatMap((code, offset) => (code.startsWith('if ') ? branchAt(now, from + offset, to) : []));
  return [...heads.flatMap((head) => bodyAt(now, head)), ...branches];
}

function bodyAt({ path, language, lines, code }: Source, head: number): Range[] {
  const ending = language === 'python' ? ':' : '{';
  const end = endOfBlock(lines, code, head);
  const last = code.findIndex(
    (each, at) => at >= head && at < Math.min(end, head + MAX_HEAD_LINES) && each.endsWith(ending),
  );
  const first = code.findIndex((each, at) => at > last && each !== '');
  if (last < 0 || first < 0 || first >= end || /^(\}|pass|\.\.\.)$/.test(code[first] ?? '')) return [];
  const exit = {
    js: /\.[cm]?tsx?$/.test(path) ? 'if (Date.now()) return undefined as never;' : 'return;',
    python: 'return None',
    go: 'panic("taken back")',
    rust: 'if true { unimplemented!() }',
    java: 'if (true) throw new UnsupportedOperationException();',
  }[language];
  const indent = /^\s*/.exec(lines[first] ?? '')?.[0] ?? '';
  return [{ kind: 'function', from: head, to: last + 1, reverted: [...lines.slice(head, last + 1), indent + exit] }];
}

/** Returns an `if` with its `else`s, if it ends by line `limit`. */
function branchAt({ language, lines, code }: Source, from: number, limit: number): Range[] {
  const to = endOfBlock(lines, code, from);
  const reverted = language === 'python' ? [`${/^\s*/.exec(lines[from] ?? '')?.[0] ?? ''}pass`] : [];
  return to <= limit && indentOf(lines[from]) > 0 ? [{ kind: 'edit', from, to, reverted }] : [];
}

/** Returns the index after the last line of the statement that begins at `start`, going by indentation. */
function endOfBlock(lines: string[], code: string[], start: number): number {
  const indent = indentOf(lines[start]);
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    if (!code[at]) continue;
    const continues = indentOf(lines[at]) === indent && /^([{})\]]|(else|elif)\b)/.test(code[at] ?? '');
    if (indentOf(lines[at]) <= indent && !continues) break;
    end = at + 1;
  }
  return end;
}

function hunkOf({ path, lines: file }: Source, { kind, from, to, reverted }: Range): Hunk {
  let start = from;
  while (start > Math.max(0, from - MAX_ABOVE) && placesOf(file, file.slice(start, to)).length > 1) start--;
  return { path, line: from + 1, lines: file.slice(from, to), above: file.slice(start, from), reverted, kind };
}
