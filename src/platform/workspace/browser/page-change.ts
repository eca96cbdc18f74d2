import { diffArrays } from 'diff';
import type { BrowserStep, PageChange } from '../web';

const FIELD = /^'?(textbox|searchbox|spinbutton|slider|combobox|option|checkbox|radio|switch)\b/;
const SETS_FIELD: BrowserStep['action'][] = ['fill', 'select', 'check'];
const DIFF_MS = 500;
const MAX_WORDS = 6;

/** Compares a page's structure before and after a step. Returns undefined if that takes too long. */
export function pageChange(before: string, after: string, action: BrowserStep['action']): PageChange | undefined {
  const parts = diffArrays(linesOf(before), linesOf(after), { timeout: DIFF_MS });
  if (!parts) return undefined;
  // A step that sets a field already says what the field now holds.
  const lines = (side: 'added' | 'removed'): string[] =>
    parts
      .flatMap((part) => (part[side] ? part.value : []))
      .filter((line) => !(SETS_FIELD.includes(action) && FIELD.test(line)));
  const removed = lines('removed');
  const lineThatBeginsLike = indexByBeginning(linesOf(before));
  const replaced: string[] = [];
  const added: string[] = [];
  for (const line of lines('added')) {
    const at = removed.indexOf(lineThatBeginsLike(line) ?? '');
    if (at >= 0) removed.splice(at, 1);
    (at >= 0 ? replaced : added).push(line);
  }
  return { replaced: joined(replaced), added: joined(added), removed: joined(removed) };
}

/** Returns a function that finds the one line, if only one does, that begins as a given line begins. */
function indexByBeginning(lines: string[]): (line: string) => string | undefined {
  const owners = new Map<string, string | undefined>();
  for (const line of lines)
    for (const beginning of beginningsOf(line)) owners.set(beginning, owners.has(beginning) ? undefined : line);
  return (line) => beginningsOf(line).flatMap((beginning) => owners.get(beginning) ?? [])[0];
}

/** Returns the line up to the end of each of its first words. */
function beginningsOf(line: string): string[] {
  const words = [...line.matchAll(/[\p{L}\p{N}]+/gu)].slice(0, MAX_WORDS);
  return words.map((word) => line.slice(0, word.index + word[0].length));
}

function joined(lines: string[]): string {
  return lines.map((line) => line.replace(/^(paragraph|text): /, '')).join(' | ');
}

function linesOf(structure: string): string[] {
  return structure.split('\n').flatMap((line) => line.replace(/^\s*- |:$/g, '') || []);
}
