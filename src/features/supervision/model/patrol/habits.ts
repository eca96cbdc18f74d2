import type { Finding } from '../../../../core/evidence';
import { oneLine } from '../../../../lib/text';

/** The lines that one change added and removed, trimmed, by file. A line that only moved is in neither. */
export interface LineChanges {
  added: Map<string, Set<string>>;
  removed: Map<string, Set<string>>;
}

/** Lines that the mission wrote and a correction then removed. `by` names the correction. */
export interface Correction {
  by: string;
  lines: Set<string>;
}

/** A shorter line, such as `return result;`, says nothing about where it came from. */
const MIN_LINE = 20;
const IMPORT =
  /^(?:import\s+(?!['"(])(.+?)(?:\s+from\s.*)?|from\s+\S+\s+import\s+(.+)|(?:const|let|var)\s+(.+?)\s*=\s*require\(.*|use\s+(.+));?$/;

export function lineChangesIn(diff: string): LineChanges {
  const changes: LineChanges = { added: new Map(), removed: new Map() };
  for (const file of diff.split(/^diff --git /m).slice(1)) {
    const path = /^a\/(.+) b\/\1$/m.exec(file)?.[1];
    const lines = file.slice(file.indexOf('\n@@')).split('\n');
    const marked = (mark: string): string[] =>
      lines.flatMap((line) => (line.startsWith(mark) && line.length < 500 ? line.slice(1).trim() : []));
    const [added, removed] = [new Set(marked('+')), new Set(marked('-'))];
    const only = (these: Set<string>, others: Set<string>): Set<string> =>
      new Set([...these].filter((line) => line.length >= MIN_LINE && !others.has(line)));
    if (path === undefined) continue;
    changes.added.set(path, only(added, removed));
    changes.removed.set(path, only(removed, added));
  }
  return changes;
}

export function allLines(byFile: Map<string, Set<string>>): Set<string> {
  return new Set([...byFile.values()].flatMap((lines) => [...lines]));
}

/**
 * Finds the first line that a correction removed and this slice has written again. Imports are skipped, since they only
 * follow from other lines.
 */
export function relapseIn(
  { added }: LineChanges,
  corrections: Correction[],
): { finding: Finding; fact: string } | undefined {
  for (const [path, lines] of added) {
    for (const line of lines) {
      const by = corrections.find((correction) => correction.lines.has(line))?.by;
      if (!by || IMPORT.test(line)) continue;
      const fact = `The line \`${oneLine(line, 200)}\` was corrected in ${by}, and should not be written again.`;
      return { fact, finding: { kind: 'drift', path, text: `${fact} It is back here.`, evidence: [] } };
    }
  }
  return undefined;
}

/** Returns the lines that this slice adds and that every one of the earlier slices added too. */
export function habitualLines({ added }: LineChanges, earlier: LineChanges[]): { path: string; line: string }[] {
  const before = earlier.map((each) => allLines(each.added));
  return [...added].flatMap(([path, lines]) =>
    [...lines].filter((line) => before.every((each) => each.has(line))).map((line) => ({ path, line })),
  );
}

/** True if a habitual line imports something unused, or is the only change to a file that the feature does not name. */
export function isNeedless(line: string, file: { text: string; isNamed: boolean; hasOtherChanges: boolean }): boolean {
  const bound = IMPORT.exec(line)?.slice(1).find(Boolean);
  if (bound === undefined) return !file.isNamed && !file.hasOtherChanges;
  if (bound.includes('*') && !/\bas\b/.test(bound)) return false;
  const names = bound.split(',').flatMap((part) => part.match(/[\w$]+/g)?.at(-1) ?? []);
  const words = new Set(file.text.replace(line, '').match(/[\w$]+/g));
  return !names.some((name) => words.has(name));
}

export function habitFinding(path: string, line: string): Finding {
  const text = `\`${oneLine(line, 200)}\` was added here as in the slices before, but this file seems to have no need of it.`;
  return { kind: 'drift', path, text, evidence: [] };
}
