import { diffArrays } from 'diff';
import type { BrowserStep, PageChange } from '../web';

const FIELD = /^'?(textbox|searchbox|spinbutton|slider|combobox|option|checkbox|radio|switch)\b/;
const SETS_FIELD: BrowserStep['action'][] = ['fill', 'select', 'check'];
const DIFF_MS = 500;

/** Compares a page's structure before and after a step. Returns undefined if that takes too long. */
export function pageChange(before: string, after: string, action: BrowserStep['action']): PageChange | undefined {
  const parts = diffArrays(linesOf(before), linesOf(after), { timeout: DIFF_MS });
  if (!parts) return undefined;
  // A step that sets a field already says what the field now holds.
  const lines = (side: 'added' | 'removed'): string =>
    parts
      .flatMap((part) => (part[side] ? part.value : []))
      .filter((line) => !(SETS_FIELD.includes(action) && FIELD.test(line)))
      .join(' | ');
  return { added: lines('added'), removed: lines('removed') };
}

function linesOf(structure: string): string[] {
  return structure.split('\n').flatMap((line) => line.replace(/^\s*- |:$/g, '') || []);
}
